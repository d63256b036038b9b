package evidence

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/observe"
)

// fileTools only read or write files, which an agent may do without exec. Some agents have no other way to.
var fileTools = strings.Fields(`[ apply_patch basename cat cd cp cut diff dirname du echo false file find grep
	head jq ls mkdir mv nl od printf pwd readlink realpath rg sed set sort stat tail tee test touch tr tree true uniq wc xxd`)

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
	return slices.ContainsFunc(outsideExec(u.Line, tool), func(program string) bool {
		return !slices.Contains(fileTools, program)
	})
}

// bypassedSteps returns the lines that matter as steps.
func bypassedSteps(env *jobenv.Env, lines []Unobserved) (steps []observe.Step) {
	for _, u := range lines {
		if u.matters(env.Tool()) {
			steps = append(steps, observe.Infer(env, u.Line, u.Output, u.ExitCode))
		}
	}
	return steps
}
