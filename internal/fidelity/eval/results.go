package eval

import (
	"strconv"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/fidelity/keptjob"
	"skill-publish-verify/internal/fidelity/store"
)

// Files of a baseline or a run.
const (
	answersFile   = "answers.jsonl"
	judgmentsFile = "judgments.jsonl"
	diagnosesFile = "diagnoses.jsonl"
	summaryFile   = "summary.json"
)

// results is a baseline or a run. Answers and judgments are in the same order.
type results struct {
	dir       string
	manifest  manifest
	answers   []answer
	judgments []judgment
	diagnoses []contract.LostQuestion
	summary   summary
}

type manifest struct {
	store.Header
	setup

	// The rest is for a run only.
	BaselineID string     `json:"baseline_id,omitempty"`
	Skill      *skillInfo `json:"skill,omitempty"`
	Invocation string     `json:"skill_invocation,omitempty"`
}

// setup is all that a baseline must share with a run.
type setup struct {
	DatasetID string           `json:"dataset_id"`
	Settings  keptjob.Settings `json:"settings"`
	Trials    int              `json:"trials"`
}

func (s setup) differences(other setup) []keptjob.Difference {
	differences := keptjob.Differing([]keptjob.Difference{
		{Field: "dataset_id", Ours: s.DatasetID, Theirs: other.DatasetID},
		{Field: "trials", Ours: strconv.Itoa(s.Trials), Theirs: strconv.Itoa(other.Trials)},
	})
	return append(differences, s.Settings.Differences(other.Settings)...)
}

type skillInfo struct {
	Name   string `json:"name"`
	Digest string `json:"sha256"`
}

// condition is what an agent has to answer with.
type condition string

const (
	closedBook condition = "closed_book"
	withSkill  condition = "skill"
)

// attempt says which answer a record is about.
type attempt struct {
	QuestionID string    `json:"question_id"`
	Condition  condition `json:"condition"`
	// Trial counts from 1.
	Trial int `json:"trial"`
}

type answer struct {
	attempt
	response
}

// response is what an answering agent gave.
type response struct {
	Answer string `json:"answer"`
	// SkillLoaded is known only of a CLI agent that had to turn to the skill by itself.
	SkillLoaded *bool `json:"skill_loaded,omitempty"`
	// Outside are the paths outside its workspace that the agent reached for.
	Outside []string       `json:"reached_outside,omitempty"`
	Usage   contract.Usage `json:"usage,omitzero"`
}

// ignoredSkill reports whether the agent is known not to have loaded the skill.
func (r response) ignoredSkill() bool { return r.SkillLoaded != nil && !*r.SkillLoaded }

type judgment struct {
	attempt
	// Score is computed from the grade and the rubric's weights.
	Score float64 `json:"score"`
	contract.Grade
}

// trial is an answer with its judgment.
type trial struct {
	answer   answer
	judgment judgment
}

// trialsByQuestion returns the trials under both conditions, by the question's ID.
func (r *results) trialsByQuestion() map[string][]trial {
	trials := map[string][]trial{}
	for i, a := range r.answers {
		trials[a.QuestionID] = append(trials[a.QuestionID], trial{answer: a, judgment: r.judgments[i]})
	}
	return trials
}

// loadResults reads and checks a store.Baseline or a store.Run.
func loadResults(dir string, kind store.Kind) (*results, error) {
	r := new(results)
	stored, err := store.Open(dir, kind, &r.manifest)
	if err != nil {
		return nil, err
	}
	r.dir = stored.Dir
	if err := store.Decode(stored, answersFile, &r.answers); err != nil {
		return nil, err
	}
	if err := store.Decode(stored, judgmentsFile, &r.judgments); err != nil {
		return nil, err
	}
	var summaries []summary
	if err := store.Decode(stored, summaryFile, &summaries); err != nil {
		return nil, err
	}
	consistent := len(summaries) == 1 && len(r.answers) == len(r.judgments)
	if kind == store.Run {
		if err := store.Decode(stored, diagnosesFile, &r.diagnoses); err != nil {
			return nil, err
		}
		consistent = consistent && r.manifest.Skill != nil && summaries[0].Uplift != nil
	}
	if !consistent {
		return nil, store.AlteredError(r.dir, "its files do not belong together")
	}
	r.summary = summaries[0]
	return r, nil
}

// publish writes the results below parent, and sets their ID and dir.
func (r *results) publish(parent string, kind store.Kind) error {
	files := map[string][]byte{
		answersFile:   store.JSONLines(r.answers),
		judgmentsFile: store.JSONLines(r.judgments),
		summaryFile:   store.JSON(r.summary),
	}
	if kind == store.Run {
		files[diagnosesFile] = store.JSONLines(r.diagnoses)
	}
	r.manifest.Stamp()
	dir, err := store.Publish(parent, kind, &r.manifest, files)
	if err != nil {
		return err
	}
	r.dir = dir
	return nil
}
