package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"skill-publish-verify/contract"
)

// agentCall is what a scripted --agent-cmd is given.
type agentCall struct {
	contract.Task
	stdin string
	// work is the test's directory, where an agent keeps its logs and finds its faults.
	work string
}

// agentMain makes a program of a scripted agent.
func agentMain(act func(agentCall) error) func() {
	return func() {
		call, err := readAgentCall()
		if err == nil {
			err = act(call)
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, "scripted agent:", err)
			os.Exit(1)
		}
	}
}

func readAgentCall() (agentCall, error) {
	call := agentCall{work: os.Getenv("WORK")}
	task, err := os.ReadFile(os.Getenv("SKILL_VERIFY_TASK"))
	if err != nil {
		return call, err
	}
	if err := json.Unmarshal(task, &call.Task); err != nil {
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
