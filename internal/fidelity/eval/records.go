// Package eval measures how much of a dataset an agent can answer with a
// skill, against what it can answer with none, and finds out why it misses the rest.
package eval

import (
	"cmp"
	"fmt"
	"path/filepath"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/fidelity/bundle"
	"skill-publish-verify/internal/fidelity/dataset"
	"skill-publish-verify/internal/fidelity/study"
	"skill-publish-verify/internal/stats"
	"skill-publish-verify/internal/sys/disk"
)

// Kinds of bundle.
const (
	kindBaseline = "baseline"
	kindRun      = "run"
)

// Conditions under which a question is answered.
const (
	closedBook = "closed_book"
	withSkill  = "skill"
)

// Files of a baseline or a run.
const (
	answersFile   = "answers.jsonl"
	judgmentsFile = "judgments.jsonl"
	diagnosesFile = "diagnoses.jsonl"
	summaryFile   = "summary.json"
)

// manifest is that of a baseline or a run.
type manifest struct {
	bundle.Header
	setup
	// The rest is a run's.
	BaselineID string     `json:"baseline_id,omitempty"`
	Skill      *skillInfo `json:"skill,omitempty"`
	Invocation string     `json:"skill_invocation,omitempty"`
}

// setup is all that a baseline must share with a run.
type setup struct {
	DatasetID string         `json:"dataset_id"`
	Settings  study.Settings `json:"settings"`
	Trials    int            `json:"trials"`
}

func (s setup) differences(other setup) (all []study.Difference) {
	if s.DatasetID != other.DatasetID {
		all = append(all, study.Difference{Field: "dataset_id", Ours: s.DatasetID, Theirs: other.DatasetID})
	}
	if s.Trials != other.Trials {
		all = append(all, study.Difference{Field: "trials", Ours: fmt.Sprint(s.Trials), Theirs: fmt.Sprint(other.Trials)})
	}
	return append(all, s.Settings.Differences(other.Settings)...)
}

type skillInfo struct {
	Name   string `json:"name"`
	Digest string `json:"sha256"`
}

// attempt says which answer a record is about.
type attempt struct {
	QuestionID string `json:"question_id"`
	Condition  string `json:"condition"`
	Trial      int    `json:"trial"`
}

type answer struct {
	attempt
	said
}

// said is what an answering agent gave.
type said struct {
	Answer string `json:"answer"`
	// SkillLoaded is known only of a CLI agent.
	SkillLoaded *bool          `json:"skill_loaded,omitempty"`
	Outside     []string       `json:"reached_outside,omitempty"`
	Usage       contract.Usage `json:"usage,omitzero"`
}

type judgment struct {
	attempt
	// Score is computed from the grade and the rubric's weights.
	Score float64 `json:"score"`
	contract.Grade
}

type summary struct {
	Scores    contract.Scores  `json:"scores"`
	Uplift    *contract.Uplift `json:"uplift,omitempty"`
	Trials    int              `json:"trials"`
	Questions []questionScore  `json:"questions"`
	// Calibration is the dataset's. It is no condition of the evaluation.
	Calibration struct {
		Questions int            `json:"questions_passed"`
		Settings  study.Settings `json:"settings"`
	} `json:"calibration"`
}

type questionScore struct {
	ID       string `json:"id"`
	Question string `json:"question"`
	contract.Scores
}

// results is a baseline or a run. Answers and judgments are in the same order.
type results struct {
	dir       string
	manifest  manifest
	answers   []answer
	judgments []judgment
	diagnoses []contract.LostQuestion
	summary   summary
}

func load(dir, kind string) (*results, error) {
	r := new(results)
	var err error
	if r.dir, err = filepath.Abs(disk.ExpandHome(dir)); err != nil {
		return nil, err
	}
	files, err := bundle.Open(r.dir, kind, &r.manifest)
	if err != nil {
		return nil, err
	}
	var summaries []summary
	err = cmp.Or(bundle.Decode(files, answersFile, &r.answers), bundle.Decode(files, judgmentsFile, &r.judgments), bundle.Decode(files, summaryFile, &summaries))
	if err == nil && kind == kindRun {
		err = bundle.Decode(files, diagnosesFile, &r.diagnoses)
	}
	if err != nil {
		return nil, err
	}
	if len(summaries) != 1 || len(r.answers) != len(r.judgments) || kind == kindRun && (r.manifest.Skill == nil || summaries[0].Uplift == nil) {
		return nil, bundle.Altered(r.dir, "its files do not belong together")
	}
	r.summary = summaries[0]
	return r, nil
}

func (r *results) publish(parent, kind string) (err error) {
	files := map[string][]byte{answersFile: bundle.Lines(r.answers), judgmentsFile: bundle.Lines(r.judgments), summaryFile: bundle.Document(r.summary)}
	if kind == kindRun {
		files[diagnosesFile] = bundle.Lines(r.diagnoses)
	}
	r.manifest.Stamp()
	r.dir, err = bundle.Write(parent, kind, &r.manifest, files)
	return err
}

// sumUp computes the scores: the mean of each question's trials, and the mean of those.
func (r *results) sumUp(set *dataset.Dataset) {
	scores := map[[2]string][]float64{}
	for _, j := range r.judgments {
		key := [2]string{j.QuestionID, j.Condition}
		scores[key] = append(scores[key], j.Score)
	}
	s := summary{Trials: r.manifest.Trials}
	s.Calibration.Questions, s.Calibration.Settings = len(set.Calibrations), set.Manifest.Settings
	var closed, open []float64
	for _, q := range set.Questions {
		score := questionScore{ID: q.ID, Question: q.Question}
		score.ClosedBook = stats.Round(stats.Mean(scores[[2]string{q.ID, closedBook}]))
		if closed = append(closed, score.ClosedBook); r.manifest.Skill != nil {
			score.Skill = new(stats.Round(stats.Mean(scores[[2]string{q.ID, withSkill}])))
			open = append(open, *score.Skill)
		}
		s.Questions = append(s.Questions, score)
	}
	if s.Scores.ClosedBook = stats.Round(stats.Mean(closed)); r.manifest.Skill != nil {
		s.Scores.Skill, s.Uplift = new(stats.Round(stats.Mean(open))), new(stats.PairedDifference(closed, open).Points())
	}
	r.summary = s
}

// trialsOf returns the indexes of each question's answers.
func (r *results) trialsOf() map[string][]int {
	indexes := map[string][]int{}
	for i, a := range r.answers {
		indexes[a.QuestionID] = append(indexes[a.QuestionID], i)
	}
	return indexes
}

// notes says what a reader should know beyond the scores.
func (r *results) notes() (notes []string) {
	var outside, unloaded, traced int
	for _, a := range r.answers {
		outside += min(1, len(a.Outside))
		if a.SkillLoaded != nil {
			if traced++; !*a.SkillLoaded {
				unloaded++
			}
		}
	}
	if outside > 0 {
		notes = append(notes, fmt.Sprintf("for %d answers the agent reached outside its workspace; see reached_outside in %s", outside, answersFile))
	}
	if unloaded > 0 {
		notes = append(notes, fmt.Sprintf("the agent did not load the skill for %d of %d answers; --skill-invocation explicit measures its content alone", unloaded, traced))
	}
	if r.summary.Scores.ClosedBook >= 0.5 {
		notes = append(notes, "the model answers much of this dataset with no skill, so the uplift says more than the skill's score")
	}
	return notes
}
