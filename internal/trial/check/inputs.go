package check

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"

	"skill-publish-verify/flow"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/trial/agentconfig"
	"skill-publish-verify/internal/trial/task"
)

// stagedSkill is the job's copy of a skill.
type stagedSkill struct {
	// Name is what its folder is called in a workspace.
	Name string `json:"name"`
	// Folder is what it is called in the job, where two skills may have one Name.
	Folder string `json:"folder"`
}

func (s stagedSkill) dir(job *flow.Job) string {
	return filepath.Join(flow.PrivateDir(job.Dir()), "skills", s.Folder)
}

// copyInputs takes the job's own copy of each skill and fixture, without the answers, the reports and other jobs.
func copyInputs(ctx context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	excluded := slices.Concat(
		task.Answers(s.tasksAndTriggers()),
		s.Answers,
		disk.Resolved(s.Options.Files.Paths()),
		[]string{filepath.Dir(job.Dir())},
	)
	if err := s.copySkills(ctx, job, excluded); err != nil {
		return nil, err
	}
	return nil, s.copyFixtures(ctx, job, excluded)
}

func (s *state) copySkills(ctx context.Context, job *flow.Job, excluded []string) error {
	s.Staged = map[string]stagedSkill{}
	for _, t := range s.tasksAndTriggers() {
		if _, copied := s.Staged[t.SkillDir]; copied {
			continue
		}
		staged := stagedSkill{Name: skill.NameOf(t.SkillDir), Folder: strconv.Itoa(len(s.Staged) + 1)}
		ownTasks := filepath.Join(t.SkillDir, defaultTasks)
		notes, err := skill.Install(ctx, t.SkillDir, staged.dir(job), append(slices.Clip(excluded), ownTasks))
		if err != nil {
			return err
		}
		s.Result.Notes = append(s.Result.Notes, notes...)
		s.Staged[t.SkillDir] = staged
	}
	return nil
}

// copyFixtures also leaves out every skill and all agent configuration.
// The skill under test must be the agent's only guidance, even in a fixture that is a whole project.
func (s *state) copyFixtures(ctx context.Context, job *flow.Job, excluded []string) error {
	exclude := task.Exclude{
		Paths: slices.Concat(excluded, s.SkillDirs),
		Names: append(agentconfig.Places(), "CLAUDE.local.md"),
	}
	tasks := s.tasksAndTriggers()
	skillIsFixture := false
	for _, t := range tasks {
		exclude.Paths = append(exclude.Paths, t.SkillDir)
		if t.Fixture == t.SkillDir {
			skillIsFixture = true
			exclude.Paths = append(exclude.Paths, filepath.Join(t.SkillDir, skill.FileName))
		}
	}
	if skillIsFixture && s.Options.Baseline {
		s.Result.Notes = append(s.Result.Notes,
			"the fixture is the skill's own folder, so the arm without the skill still has all its files but SKILL.md")
	}
	if err := task.StageOf(job).Fill(ctx, tasks, exclude); err != nil {
		return err
	}
	// Fill has noted in each task where its files are.
	copy(s.Tasks, tasks)
	if len(s.Queries) > 0 {
		s.Triggers = tasks[len(s.Tasks)]
	}
	return nil
}
