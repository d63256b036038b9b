package task

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/agent/judge"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/excerpt"
)

// work is what an agent produced in a trial. It is collected before any check can change the workspace.
type work struct {
	Reply string `json:"reply"`
	// Answer is the start of the answer file.
	Answer string `json:"answer,omitempty"`
	// Expected has a result for each expected string, a failure if the agent looked for the answers,
	// and whether it did without a skill that should not trigger.
	Expected []contract.Scored `json:"expected,omitempty"`
	// Changed is set only for a task that is judged.
	Changed []judge.File `json:"changed"`
	// Actions is set only if the judge is to see them, and the agent reports them.
	Actions []string `json:"actions,omitempty"`
	// Outside has the paths outside the workspace that the agent's tool calls named.
	Outside []string       `json:"outside,omitempty"`
	Usage   contract.Usage `json:"usage"`
}

func (r *Runner) collectWork(ctx context.Context, t Task, arm Arm, reply agent.Reply, workspace string) (work, error) {
	w := work{
		Reply:   excerpt.Clip(trimWorkspace(reply.Text, workspace), maxJudgedChars),
		Outside: batch.PathsOutside(reply, workspace),
		Usage:   reply.Usage,
	}
	if len(t.Expect) > 0 {
		results, answer := scoreAnswer(workspace, t.Expect)
		w.Expected = results
		w.Answer = excerpt.Clip(r.batch.Keys().Redactor().Replace(answer), maxShownChars)
	}
	if i := slices.IndexFunc(w.Outside, t.revealsAnswers); i >= 0 {
		w.Expected = append(w.Expected, failed("leaves the answers alone", "the agent went for "+w.Outside[i]))
	}
	if r.batch.Info().ReportsTools {
		r.addActions(t, arm, reply, workspace, &w)
	}
	if len(t.Rubric) > 0 {
		changed, err := r.changesIn(ctx, t, arm, workspace)
		if err != nil {
			return work{}, err
		}
		w.Changed = changed
	}
	return w, nil
}

// addActions adds what only a CLI's events show.
func (r *Runner) addActions(t Task, arm Arm, reply agent.Reply, workspace string, w *work) {
	if arm.Skill != "" && t.ShouldTrigger != nil && !*t.ShouldTrigger {
		w.Expected = append(w.Expected, scoreRestraint(arm.Skill, reply))
	}
	if !t.JudgeActions {
		return
	}
	loaded := reply.Skills
	if t.invokes(arm) && !slices.Contains(loaded, arm.Skill) { // a forced skill leaves no trace
		loaded = append([]string{arm.Skill}, loaded...)
	}
	w.Actions = listActions(loaded, reply.Tools, workspace, r.batch.Keys().Redactor())
}

// revealsAnswers reports whether path is the task's file, the directory of that, or in the task's private directory.
func (t Task) revealsAnswers(path string) bool {
	return path == filepath.Dir(t.File) || disk.Within(cmp.Or(t.privateDir(), t.File), path)
}

// changesIn lists what the agent changed. It compares the workspace with a fresh one of the same arm,
// so that the arm's own files show only if the agent changed them.
func (r *Runner) changesIn(ctx context.Context, t Task, arm Arm, workspace string) (changed []judge.File, err error) {
	start := workspace + ".start"
	if err := disk.RemoveAll(start); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, disk.RemoveAll(start)) }()
	if err := r.stage.Populate(ctx, t, arm, start); err != nil {
		return nil, err
	}
	return listChanges(start, workspace, r.batch.Keys().Redactor()), nil
}
