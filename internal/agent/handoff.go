package agent

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/secret"
)

// HandOff is the Agent that leaves tasks to whoever called the program.
type HandOff struct{}

// Info implements Agent.
func (HandOff) Info() Info { return Info{Name: "hand-off", SkillsDir: DefaultSkillsDir} }

// Identity implements Agent. Nothing is known about the caller.
func (HandOff) Identity(context.Context, *secret.Keyring) (Identity, error) { return Identity{}, nil }

// Do returns the caller's reply, or ErrWaiting until there is one.
func (HandOff) Do(_ context.Context, task Task) (Reply, error) {
	if _, err := os.Lstat(task.OutputFile); errors.Is(err, fs.ErrNotExist) {
		if err := offer(task); err != nil {
			return Reply{}, err
		}
		return Reply{}, ErrWaiting
	}
	if task.WritesOutput {
		return Reply{}, nil
	}
	return ReadReply(task.OutputFile, task.Keys)
}

// offer writes a task's file once, and again if the job was moved.
func offer(task Task) error {
	if task.WritesOutput { // a verification's brief serves as its task file
		return nil
	}
	var written contract.Task
	if disk.ReadJSON(task.File(), &written) == nil && written.OutputFile == task.OutputFile {
		return nil
	}
	return task.WithSkillInPrompt().Save()
}

// ReadReply reads a reply that the caller wrote, and redacts the keys in it.
func ReadReply(path string, keys *secret.Keyring) (Reply, error) {
	text, err := contract.ReadText(path, contract.MaxDeliveryBytes)
	if err != nil {
		return Reply{}, contract.Errorf(contract.CodeDeliver, "%w", err).Retry()
	}
	return Reply{Text: keys.Redactor().Replace(text)}, nil
}
