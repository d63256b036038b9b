package agent

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/secret"
)

// handOff leaves tasks to whoever called the program.
type handOff struct{}

func (handOff) Traits() Traits { return Traits{Name: "hand-off", SkillsDir: defaultSkillsDir} }

func (handOff) Identity(context.Context) (Identity, error) { return Identity{}, nil }

func (handOff) Do(_ context.Context, task Task) (Reply, error) {
	if _, err := os.Lstat(task.OutputFile); errors.Is(err, fs.ErrNotExist) {
		// A verification's brief is its task file. Any other is written once, and again if the job was moved.
		var written contract.Task
		if task.Delivers || disk.ReadJSON(task.File(), &written) == nil && written.OutputFile == task.OutputFile {
			return Reply{}, ErrWaiting
		}
		if err := task.spelledOut().save(); err != nil {
			return Reply{}, err
		}
		return Reply{}, ErrWaiting
	}
	if task.Delivers {
		return Reply{}, nil
	}
	return readReply(task.OutputFile)
}

func readReply(path string) (Reply, error) {
	text, err := contract.ReadText(path, contract.MaxDeliveryBytes)
	if err != nil {
		return Reply{}, contract.Errorf(contract.CodeDeliver, "%w", err).Retry()
	}
	return Reply{Text: secret.NewRedactor().Replace(text)}, nil
}

// File returns the path of the task's JSON file.
func (t Task) File() string { return filepath.Join(t.Dir, "task.json") }

// spelledOut returns the task for an agent that has no means of its own to find or load a skill.
func (t Task) spelledOut() Task {
	if t.Invoke {
		t.Prompt = invocation(t.Skill) + t.Prompt
	} else if t.Skill != "" {
		t.Prompt = "The workspace has skills in " + defaultSkillsDir + "/. The description at the top of each SKILL.md says when to use it.\n\n" + t.Prompt
	}
	return t
}

// save writes the task's file.
func (t Task) save() error {
	if err := os.MkdirAll(t.Dir, 0o700); err != nil {
		return err
	}
	return disk.WriteJSON(t.File(), t.Task)
}

// invocation asks for a skill in words.
func invocation(skill string) string {
	return "Use the skill \"" + skill + "\": first read " + filepath.Join(defaultSkillsDir, skill, "SKILL.md") + " in the workspace, and follow it.\n\n"
}
