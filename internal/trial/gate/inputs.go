package gate

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/trial/agentconfig"
	"skill-publish-verify/internal/trial/task"
)

// copyInputs takes the job's own copy of both configurations and of the fixtures, and compares the configurations.
func copyInputs(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	before, after, err := s.configs(ctx, job)
	if err != nil {
		return nil, err
	}
	if len(before.Files)+len(after.Files) == 0 {
		return nil, contract.Errorf(contract.CodeInput, "neither %s nor %s has any agent configuration; %s",
			s.Options.Baseline, s.Options.Candidate, nameTheTop)
	}
	s.Result.Findings, err = newFindings(ctx, before, after)
	if err != nil {
		return nil, err
	}
	s.Result.Changes = before.Diff(after)
	s.Result.Notes = s.caveats(before, after)
	if err := s.checkRepository(ctx, before.Changed(after)); err != nil {
		return nil, err
	}
	logWarnings(ctx, s.Result)
	return nil, s.copyFixtures(ctx, job)
}

// configs returns the two configurations as the job first read them, without any task's answers that lie among them.
func (s *state) configs(ctx context.Context, job *flow.Job) (before, after *agentconfig.Set, err error) {
	sets, err := flow.Once(job, "configurations", func() ([]*agentconfig.Set, error) {
		return agentconfig.Load(ctx, s.Dir, s.Sides.Baseline, s.Sides.Candidate)
	})
	if err != nil {
		return nil, nil, err
	}
	answers := task.Answers(s.Tasks)
	for _, set := range sets {
		maps.DeleteFunc(set.Files, func(name string, _ agentconfig.File) bool { return s.isAnswer(name, answers) })
	}
	return sets[0], sets[1], nil
}

// isAnswer reports whether a file of a configuration lies in one of the paths that have answers.
func (s *state) isAnswer(name string, answers []string) bool {
	for _, top := range append(s.Sides.dirs(), s.Dir) {
		for _, answer := range answers {
			// A task's directory that holds the whole project does not make every file of it an answer.
			if disk.Within(answer, filepath.Join(top, name)) && !disk.Within(answer, top) {
				return true
			}
		}
	}
	return false
}

// newFindings returns the faults of the candidate that the baseline does not have.
func newFindings(ctx context.Context, before, after *agentconfig.Set) ([]contract.Finding, error) {
	known, err := before.Validate(ctx)
	if err != nil {
		return nil, err
	}
	findings, err := after.Validate(ctx)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(findings, func(f contract.Finding) bool {
		return slices.ContainsFunc(known, func(k contract.Finding) bool {
			return k.File == f.File && k.Message == f.Message
		})
	}), nil
}

func logWarnings(ctx context.Context, result contract.Gate) {
	log := zerolog.Ctx(ctx)
	for _, note := range result.Notes {
		log.Warn().Msg(note)
	}
	for _, f := range result.Findings {
		if f.Severity == contract.SeverityError {
			log.Warn().Msgf("the candidate's %s: %s", f.File, f.Message)
		}
	}
}

// copyFixtures leaves out the reports and other jobs. It also leaves out each file that the sides differ in,
// since a fixture's own copy would hide the difference.
func (s *state) copyFixtures(ctx context.Context, job *flow.Job) error {
	exclude := task.Exclude{Paths: append(disk.Resolved(s.Options.Files.Paths()), filepath.Dir(job.Dir()))}
	for _, change := range s.Result.Changes {
		exclude.Names = append(exclude.Names, change.Path)
	}
	return task.StageOf(job).Fill(ctx, s.Tasks, exclude)
}
