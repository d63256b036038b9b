// Package fakeagent has scripted agents for --agent-cmd.
//
// The tests start them about a thousand times, so they are a small program of their own.
// It imports only the standard library: with contract it would take several times as long to start.
package fakeagent

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// agentCall is what a scripted --agent-cmd is given.
type agentCall struct {
	ID, Role   string
	Input      json.RawMessage
	OutputFile string `json:"output_file"`

	stdin string
	// work is the test's directory, where an agent keeps its logs and finds its faults.
	work string
}

var agents = map[string]func(agentCall) error{
	"new-user": actAsNewUser,
	"worker":   actAsWorker,
	"scholar":  actAsScholar,
}

// Names returns the names that Main answers to.
func Names() []string { return slices.Sorted(maps.Keys(agents)) }

// Main acts as the agent that the program is named after.
func Main() {
	if err := actAs(filepath.Base(os.Args[0])); err != nil {
		fmt.Fprintln(os.Stderr, "scripted agent:", err)
		os.Exit(1)
	}
}

func actAs(name string) error {
	act, ok := agents[name]
	if !ok {
		return fmt.Errorf("%s is not one of %q", name, Names())
	}
	call, err := readAgentCall()
	if err != nil {
		return err
	}
	return act(call)
}

func readAgentCall() (agentCall, error) {
	call := agentCall{work: os.Getenv("WORK")}
	task, err := os.ReadFile(os.Getenv("SKILL_VERIFY_TASK"))
	if err != nil {
		return call, err
	}
	if err := json.Unmarshal(task, &call); err != nil {
		return call, err
	}
	stdin, err := io.ReadAll(os.Stdin)
	call.stdin = string(stdin)
	return call, err
}

// isCorrection reports whether an earlier reply was sent back.
func (c agentCall) isCorrection() bool { return strings.Contains(c.stdin, "was not accepted") }

// log adds a line to a file in the test's directory.
func (c agentCall) log(name, line string) error {
	f, err := os.OpenFile(filepath.Join(c.work, name), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(f, line)
	return errors.Join(err, f.Close())
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func writeFile(path, content string) error { return os.WriteFile(path, []byte(content), 0o644) }
