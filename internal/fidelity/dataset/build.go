package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/fidelity/corpus"
	"skill-publish-verify/internal/fidelity/study"
	"skill-publish-verify/internal/sys/disk"
)

// BuildFlow is what flow.Job.Flow returns for the build of a dataset.
const BuildFlow = "dataset_build"

// BuildOptions say what to build from, and when to give a section up.
type BuildOptions struct {
	Corpus      string `json:"corpus"`
	MaxPasses   int    `json:"max_passes"`
	MaxRewrites int    `json:"max_rewrites"`
}

type buildState struct {
	study.Job
	Build  BuildOptions     `json:"build"`
	Result contract.Dataset `json:"result"`
}

var buildGraph = flow.Flow[buildState]{
	Name: BuildFlow,
	Nodes: []flow.Node[buildState]{
		{Name: "inventory", Run: takeInventory}, {Name: "write_questions", Run: draftQuestions}, {Name: "calibrate", Run: calibrateAndPublish},
	},
	Release: study.Release[buildState],
}

// StartBuild returns the locked job that builds a dataset.
func StartBuild(ctx context.Context, o study.Options, b BuildOptions) (*flow.Job, error) {
	if b.MaxPasses < 2 || b.MaxRewrites < 0 {
		return nil, contract.Errorf(contract.CodeUsage, "--max-passes must be 2 or more, and --max-rewrites 0 or more")
	}
	s := &buildState{Build: b, Job: study.Job{Options: o}}
	documents, err := s.read(ctx)
	if err != nil {
		return nil, err
	}
	if s.Job, err = study.New(ctx, o, study.Settings{}, b.Corpus); err != nil {
		return nil, err
	}
	return study.Start(ctx, buildGraph, s, documents, b)
}

// Run carries a build or a recalibration on. One that did not settle returns what is known of it together with an error.
func Run(ctx context.Context, job *flow.Job) (*contract.Dataset, *flow.Suspension, error) {
	if job.Flow() == RecalibrateFlow {
		return runRecalibration(ctx, job)
	}
	s, suspension, err := buildGraph.Run(ctx, job)
	if s == nil {
		return nil, suspension, err
	}
	return &s.Result, nil, notSettled(s.Result, "Make that section plainer and run the command again: the finished calls of the others are reused")
}

func notSettled(result contract.Dataset, remedy string) error {
	if len(result.Unsettled) == 0 {
		return nil
	}
	first, more := result.Unsettled[0], ""
	if n := len(result.Unsettled) - 1; n > 0 {
		more = fmt.Sprintf(" (and %d more, in data.unsettled)", n)
	}
	return contract.Errorf(contract.CodeNotPassed, "nothing was published: %s did not settle%s: %s. %s",
		place(corpus.Section{Document: first.File, Heading: first.Heading, Line: first.Line}), more, first.Reason, remedy)
}

func (s *buildState) read(ctx context.Context) ([]corpus.Document, error) {
	return corpus.Read(ctx, s.Build.Corpus, disk.Resolved([]string{s.Options.WorkDir, s.Options.OutputDir}))
}

// reread is read without the warnings, which were given when the job began.
func (s *buildState) reread(ctx context.Context) ([]corpus.Document, error) {
	return s.read(zerolog.Ctx(ctx).Level(zerolog.Disabled).WithContext(ctx))
}

// part is a section with what has been made of it.
type part struct {
	corpus.Section `json:"-"`
	Passes         int                  `json:"passes"`
	Items          []Item               `json:"items"`
	Evidence       []Evidence           `json:"evidence"`
	Questions      []Question           `json:"questions"`
	Unsettled      []contract.Unsettled `json:"unsettled"`
}

func (p *part) unsettle(question, reason string) {
	p.Unsettled = append(p.Unsettled, contract.Unsettled{File: p.Document, Heading: p.Heading, Line: p.Line, Question: question, Reason: reason})
}

// parts returns the corpus as the job first read it, and its parts as a node left them; for no node, as yet untouched.
func (s *buildState) parts(ctx context.Context, job *flow.Job, node string) ([]corpus.Document, []part, error) {
	documents, err := flow.Once(job, "corpus", func() ([]corpus.Document, error) { return s.reread(ctx) })
	if err != nil {
		return nil, nil, err
	}
	var sections []corpus.Section
	for _, d := range documents {
		sections = append(sections, d.Sections()...)
	}
	parts := make([]part, len(sections))
	if _, err := job.Recall("parts after "+node, &parts); err != nil || len(parts) != len(sections) {
		return nil, nil, cmp.Or(err, errors.New("this release splits the corpus otherwise than the one that began the job; run the command again with --fresh"))
	}
	for i := range parts {
		parts[i].Section = sections[i]
	}
	return documents, parts, nil
}

