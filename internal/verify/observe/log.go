package observe

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/jobenv"
)

// Log is a directory of steps, in a job's private directory. Each has a file of its own, so calls can overlap
// with no lock. A file has a line of JSON from the step's start, so that it is
// known even if its exec is killed, and another from its end. Nothing is synced
// or renamed, which would cost each command more than all the rest of exec.
type Log string

// begin makes a step's file, with the first line.
func (l Log) begin(step Step) (*os.File, error) {
	file, err := os.OpenFile(filepath.Join(string(l), step.ID+".jsonl"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	if err := contract.Encode(file, step); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}

// Steps returns the steps of the job in env, in the order that they started.
func (l Log) Steps(env *jobenv.Env) ([]Step, error) {
	entries, err := os.ReadDir(string(l))
	var steps []Step
	for _, entry := range entries {
		if step, ok := readStep(filepath.Join(string(l), entry.Name())); ok {
			complete(env, &step)
			steps = append(steps, step)
		}
	}
	return steps, err
}

func readStep(path string) (Step, bool) {
	data, _ := os.ReadFile(path)
	// A line that is being written, or that a kill cut short, does not parse.
	for _, line := range slices.Backward(bytes.Split(data, []byte("\n"))) {
		var step Step
		if json.Unmarshal(line, &step) == nil {
			return step, true
		}
	}
	return Step{}, false
}

// complete adds what was not known when a step was logged. That is all of Ran for a step whose exec was
// killed or is an earlier release's, and otherwise the later reports of processes that it left in the background.
func complete(env *jobenv.Env, step *Step) {
	info, err := env.Files().Lstat(reportFile(env, step.ID))
	hasMore := err == nil && info.Size() > step.ReportOffset
	if step.Ran == nil || hasMore {
		newResolver(env).assemble(step)
	}
}
