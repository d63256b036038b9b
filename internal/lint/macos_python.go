package lint

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/runs"
	"skill-publish-verify/internal/sys/lazy"
)

var (
	// activatesVenv matches text after which python and pip are those of an environment.
	activatesVenv = lazy.Regexp(`(?i)/activate\b|\b(?:conda|mamba|micromamba|pyenv) activate\b|` +
		`\b(?:poetry|pipenv|pixi|hatch) shell\b|PATH=\S*env\S*/bin|\balias python=|` +
		`\b(?:activate[ds]?|inside|in|into|within|use) (?:[\w'-]+ ){0,3}(?:virtual ?env(?:ironment)?|venv|conda env\w*)\b`)
	// installsElsewhere has the options with which pip leaves the system's packages alone, or is told not to care.
	installsElsewhere = lang.OneOf("--break-system-packages", "--target", "-t", "--prefix", "--root", "--dry-run")
)

var refusedInstall = breakage{
	name:  "pip install",
	users: "users of a Mac with Homebrew's Python",
	problem: "`pip install` is refused outside a virtual environment, " +
		"as an \"externally-managed-environment\"",
	fix: "Put `python3 -m venv .venv && . .venv/bin/activate` before the first `pip install`, " +
		"and say that the skill's commands run in that environment.",
}

// checkPython reports a call of a python or a pip that a Mac lacks, or that will not install.
func (m *macReader) checkPython(call runs.Call, at site) {
	program := call.Args[0]
	installs := isPipInstall(call.Args) && !slices.ContainsFunc(call.Args, func(arg string) bool {
		option, _, _ := strings.Cut(arg, "=")
		return installsElsewhere(option)
	})
	isBare := program == "python" || program == "pip" || program == "/usr/bin/python"
	if !isBare && !installs || m.activatesVenv() || activatesVenv().MatchString(at.code) {
		return
	}
	if installs && !strings.Contains(at.code, "PIP_BREAK_SYSTEM_PACKAGES") {
		m.breaks(at.Place, refusedInstall) // whose fix brings a pip too
		return
	}
	if !isBare || at.looksFor(program) {
		return
	}
	b := breakage{name: path.Base(program), problem: "there is no `python`, only `python3`", fix: "Write `python3`."}
	if program == "pip" {
		b.problem = "there is no `pip`, only `pip3`"
		b.fix = "Write `python3 -m pip`."
	}
	m.breaks(at.Place, b)
}

// isPipInstall is false for the pip of a path, which may be an environment's.
func isPipInstall(args []string) bool {
	switch strings.TrimRight(args[0], "0123456789.") {
	case "pip":
		return len(args) > 2 && args[1] == "install"
	case "python":
		return len(args) > 4 && slices.Equal(args[1:4], []string{"-m", "pip", "install"})
	}
	return false
}
