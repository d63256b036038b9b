package agentconfig

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/sys/generated"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

// hookScript is a file of the project that one of Claude Code's hooks runs.
type hookScript struct {
	event string
	// paths are where it may be: from the project's top, and from where an earlier cd may have led.
	paths []string
	// direct is set if no interpreter is named, so that the file must be executable.
	direct bool
}

var projectDir = lazy.Regexp(`^\$\{?CLAUDE_PROJECT_DIR(?::-[^}]*)?\}?(?:/|$)`)

// installed matches a program that a package manager puts in a project.
func isThirdParty(name string) bool {
	return generated.IsInstalled(path.Dir(name)) || strings.Contains("/"+name, "/vendor/")
}

// inProject returns a path of a hook's command from the project's top, or "" if it is not known to be in the project.
// dir is where the command runs, in the same terms.
func inProject(dir, name string) string {
	if top := projectDir().FindString(name); top != "" {
		dir, name = ".", "./"+name[len(top):]
	}
	if dir == "" || path.IsAbs(name) || strings.ContainsAny(name, "$*~@:") || isThirdParty(name) || !filepath.IsLocal(path.Join(dir, name)) {
		return ""
	}
	return path.Join(dir, name)
}

// scriptsOf returns the project's files that a hook's command runs.
func scriptsOf(event, command string) (scripts []hookScript) {
	commands, _ := shell.Parse(command)
	top, dir := ".", "."
	for _, c := range commands {
		if len(c.Args) == 2 && c.Args[0] == "cd" {
			if path.IsAbs(c.Args[1]) {
				top = "" // only a path from CLAUDE_PROJECT_DIR leads back
			}
			dir = inProject(dir, c.Args[1])
		}
		// A bare name is looked up on PATH or in a registry, unless an interpreter is given it.
		call, ok := languages.All.Invocation(c)
		isPath := strings.Contains(call.Script, "/") || call.Launcher != "" && languages.All.IsCode(call.Script)
		paths := slices.DeleteFunc([]string{inProject(top, call.Script), inProject(dir, call.Script)}, func(name string) bool { return name == "" })
		if ok && isPath && !call.Module && len(paths) > 0 {
			scripts = append(scripts, hookScript{event, slices.Compact(paths), call.Launcher == ""})
		}
	}
	return scripts
}

// hookScripts reads Claude Code's settings. It returns their first fault, if they have any.
func hookScripts(text string) (scripts []hookScript, fault string) {
	var settings struct {
		Hooks map[string][]struct {
			Hooks []struct {
				Command string `json:"command"`
			} `json:"hooks"`
		} `json:"hooks,omitempty"`
	}
	if problems, _ := contract.Decode(text, &settings); len(problems) > 0 && strings.HasPrefix(problems[0], "hooks ") {
		return nil, `hooks must look like {"EVENT": [{"matcher": "...", "hooks": [{"type": "command", "command": "..."}]}]}`
	} else if len(problems) > 0 {
		return nil, problems[0]
	}
	for _, event := range slices.Sorted(maps.Keys(settings.Hooks)) {
		for _, group := range settings.Hooks[event] {
			for _, hook := range group.Hooks {
				scripts = append(scripts, scriptsOf(event, hook.Command)...)
			}
		}
	}
	return scripts, ""
}

func (s *Set) checkSettings(name, text string) (findings []contract.Finding) {
	scripts, fault := hookScripts(text)
	if fault != "" {
		return append(findings, finding(contract.SeverityError, name, fault, "Correct it; a headless Claude Code ignores such a file in silence."))
	}
	for _, script := range scripts {
		found := script.paths[max(0, slices.IndexFunc(script.paths, func(name string) bool { return s.Files[name].Mode != 0 }))]
		switch file, exists := s.Files[found]; {
		case !exists:
			severity := contract.SeverityWarning // it may be built, or be a fixture's
			if strings.HasPrefix(found, ".claude/") {
				severity = contract.SeverityError
			}
			findings = append(findings, finding(severity, name, fmt.Sprintf("the %s hook runs %s, which does not exist", script.event, found), "Add the script, or correct its path."))
		case script.direct && file.Mode&0o100 == 0:
			findings = append(findings, finding(contract.SeverityError, found,
				fmt.Sprintf("the %s hook runs this script, which is not executable", script.event), "Run `chmod +x "+found+"` and commit that."))
		}
	}
	return findings
}
