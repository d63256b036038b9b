package evidence

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/excerpt"
	"skill-publish-verify/internal/self"
	"skill-publish-verify/internal/shell"
)

// fileTools only read or write files, which an agent may do without exec. Some agents have no other way to.
var fileTools = strings.Fields(`[ apply_patch basename cat cd cp cut diff dirname du echo false file find grep head jq ls mkdir mv nl od
	printf pwd readlink realpath rg sed set sort stat tail tee test touch tr tree true uniq wc xxd`)

// outsideExec returns the programs that a shell line starts other than through exec.
func outsideExec(line string) (programs []string) {
	commands := shell.Commands([]string{"sh", "-c", line})
	if len(commands) == 0 {
		if strings.Contains(line, self.Path()+" exec ") {
			return nil
		}
		return []string{"sh"} // there is no telling what it ran
	}
	for _, c := range commands {
		args := shell.Unwrap(c.Args)
		// An agent may keep exec_cmd, which is long, in a variable.
		viaVariable := len(args) > 0 && strings.HasPrefix(args[0], "$") && strings.Contains(line, self.Path())
		if len(args) > 0 && !viaVariable && !(len(args) > 2 && args[1] == "exec" && slices.Contains(args, "--")) {
			programs = append(programs, path.Base(args[0]))
		}
	}
	return programs
}

// Unobserved returns those of an agent's shell lines that ran something without exec.
func Unobserved(lines []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return len(outsideExec(line)) == 0 })
}

// bypasses reports the unobserved commands that did more than handle files.
func (r *Run) bypasses() (findings []contract.Finding) {
	for _, line := range r.Unobserved {
		if !slices.ContainsFunc(outsideExec(line), func(program string) bool { return !slices.Contains(fileTools, program) }) {
			continue
		}
		subject := excerpt.Clip(strings.Join(strings.Fields(strings.ReplaceAll(line, r.Env.Dir+"/", "")), " "), 120)
		findings = append(findings, contract.Finding{
			Kind: contract.KindExecBypassed, Severity: contract.SeverityWarning, Subject: subject,
			Message: fmt.Sprintf("the agent ran `%s` without exec, so it was not observed, confined or recorded, and could see the agent's key", subject),
			Fix:     "If the verdict rests on that command, verify again, perhaps with another model. The skill needs no change.",
		})
	}
	return findings
}
