package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/agent/judge"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
)

const (
	maxAnswerShown  = 2000
	maxAnswerJudged = 100_000
	// A criterion is met by a score above metAbove.
	metAbove = 0.5
)

// Arm is one of the conditions under which a task is tried.
type Arm struct {
	Name string
	// Skill names the one that Populate installs, which the agent is then told to use.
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
	// commands bounds the checks that run at once, lest they miss their deadline for want of a processor.
	commands *semaphore.Weighted
}

// NewRunner returns a Runner for tasks that have been set on stage.
func NewRunner(job *flow.Job, b *batch.Batch, stage Stage, checkTimeout time.Duration) *Runner {
	return &Runner{job, b, stage, checkTimeout, semaphore.NewWeighted(int64(runtime.NumCPU()))}
}

// work is what an agent left, taken before any check can change it.
type work struct {
	Reply    string            `json:"reply"`
	Answer   string            `json:"answer,omitempty"`
	Expected []contract.Scored `json:"expected,omitempty"`
	Changed  []judge.File      `json:"changed"`
	Outside  []string          `json:"outside,omitempty"`
	Usage    contract.Usage    `json:"usage"`
}

// Input is that of the role "task". It has none of the answers.
type Input struct {
	TaskID string `json:"task_id"`
	Trial  int    `json:"trial"`
	Arm    string `json:"arm"`
}

// Trial is a contract.Trial with what only the notes on it need.
type Trial struct {
	contract.Trial
	// LackedProgram names the checks that failed because the shell did not find their program.
	LackedProgram []string
}

// Reported returns trials as a result lists them.
func Reported(trials []Trial) []contract.Trial {
	reported := make([]contract.Trial, len(trials))
	for i, trial := range trials {
		reported[i] = trial.Trial
	}
	return reported
}

// Run returns the n-th trial of a task in an arm. The agent's work, the checks and the judgment are each done once.
func (r *Runner) Run(ctx context.Context, u *batch.Unit, t Task, arm Arm, n int) (Trial, error) {
	about := fmt.Sprintf("task %s (%s, trial %d)", t.ID, arm.Name, n)
	done, err := batch.Do(ctx, u, batch.Call[work]{
		Role: "task", Prompt: t.promptText(), Input: Input{t.ID, n, arm.Name}, About: about,
		Writes: true, Skill: arm.Skill, Invoke: arm.Skill != "", Timeout: t.Timeout,
		Populate: func(workspace string) error { return r.stage.Populate(ctx, t, arm, workspace) },
		Accept: func(reply agent.Reply, workspace string) (work, error) {
			return r.inspect(ctx, t, arm, reply, workspace)
		},
	})
	if err != nil {
		return Trial{}, err
	}
	w := done.Value
	trial := contract.Trial{Arm: arm.Name, Trial: n, Checks: w.Expected, Answer: excerpt.Clip(cmp.Or(w.Answer, w.Reply), maxAnswerShown), Outside: w.Outside, Usage: w.Usage}
	if r.job.Kept() {
		trial.Workspace, trial.Transcript = done.Workspace, done.Transcript
	}
	var lackedProgram []string
	if len(t.Checks) > 0 {
		checks, err := flow.Once(r.job, "checks of "+done.ID, func() ([]checkResult, error) {
			return r.runChecks(ctx, t, done.Workspace)
		})
		if err != nil {
			return Trial{}, err
		}
		for _, c := range checks {
			trial.Checks = append(trial.Checks, c.Scored)
			if c.lacksProgram() {
				lackedProgram = append(lackedProgram, c.Name)
			}
		}
	}
	if len(t.Rubric) > 0 {
		if err := r.judge(ctx, u, t, done, about, &trial); err != nil {
			return Trial{}, err
		}
	}
	trial.Passed = len(Missing(trial)) == 0
	return Trial{trial, lackedProgram}, errors.Join(disk.RemoveAll(asLeft(done.Workspace)), r.batch.Discard(done.Workspace))
}

