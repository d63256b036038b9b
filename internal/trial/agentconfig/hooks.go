package agentconfig

import (
	"errors"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/sys/generated"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

// hookScript is a file of the project that one of Claude Code's hooks runs.
type hookScript struct {
	event string
	// paths are where the file may be: relative to the project's top, and to where an earlier cd may have led.
	paths []string
	// direct is set if the command names no interpreter, so that the file must be executable.
	direct bool
}

// claudeSettings is the part of Claude Code's settings that has the hooks, by their event.
type claudeSettings struct {
	Hooks map[string][]struct {
		Hooks []struct {
			Command string `json:"command"`
		} `json:"hooks"`
	} `json:"hooks,omitempty"`
}

var errHooksShape = errors.New(
	`hooks must look like {"EVENT": [{"matcher": "...", "hooks": [{"type": "command", "command": "..."}]}]}`)

// hookScripts returns the scripts that the hooks in the text of Claude Code's settings run.
func hookScripts(text string) ([]hookScript, error) {
	// Once the text is known to be a JSON object, any other problem is in the hooks.
	if problems, _ := contract.Decode(text, new(struct{})); len(problems) > 0 {
		return nil, errors.New(problems[0])
	}
	var settings claudeSettings
	if problems, _ := contract.Decode(text, &settings); len(problems) > 0 {
		return nil, errHooksShape
	}
	var scripts []hookScript
	for _, event := range slices.Sorted(maps.Keys(settings.Hooks)) {
		for _, group := range settings.Hooks[event] {
			for _, hook := range group.Hooks {
				scripts = append(scripts, scriptsOf(event, hook.Command)...)
			}
		}
	}
	return scripts, nil
}

// scriptsOf returns the project's files that the shell line of a hook runs.
func scriptsOf(event, line string) []hookScript {
	var scripts []hookScript
	// A cd may be conditional or in a subshell, so a script is looked for both in the directory where the hook
	// starts and in the one where the last cd leads. Either is "" once it is not known to be in the project.
	start := "."
	current := "."
	commands, _ := shell.Parse(line)
	for _, c := range commands {
		if len(c.Args) == 2 && c.Args[0] == "cd" {
			if path.IsAbs(c.Args[1]) {
				start = ""
			}
			current = projectPath(current, c.Args[1])
		}
		call, ok := languages.All.Invocation(c)
		if !ok || !runsFile(call) {
			continue
		}
		var paths []string
		for _, dir := range []string{start, current} {
			if name := projectPath(dir, call.Script); name != "" {
				paths = append(paths, name)
			}
		}
		if len(paths) > 0 {
			scripts = append(scripts, hookScript{event: event, paths: slices.Compact(paths), direct: call.Launcher == ""})
		}
	}
	return scripts
}

// runsFile reports whether a call names its script by a path.
// A name without a slash is looked up on PATH or in a registry, unless it is source code given to an interpreter.
func runsFile(call lang.Invocation) bool {
	if call.Module {
		return false
	}
	return strings.Contains(call.Script, "/") || call.Launcher != "" && languages.All.IsCode(call.Script)
}

var projectDirPrefix = lazy.Regexp(`^\$\{?CLAUDE_PROJECT_DIR(?::-[^}]*)?\}?(?:/|$)`)

// projectPath returns a path of a command that runs in dir, relative to the project's top as dir is.
// It returns "" unless the path is known to be one of the project's own.
func projectPath(dir, name string) string {
	if prefix := projectDirPrefix().FindString(name); prefix != "" {
		dir = "."
		name = "./" + name[len(prefix):]
	}
	// These characters mark a variable, a pattern, a home directory, a package or an address.
	isPlain := !strings.ContainsAny(name, "$*~@:")
	if dir == "" || path.IsAbs(name) || !isPlain || isThirdParty(name) {
		return ""
	}
	joined := path.Join(dir, name)
	if !filepath.IsLocal(joined) {
		return ""
	}
	return joined
}

// isThirdParty reports whether name is that of a program which a package manager puts in a project.
func isThirdParty(name string) bool {
	return generated.IsInstalled(path.Dir(name)) || strings.Contains("/"+name, "/vendor/")
}
