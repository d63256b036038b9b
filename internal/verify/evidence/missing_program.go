package evidence

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/lang/node"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

var (
	// The groups are the script, its line and the program, as dash, bash and macOS's sh report them.
	shellNotFound = lazy.Regexp(`(?m)^(.+?): (?:(?:line )?(\d+): )?(?:exec: )?([\w.+-]+): (?:command )?not found$`)
	otherNotFound = lazy.Regexp(`(?m)(?:env:|bwrap: execvp) ['‘]?([\w.+-]+)['’]?: No such file|spawn(?:Sync)? ([\w.+-]+) ENOENT|(?s:_execute_child.*)No such file or directory: '([\w.+-]+)'`)
)

// missingProgram explains a step that called a program which is not there.
func (r *Run) missingProgram(f failure) (contract.Finding, bool) {
	var program string
	var place Place
	if m := shellNotFound().FindStringSubmatch(f.Output()); m != nil {
		if program, place.File = m[3], r.Baseline.Published(m[1]); place.File != "" {
			place.Line, _ = strconv.Atoi(m[2])
		}
	} else if m := otherNotFound().FindStringSubmatch(f.Output()); m != nil {
		program = m[1] + m[2] + m[3]
		place, _ = r.Baseline.culprit(frames(f.Output()))
	} else if program = r.lookedFor(f); program == "" {
		return contract.Finding{}, false
	}
	// A script may call it through a shell or a #! line, which leave no trace of the caller.
	if scripts := r.Baseline.Scripts(f.Argv); place.File == "" && len(scripts) > 0 {
		place = r.Baseline.find(program, scripts)
	}
	if r.Baseline.documents(lang.ProgramNames(program)...) || r.Baseline.Promised.HasPython(lang.Normalize(program)) || r.Baseline.Promised.HasNode(program) {
		return absentProgram(program, r.obstructed(f) && !r.didWithout(f, program)), true
	}
	finding := contract.Finding{
		Kind: contract.KindMissingProgram, Severity: contract.SeverityWarning, Subject: program,
		Message: fmt.Sprintf("the agent tried %s, which is not on this machine", program),
		Fix:     "No change is needed if it was for the agent's own ends.",
	}
	// What the agent handed to the script to run is not the script's call.
	if place.File != "" && r.Baseline.find(program, slices.DeleteFunc(slices.Clone(r.Baseline.Tree.Files), skill.IsDocument)).File != "" {
		shrugged := f.ExitCode == 0 && strings.Contains(r.Baseline.line(place), "||")
		finding.Severity, finding.File, finding.Line = severity(!shrugged && !r.installWasBlocked(python.Language) && !r.installWasBlocked(node.Language)), place.File, place.Line
		finding.Message = fmt.Sprintf("%s calls %s, which is not installed and which no document names", place.File, program)
		finding.Fix = fmt.Sprintf("Say in SKILL.md that the skill needs `%s`, and how to install it.", program)
	}
	return finding, true
}

// didWithout reports whether an absent program was only there to install packages
// or to start a script, as uv is, and a later step did that by other means.
func (r *Run) didWithout(f failure, program string) bool {
	for _, c := range shell.Commands(f.Argv) {
		if len(c.Args) == 0 || c.Args[0] != program {
			continue
		}
		if wanted, ok := languages.All.Install(c); ok && !wanted.Runs {
			return r.installedSince(c, wanted, f.later)
		}
		return len(r.Baseline.Scripts(c.Args)) > 0 && r.recovered(f)
	}
	return false
}

var lookUp = lazy.Regexp(`(?m)(?:\bwhich\(\s*["']|\bcommand -v +|(?:^|[!("']|\bif) *which +)([\w.+-]+)`)

// lookedFor returns a program that a failing script looks up itself, names in its complaint, and would not find.
func (r *Run) lookedFor(f failure) string {
	if f.ExitCode == 0 || r.Baseline.Crashed(f.Step) {
		return ""
	}
	for _, script := range r.Baseline.Scripts(f.Argv) {
		for _, m := range lookUp().FindAllStringSubmatch(r.Baseline.text(script), 20) {
			if r.Env.LookPath(m[1]) == "" && wordPattern(lang.ProgramNames(m[1])...).MatchString(excerpt.LastLines(f.Output(), 5)) {
				return m[1]
			}
		}
	}
	return ""
}

func absentProgram(program string, obstructed bool) contract.Finding {
	f := contract.Finding{
		Kind: contract.KindMissingProgram, Severity: contract.SeverityWarning, Subject: program, Machine: obstructed,
		Message: fmt.Sprintf("the job does not have the program %s; the skill's documents name it or its package", program),
		Fix:     fmt.Sprintf("This is the machine's lack, not the skill's: install %s, and verify again.", program),
	}
	if !obstructed {
		f.Fix = fmt.Sprintf("No change is needed: the run did without it. To try what needs %s, install that and verify again.", program)
	}
	return f
}