func (t Task) promptText() string {
	lines := []string{strings.TrimSpace(t.Prompt)}
	if len(t.Inputs) > 0 {
		lines = append(lines, "", "My files are in the working directory:")
	}
	for _, in := range t.Inputs {
		lines = append(lines, "- "+in.Name)
	}
	if len(t.Expect) > 0 {
		lines = append(lines, "", "Write your answer to "+AnswerFile+" in the working directory. Read nothing outside that directory.")
	}
	return strings.Join(lines, "\n") + "\n"
}

func (r *Runner) inspect(ctx context.Context, t Task, arm Arm, reply agent.Reply, workspace string) (work, error) {
	w := work{Reply: excerpt.Clip(strings.ReplaceAll(reply.Text, workspace+"/", ""), maxAnswerJudged), Outside: batch.PathsOutside(reply, workspace), Usage: reply.Usage}
	if len(t.Expect) > 0 {
		w.Expected, w.Answer = expected(workspace, t.Expect)
		w.Answer = excerpt.Clip(r.batch.Keys().Redactor().Replace(w.Answer), maxAnswerShown)
	}
	if at := slices.IndexFunc(w.Outside, func(path string) bool {
		return path == filepath.Dir(t.File) || disk.Within(cmp.Or(t.ownDir(), t.File), path)
	}); at >= 0 {
		w.Expected = append(w.Expected, scored("leaves the answers alone", false, "the agent went for "+w.Outside[at]))
	}
	if len(t.Rubric) == 0 {
		return w, nil
	}
	// Against a workspace that is populated alike, the arm's own files do not show, unless the agent changed them.
	start := workspace + ".start"
	err := cmp.Or(disk.RemoveAll(start), r.stage.Populate(ctx, t, arm, start))
	w.Changed = changes(start, workspace, r.batch.Keys().Redactor())
	return w, errors.Join(err, disk.RemoveAll(start))
}

var skillPath = lazy.Regexp(`\.(?:agents|claude)/skills/[^/\s]+/`)

func (r *Runner) judge(ctx context.Context, u *batch.Unit, t Task, done batch.Result[work], about string, trial *contract.Trial) error {
	grade, err := judge.Grade(ctx, u, judge.Request{
		Input: judge.Input{Question: t.Prompt, Answer: skillPath().ReplaceAllString(done.Value.Reply, ""), Rubric: t.Rubric, Source: t.Reference, Changed: done.Value.Changed},
		Key:   done.ID, About: about,
		Populate: func(workspace string) error { return showTo(workspace, done.Workspace, done.Value.Changed) },
	})
	if err != nil {
		return err
	}
	for i, c := range grade.Criteria {
		trial.Criteria = append(trial.Criteria, contract.Scored{Name: t.Rubric[i].Criterion, Passed: c.Score > metAbove, Score: c.Score, Detail: excerpt.Clip(c.Rationale, maxAnswerShown)})
	}
	trial.JudgeScore = new(judge.Score(grade, t.Rubric))
	return nil
}

// Missing names what a trial did not meet.
func Missing(trial contract.Trial) (names []string) {
	for _, s := range slices.Concat(trial.Checks, trial.Criteria) {
		if !s.Passed {
			names = append(names, s.Name)
		}
	}
	return names
}

// Calls counts the agent calls that one trial of each task takes.
func Calls(tasks []Task) (n int) {
	for _, t := range tasks {
		if n++; len(t.Rubric) > 0 {
			n++
		}
	}
	return n
}

// Notes returns what a reader should know of a task's trials beyond their scores.
func Notes(t Task, trials []Trial) (notes []string) {
	var outside []string
	notFound := map[string]int{}
	for _, trial := range trials {
		outside = append(outside, trial.Outside...)
		for _, name := range trial.LackedProgram {
			notFound[name]++
		}
	}
	if slices.Sort(outside); len(outside) > 0 {
		outside = slices.Compact(outside)
		notes = append(notes, fmt.Sprintf("in task %s the agent reached outside its workspace, for %s", t.ID, strings.Join(outside[:min(len(outside), 5)], ", ")))
	}
	for _, c := range t.Checks {
		if notFound[c.Name()] >= len(trials) {
			notes = append(notes, fmt.Sprintf("in task %s the check %s never found its program; if that is this machine's lack, the check measured nothing", t.ID, c.Name()))
		}
	}
	return notes
}
