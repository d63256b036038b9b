package batch

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/agent"
	"skill-publish-verify/internal/agent/prompt"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/tty"
)

// postpone notes a task that awaits the caller's reply, or a better one, and returns agent.ErrWaiting for it.
// Any other error is passed on.
func (b *Batch) postpone(task agent.Task, about string, err error) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	known, ok := errors.AsType[*contract.Error](err)
	switch {
	case errors.Is(err, agent.ErrWaiting):
		ref := contract.TaskRef{ID: task.ID, Role: task.Role, TaskFile: task.File(), OutputFile: task.OutputFile}
		b.waiting = append(b.waiting, ref)
		return agent.ErrWaiting
	case ok && known.Code == contract.CodeDeliver:
		prefix := task.OutputFile + ": " // which some messages have already
		b.faults = append(b.faults, prefix+strings.TrimPrefix(known.Message, prefix))
		return agent.ErrWaiting
	case ok && known.Code == contract.CodeAgent && agent.Fatal(err) == nil:
		return contract.Errorf(contract.CodeAgent, "%s: %w", about, err).Retry()
	}
	return err
}

// suspend hands the postponed tasks to the caller, unless replies have to be corrected first.
func (b *Batch) suspend() (*flow.Suspension, error) {
	if len(b.faults) > 0 {
		slices.Sort(b.faults)
		return nil, contract.Errorf(contract.CodeDeliver,
			"these replies were not accepted; have each written again, then run: %s%w",
			b.job.ResumeCmd(), tty.Bullets(slices.Compact(b.faults))).Retry()
	}
	slices.SortFunc(b.waiting, func(x, y contract.TaskRef) int { return cmp.Compare(x.ID, y.ID) })
	brief := contract.TasksBrief{
		Brief: contract.Brief{
			Node:      b.job.Node(),
			WorkDir:   b.job.Dir(),
			BriefPath: filepath.Join(b.job.Dir(), "_tasks_brief.json"),
			ResumeCmd: b.job.ResumeCmd(),
		},
		Tasks: slices.Compact(b.waiting),
	}
	brief.Instructions = prompt.Render("hand_off", briefData{brief, b.options})
	return &flow.Suspension{Brief: brief}, disk.WriteJSON(brief.BriefPath, brief)
}

// briefData fills in the instructions of a hand-off.
type briefData struct {
	contract.TasksBrief
	contract.AgentOptions
}

// Has reports whether any of the tasks has a role.
func (d briefData) Has(role string) bool {
	return slices.ContainsFunc(d.Tasks, func(t contract.TaskRef) bool { return t.Role == role })
}