// eachPart does a node's work on each part, and stores what that made of them.
func (s *buildState) eachPart(ctx context.Context, job *flow.Job, previous string, work func(context.Context, *batch.Unit, *part) error) (*flow.Suspension, error) {
	documents, parts, err := s.parts(ctx, job, previous)
	if err != nil {
		return nil, err
	}
	return s.RunBatch(ctx, job, documents, func(b *batch.Batch) error {
		if previous == "" {
			b.Announce(ctx, fmt.Sprintf("about %d calls for %d sections, and then %d for each question,", 3*len(parts), len(parts), 1+firstPanel))
		}
		if err := b.Each(len(parts), func(u *batch.Unit, i int) error { return work(ctx, u, &parts[i]) }); err != nil {
			return err
		}
		return job.Remember("parts after "+job.Node(), parts)
	})
}

func takeInventory(ctx context.Context, job *flow.Job, s *buildState) (*flow.Suspension, error) {
	return s.eachPart(ctx, job, "", func(ctx context.Context, u *batch.Unit, p *part) error { return p.inventory(ctx, u, s.Build.MaxPasses) })
}

func draftQuestions(ctx context.Context, job *flow.Job, s *buildState) (*flow.Suspension, error) {
	return s.eachPart(ctx, job, "inventory",
		func(ctx context.Context, u *batch.Unit, p *part) (err error) {
			if len(p.Unsettled) > 0 {
				return nil
			}
			var left []Item
			if p.Questions, left, err = writeQuestions(ctx, u, p.Section, p.Items, p.Items, nil, nil); len(left) > 0 {
				p.unsettle("", uncovered(left))
			}
			return err
		})
}

func calibrateAndPublish(ctx context.Context, job *flow.Job, s *buildState) (*flow.Suspension, error) {
	documents, parts, err := s.parts(ctx, job, "write_questions")
	if err != nil {
		return nil, err
	}
	var owners []*part
	var drafts []Question
	for i, p := range parts {
		owners, drafts = append(owners, slices.Repeat([]*part{&parts[i]}, len(p.Questions))...), append(drafts, p.Questions...)
	}
	return s.RunBatch(ctx, job, documents, func(b *batch.Batch) error {
		b.Announce(ctx, fmt.Sprintf("at least %d calls for %d questions", (1+firstPanel)*len(drafts), len(drafts)))
		results := make([]settled, len(drafts))
		if err := b.Each(len(drafts), func(u *batch.Unit, i int) (err error) {
			results[i], err = s.settle(ctx, u, owners[i], drafts[i], 0)
			return err
		}); err != nil {
			return err
		}
		for i, r := range results {
			for _, u := range r.unsettled {
				owners[i].unsettle(u[0], u[1])
			}
		}
		set, unsettled := assemble(documents, parts, results)
		if len(set.Questions)+len(unsettled) == 0 {
			return contract.Errorf(contract.CodeInput, "no knowledge to ask about was found in %s; name documents that state facts, rules or steps, or if the agent was at fault, give --fresh", s.Build.Corpus)
		}
		s.Result, err = conclude(set, unsettled, s.Settings, s.OutputDir(job), b)
		if now, err := s.reread(ctx); err == nil && !slices.Equal(now, documents) {
			s.Result.Notes = append(s.Result.Notes, study.Outdated(s.Build.Corpus))
		}
		return err
	})
}

func assemble(documents []corpus.Document, parts []part, results []settled) (set *Dataset, unsettled []contract.Unsettled) {
	set = &Dataset{Documents: documents}
	for _, p := range parts {
		set.Items, set.Evidence, unsettled = append(set.Items, p.Items...), append(set.Evidence, p.Evidence...), append(unsettled, p.Unsettled...)
		set.Coverage.Sections = append(set.Coverage.Sections, CoveredSection{p.Section, p.Start, p.Start + len(p.Text), p.Passes})
	}
	seen := map[string]bool{} // two rewrites may have come to one question
	for _, r := range results {
		for i, q := range r.questions {
			if !seen[q.ID] {
				seen[q.ID], set.Questions, set.Calibrations = true, append(set.Questions, q), append(set.Calibrations, r.calibrations[i])
			}
		}
		set.Coverage.Rejected = append(set.Coverage.Rejected, r.rejected...)
	}
	set.Coverage.Items = neededBy(set.Questions)
	return set, unsettled
}

// conclude publishes a dataset, unless something is unsettled, and describes it.
func conclude(set *Dataset, unsettled []contract.Unsettled, settings study.Settings, dir string, b *batch.Batch) (result contract.Dataset, err error) {
	if set.Manifest.Settings = settings; len(unsettled) == 0 {
		err = set.publish(dir)
	}
	result = set.Summary()
	result.Unsettled, result.Notes, result.Agent = unsettled, repeats(set), new(b.Use())
	return result, err
}

// repeats returns a note if two sections have a question in the same words, which is all that an answering agent gets.
func repeats(set *Dataset) []string {
	sections, first := set.Sections(), map[string]string{}
	for _, q := range set.Questions {
		if other, seen := first[q.Question]; seen && other != q.SectionID {
			return []string{fmt.Sprintf("%q is asked of both %s and %s, so it counts twice, and no answer can meet both if they disagree; say in each what it is about, or remove one",
				q.Question, place(sections[other]), place(sections[q.SectionID]))}
		}
		first[q.Question] = q.SectionID
	}
	return nil
}
