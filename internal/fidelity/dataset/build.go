package dataset

import (
	"context"
	"fmt"
	"slices"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/fidelity/corpus"
	"skill-publish-verify/internal/fidelity/keptjob"
	"skill-publish-verify/internal/sys/disk"
)

// BuildFlow is what flow.Job.Flow returns for the build of a dataset.
const BuildFlow = "dataset_build"

// The nodes whose drafts the next one reads.
const (
	inventoryNode = "inventory"
	questionsNode = "write_questions"
)

// BuildOptions say what to build from, and when to give a section up.
type BuildOptions struct {
	Corpus      string `json:"corpus"`
	MaxPasses   int    `json:"max_passes"`
	MaxRewrites int    `json:"max_rewrites"`
}

type buildState struct {
	keptjob.State
	Build  BuildOptions     `json:"build"`
	Result contract.Dataset `json:"result"`
}

var buildGraph = flow.Flow[buildState]{
	Name: BuildFlow,
	Nodes: []flow.Node[buildState]{
		{Name: inventoryNode, Run: takeInventory},
		{Name: questionsNode, Run: draftQuestions},
		{Name: "calibrate", Run: calibrateAndPublish},
	},
	Release: keptjob.Release[buildState],
}

// StartBuild returns the locked job that builds a dataset.
func StartBuild(ctx context.Context, o keptjob.Options, build BuildOptions) (*flow.Job, error) {
	if build.MaxPasses < 2 || build.MaxRewrites < 0 {
		return nil, contract.Errorf(contract.CodeUsage, "--max-passes must be 2 or more, and --max-rewrites 0 or more")
	}
	documents, err := readCorpus(ctx, build.Corpus, o)
	if err != nil {
		return nil, err
	}
	shared, err := keptjob.NewState(ctx, o, keptjob.Settings{}, build.Corpus)
	if err != nil {
		return nil, err
	}
	return keptjob.Start(ctx, buildGraph, &buildState{State: shared, Build: build}, documents, build)
}

func runBuild(ctx context.Context, job *flow.Job) (*contract.Dataset, *flow.Suspension, error) {
	const remedy = "Make that section plainer and run the command again: the finished calls of the others are reused"
	s, suspension, err := buildGraph.Run(ctx, job)
	if s == nil {
		return nil, suspension, err
	}
	return &s.Result, nil, unsettledError(s.Result.Unsettled, remedy)
}

func takeInventory(ctx context.Context, job *flow.Job, s *buildState) (*flow.Suspension, error) {
	documents, err := s.documents(ctx, job)
	if err != nil {
		return nil, err
	}
	drafts := newDrafts(documents)
	return s.RunBatch(ctx, job, documents, func(b *batch.Batch) error {
		const callsPerSection = 3 // two passes of the inventory, and one for the questions
		b.Announce(ctx, fmt.Sprintf("about %d calls for %d sections, and then %d for each question,",
			callsPerSection*len(drafts), len(drafts), minCalibrationCalls))
		err := b.Each(len(drafts), func(u *batch.Unit, i int) error {
			return drafts[i].inventory(ctx, u, s.Build.MaxPasses)
		})
		if err != nil {
			return err
		}
		return saveDrafts(job, inventoryNode, drafts)
	})
}

func draftQuestions(ctx context.Context, job *flow.Job, s *buildState) (*flow.Suspension, error) {
	documents, err := s.documents(ctx, job)
	if err != nil {
		return nil, err
	}
	drafts, err := loadDrafts(job, inventoryNode, documents)
	if err != nil {
		return nil, err
	}
	return s.RunBatch(ctx, job, documents, func(b *batch.Batch) error {
		err := b.Each(len(drafts), func(u *batch.Unit, i int) error { return drafts[i].addQuestions(ctx, u) })
		if err != nil {
			return err
		}
		return saveDrafts(job, questionsNode, drafts)
	})
}

func calibrateAndPublish(ctx context.Context, job *flow.Job, s *buildState) (*flow.Suspension, error) {
	documents, err := s.documents(ctx, job)
	if err != nil {
		return nil, err
	}
	drafts, err := loadDrafts(job, questionsNode, documents)
	if err != nil {
		return nil, err
	}
	return s.RunBatch(ctx, job, documents, func(b *batch.Batch) error {
		if err := settleAll(ctx, b, drafts, s.Build.MaxRewrites); err != nil {
			return err
		}
		if err := s.publish(ctx, job, documents, drafts); err != nil {
			return err
		}
		s.Result.Agent = new(b.Use())
		return nil
	})
}

// publish makes a dataset of the calibrated drafts, and sets the job's result.
func (s *buildState) publish(ctx context.Context, job *flow.Job, documents []corpus.Document, drafts []draft) error {
	set, unsettled := assemble(documents, drafts)
	if len(set.Questions) == 0 && len(unsettled) == 0 {
		return contract.Errorf(contract.CodeInput, "no knowledge to ask about was found in %s; name documents "+
			"that state facts, rules or steps, or if the agent was at fault, give --fresh", s.Build.Corpus)
	}
	result, err := conclude(job, &s.State, set, unsettled)
	if err != nil {
		return err
	}
	if current, err := s.rereadCorpus(ctx); err == nil && !slices.Equal(current, documents) {
		result.Notes = append(result.Notes, keptjob.OutdatedNote(s.Build.Corpus))
	}
	s.Result = result
	return nil
}

// documents returns the corpus as the job first read it, so that all nodes work on one version.
func (s *buildState) documents(ctx context.Context, job *flow.Job) ([]corpus.Document, error) {
	return flow.Once(job, "corpus", func() ([]corpus.Document, error) { return s.rereadCorpus(ctx) })
}

// rereadCorpus reads the corpus without its warnings, which were given when the job began.
func (s *buildState) rereadCorpus(ctx context.Context) ([]corpus.Document, error) {
	quiet := zerolog.Ctx(ctx).Level(zerolog.Disabled).WithContext(ctx)
	return readCorpus(quiet, s.Build.Corpus, s.Options)
}

// readCorpus leaves out the jobs and the results, which may lie inside the corpus.
func readCorpus(ctx context.Context, path string, o keptjob.Options) ([]corpus.Document, error) {
	return corpus.Read(ctx, path, disk.Resolved([]string{o.WorkDir, o.OutputDir}))
}
