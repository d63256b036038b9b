package evidence

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/observe"
)

// fileTools only read or write files, which an agent may do without exec. Some agents have no other way to.
var fileTools = strings.Fields(`[ apply_patch basename cat cd cp cut diff dirname du echo false file find grep head jq ls mkdir mv nl od
	printf pwd readlink realpath rg sed set sort stat tail tee test touch tr tree true uniq wc xxd`)

// outsideExec returns the programs that a shell line starts other than through the exec command of tool.
func outsideExec(line, tool string) (programs []string) {
	commands := shell.Commands([]string{"sh", "-c", line})
	if len(commands) == 0 {
		if strings.Contains(line, tool+" exec ") {
			return nil
		}
		return []string{"sh"} // there is no telling what it ran
	}
	for _, c := range commands {
		args := shell.Unwrap(c.Args)
		// An agent may keep exec_cmd, which is long, in a variable.
		viaVariable := len(args) > 0 && strings.HasPrefix(args[0], "$") && strings.Contains(line, tool)
		viaExec := len(args) > 2 && args[1] == "exec" && slices.Contains(args, "--")
		if len(args) > 0 && !viaVariable && !viaExec {
			programs = append(programs, path.Base(args[0]))
		}
	}
	return programs
}

// Unobserved is a shell line that a CLI agent ran, as its events tell.
type Unobserved struct {
	Line     string `json:"line"`
	Output   string `json:"output,omitempty"`
	ExitCode *int   `json:"exit_code,omitempty"`
}

// Bypasses reports whether the line ran anything without exec.
func (u Unobserved) Bypasses(tool string) bool { return len(outsideExec(u.Line, tool)) > 0 }

// matters reports whether it did more without exec than handle files.
func (u Unobserved) matters(tool string) bool {
	return slices.ContainsFunc(outsideExec(u.Line, tool), func(program string) bool { return !slices.Contains(fileTools, program) })
}

// unobservedSteps returns the runs of the skill's code that bypassed exec.
func (r *Run) unobservedSteps() (steps []observe.Step) {
	for _, u := range r.Unobserved {
		step := observe.Step{Argv: []string{"sh", "-c", u.Line}, ObservedStep: contract.ObservedStep{Command: u.Line, Stderr: u.Output}}
		if !u.matters(r.Env.Tool()) || len(r.Baseline.Scripts(step.Argv)) == 0 {
			continue
		}
		if u.ExitCode != nil {
			step.ExitCode = *u.ExitCode
		} else if r.Baseline.Crashed(step) {
			step.ExitCode = 1
		}
		steps = append(steps, step)
	}
	return steps
}

// RanUnobserved reports whether the skill's code was run without exec, so that a recording would lack it.
func (r *Run) RanUnobserved() bool { return len(r.unobservedSteps()) > 0 }

// bypasses reports the unobserved commands that matter. A crash of the skill's in one counts as it would through exec.
func (r *Run) bypasses() (findings []contract.Finding) {
	if steps := r.unobservedSteps(); len(steps) > 0 {
		unobserved := *r
		unobserved.Steps, unobserved.succeeded = steps, nil
		findings = unobserved.failedSteps()
	}
	for _, u := range r.Unobserved {
		if u.matters(r.Env.Tool()) {
			subject := Short(observe.Step{ObservedStep: contract.ObservedStep{Command: u.Line}}, r.Env.Dir)
			findings = append(findings, contract.Finding{
				Kind: contract.KindExecBypassed, Severity: contract.SeverityWarning, Subject: subject,
				Message: fmt.Sprintf("the agent ran `%s` without exec, so it was not confined or recorded, and could see the agent's key", subject),
				Fix:     "This is the agent's lapse. If the verdict rests on that command, verify again, perhaps with another model.",
			})
		}
	}
	return findings
}
