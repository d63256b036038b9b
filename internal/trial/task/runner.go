package task

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"time"

	"golang.org/x/sync/semaphore"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/excerpt"
)

// Role is the role of the agent that does a task.
const Role = "task"

const (
	// maxShownChars is how much of an answer, or of a judge's rationale, a result shows.
	maxShownChars = 2000
	// maxJudgedChars is how much of a reply the judge gets.
	maxJudgedChars = 100_000
)

// Input is what an agent is told of a trial besides the prompt. It has none of the answers.
type Input struct {
	TaskID string `json:"task_id"`
	Trial  int    `json:"trial"`
	Arm    string `json:"arm"`
}

// Arm is one of the conditions under which a task is tried, such as with a skill or without it.
type Arm struct {
	Name string
	// Skill names the skill that Populate installs, if any. The agent is told to use it, unless the task is negative.
	Skill string
	// Populate, if set, adds the arm's files to a workspace.
	Populate func(workspace string) error
}

// Runner runs trials. It is safe for concurrent use.
type Runner struct {
	job          *flow.Job
	batch        *batch.Batch
	stage        Stage
	checkTimeout time.Duration
	// commands limits how many checks run at once, so that none times out while it waits for a processor.
	commands *semaphore.Weighted
}

// NewRunner returns a Runner for tasks whose files are in the job's Stage.
func NewRunner(job *flow.Job, b *batch.Batch, checkTimeout time.Duration) *Runner {
	return &Runner{
		job:          job,
		batch:        b,
		stage:        StageOf(job),
		checkTimeout: checkTimeout,
		commands:     semaphore.NewWeighted(int64(runtime.NumCPU())),
	}
}

// Run returns trial n, counted from 1, of a task in an arm.
// The job stores the agent's work, the checks and the grade, so a resumed job repeats none of them.
func (r *Runner) Run(ctx context.Context, u *batch.Unit, t Task, arm Arm, n int) (Trial, error) {
	about := fmt.Sprintf("task %s (%s, trial %d)", t.ID, arm.Name, n)
	done, err := batch.Do(ctx, u, batch.Call[work]{
		Role:     Role,
		Prompt:   t.fullPrompt(),
		Input:    Input{TaskID: t.ID, Trial: n, Arm: arm.Name},
		About:    about,
		Writes:   true,
		Skill:    arm.Skill,
		Invoke:   t.invokes(arm),
		Timeout:  t.Timeout,
		Populate: func(workspace string) error { return r.stage.Populate(ctx, t, arm, workspace) },
		Accept: func(reply agent.Reply, workspace string) (work, error) {
			return r.collectWork(ctx, t, arm, reply, workspace)
		},
	})
	if err != nil {
		return Trial{}, err
	}
	trial := r.newTrial(arm, n, done)
	if len(t.Checks) > 0 {
		if err := r.addChecks(ctx, t, done, &trial); err != nil {
			return Trial{}, err
		}
	}
	if len(t.Rubric) > 0 {
		results, score, err := grade(ctx, u, t, done, about)
		if err != nil {
			return Trial{}, err
		}
		trial.Criteria = results
		trial.JudgeScore = &score
	}
	trial.Passed = len(Missing(trial.Trial)) == 0
	return trial, r.cleanUp(done.Workspace)
}

// newTrial returns a trial with what is known as soon as the agent has finished.
func (r *Runner) newTrial(arm Arm, n int, done batch.Result[work]) Trial {
	w := done.Value
	trial := contract.Trial{
		Arm:     arm.Name,
		Trial:   n,
		Checks:  w.Expected,
		Answer:  excerpt.Clip(cmp.Or(w.Answer, w.Reply), maxShownChars),
		Outside: w.Outside,
		Usage:   w.Usage,
	}
	if r.job.Kept() {
		trial.Workspace = done.Workspace
		trial.Transcript = done.Transcript
	}
	return Trial{Trial: trial}
}

// addChecks adds the results of the task's checks to a trial. It runs them unless the job has their results.
func (r *Runner) addChecks(ctx context.Context, t Task, done batch.Result[work], trial *Trial) error {
	results, err := flow.Once(r.job, "checks of "+done.ID, func() ([]checkResult, error) {
		return r.runChecks(ctx, t, done.Workspace)
	})
	if err != nil {
		return err
	}
	for _, result := range results {
		trial.Checks = append(trial.Checks, result.Scored)
		if result.lacksProgram() {
			trial.LackedProgram = append(trial.LackedProgram, result.Name)
		}
	}
	return nil
}

func (r *Runner) cleanUp(workspace string) error {
	if err := disk.RemoveAll(backupDir(workspace)); err != nil {
		return err
	}
	return r.batch.Discard(workspace)
}
