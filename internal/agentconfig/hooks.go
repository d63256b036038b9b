package agentconfig

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lazy"
	"skill-publish-verify/internal/shell"
)

// hookScript is a file of the project that one of Claude Code's hooks runs.
type hookScript struct {
	event, path string
	// direct is set if no interpreter is named, so that the file must be executable.
	direct bool
}

var projectPath = lazy.Regexp(`^(?:\$\{?CLAUDE_PROJECT_DIR\}?/|\./|(\.claude/))([^$*]+)$`)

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
				commands, _ := shell.Parse(hook.Command)
				for _, c := range commands {
					call, ok := c.Invocation()
					if m := projectPath().FindStringSubmatch(call.Script); ok && m != nil && !strings.Contains(m[2], "node_modules/") {
						scripts = append(scripts, hookScript{event, path.Clean(m[1] + m[2]), call.Launcher == ""})
					}
				}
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
		switch file, exists := s.Files[script.path]; {
		case !exists:
			severity := contract.SeverityWarning // it may be built, or be a fixture's
			if strings.HasPrefix(script.path, ".claude/") {
				severity = contract.SeverityError
			}
			findings = append(findings, finding(severity, name, fmt.Sprintf("the %s hook runs %s, which does not exist", script.event, script.path), "Add the script, or correct its path."))
		case script.direct && file.Mode&0o100 == 0:
			findings = append(findings, finding(contract.SeverityError, script.path,
				fmt.Sprintf("the %s hook runs this script, which is not executable", script.event), "Run `chmod +x "+script.path+"` and commit that."))
		}
	}
	return findings
}
