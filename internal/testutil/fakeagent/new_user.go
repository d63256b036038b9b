package fakeagent

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// actAsNewUser is the agent new-user, which answers both briefs and logs each call in $WORK/calls.
// The file $WORK/faults/ROLE lists what goes wrong in its next calls: none, hang, kill, silent, garbage or a status.
func actAsNewUser(call agentCall) error {
	var brief struct {
		Demand   string   `json:"demand"`
		ExecCmd  string   `json:"exec_cmd"`
		Sections []string `json:"report_required_sections"`
	}
	if err := json.Unmarshal(call.Input, &brief); err != nil {
		return err
	}
	attempt := "fresh"
	if call.isCorrection() {
		attempt = "corrected"
	}
	if err := call.log("calls", call.Role+" "+brief.Demand+" "+attempt); err != nil {
		return err
	}
	fault, err := takeWord(filepath.Join(call.work, "faults", call.Role))
	if err != nil {
		return err
	}
	var delivery string
	if call.Role == "run" {
		delivery = useSkill(brief.ExecCmd)
	} else {
		delivery = "## " + strings.Join(brief.Sections, "\n\n<b>Fine</b>.\n\n## ") + "\n\n<b>Fine</b>.\n\n"
	}

	switch fault {
	case "", "none":
		return writeFile(call.OutputFile, delivery)
	case "garbage":
		return writeFile(call.OutputFile, "{")
	case "silent":
		return nil
	case "hang":
		time.Sleep(time.Minute)
		return nil
	case "kill":
		return killRunner(filepath.Join(call.work, "runner"))
	}
	status, err := strconv.Atoi(fault)
	if err != nil {
		return fmt.Errorf("unknown fault %q", fault)
	}
	fmt.Fprintln(os.Stderr, "It broke.")
	os.Exit(status)
	return nil
}

// useSkill runs the skill's make.py, if it has one, and returns a run record that gives a key away.
func useSkill(execCmd string) string {
	outcome := "done"
	if exists("skill/make.py") {
		cmd := exec.Command("sh", "-c", execCmd+" python3 skill/make.py")
		cmd.Stdout = os.Stdout
		cmd.Stderr = os.Stderr
		if err := cmd.Run(); err != nil {
			outcome = "failed"
		}
	}
	artifacts := `[]`
	if exists("out") {
		artifacts = `["out"]`
	}
	answer := cmp.Or(os.Getenv("MY_API_KEY"), "Done.")
	return fmt.Sprintf(`{"artifacts": %s, "answer": %q, "outcome": %q}`, artifacts, answer, outcome)
}

// takeWord removes the first word from a file, if there is one, and returns it.
func takeWord(path string) (string, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	first, rest, _ := strings.Cut(string(text), " ")
	return first, writeFile(path, rest)
}

// killRunner kills the process whose ID is in a file, and waits to be killed in turn.
func killRunner(pidFile string) error {
	text, err := os.ReadFile(pidFile)
	if err != nil {
		return err
	}
	pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil {
		return err
	}
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
		return err
	}
	time.Sleep(time.Minute)
	return nil
}
