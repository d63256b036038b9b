package lint

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/runs"
	"skill-publish-verify/internal/lint/macos"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/stated"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

var (
	namesMac  = lazy.Regexp(`(?i)\b(?:mac ?os|macs?|os ?x|darwin|bsd|homebrew|brew)\b`)
	needsBash = lazy.Regexp(`(?i)\bbash\x60?(?: version)?\W{0,4}v?[45](?:\b|\.)|\bbrew install (?:[\w-]+ )*bash\b`)
	// testsStatus matches a line on which a command's failure chooses a branch.
	testsStatus = lazy.Regexp(`^\s*(?:if|elif|while|until)\b`)
)

// macReader looks for what a Mac refuses in one skill.
type macReader struct {
	*trial
	needs *stated.Needs
	// guides returns the text of SKILL.md, the documents that it names and the README.
	guides func() string
	// activatesVenv reports whether they have the reader work in a virtual environment.
	activatesVenv func() bool
	// supplies reports whether they ask for a program or for one of Homebrew's packages.
	supplies func(name string) bool
}

// site is where a command stands.
type site struct {
	skill.Place
	// code is the block or the file around it, and line its own line.
	code, line string
	// script is nil in a document.
	script *lang.Script
	// looksFor reports whether the code tests for a program.
	looksFor func(program string) bool
}

func onMacOS(t *trial) {
	m := macReader{trial: t, needs: stated.Read(t.Skill)}
	systems := m.needs.Systems
	if systems.AnyOf != nil && !slices.Contains(systems.AnyOf, "darwin") {
		t.untried = "the skill says that it is not for macOS"
		return
	}
	m.guides = sync.OnceValue(m.readGuides)
	m.activatesVenv = sync.OnceValue(func() bool { return activatesVenv().MatchString(m.guides()) })
	m.supplies = lazy.Map(m.asksFor)
	t.promised = m.promisesMac()
	m.readDocuments()
	for _, script := range t.Scripts {
		if script.Source != nil && t.Reaches(script.Name) && !skill.IsMaterial(script.Name) {
			m.readScript(script)
		}
	}
}

// promisesMac is false for a skill that only rules another system out.
func (m *macReader) promisesMac() bool {
	if m.needs.Systems.AnyOf == nil {
		return false
	}
	text, _ := m.Read(m.needs.Systems.File)
	return namesMac().MatchString(text)
}

func (m *macReader) readGuides() string {
	var all strings.Builder
	for _, name := range append(m.Guides(), skill.Readme) {
		text, _ := m.Read(name)
		all.WriteString(text + "\n")
	}
	return all.String()
}

func (m *macReader) asksFor(name string) bool {
	isNeed := func(c stated.Choice) bool { return slices.Contains(c.AnyOf, name) }
	switch name {
	case "":
		return false
	case "bash":
		return needsBash().MatchString(m.guides())
	case "coreutils", "findutils", "gnu-sed":
		return strings.Contains(m.guides(), name)
	case "grep": // which names the Mac's own too
	default:
		if slices.ContainsFunc(m.needs.Programs, isNeed) {
			return true
		}
	}
	brews := regexp.MustCompile(`\b(?:brew|port) install (?:[\w@-]+ )*` + regexp.QuoteMeta(name) + `\b`)
	return brews.MatchString(m.guides())
}

func (m *macReader) readScript(script *lang.Script) {
	text, _ := m.Read(script.Name)
	lines := m.linesOf(text)
	at := func(line int) site {
		return site{
			Place:    lineIn(script.Name, line),
			code:     text,
			line:     passage{lines: lines, index: line - 1}.line(),
			script:   script,
			looksFor: func(program string) bool { return m.programs.Use(script.Name, program).LookedFor },
		}
	}
	if leavesOnMac().MatchString(text) {
		return
	}
	for _, call := range script.Source.Programs.Calls {
		m.checkCall(call, at(call.Line))
	}
	shebang := shell.Shebang(m.Shebang(script.Name))
	if script.Direct && len(shebang) > 0 {
		m.checkInterpreter(shebang, at(1))
	}
	isZsh := path.Ext(script.Name) == ".zsh" || strings.Contains(m.Shebang(script.Name), "zsh")
	if script.IsShell() && !isZsh {
		for _, use := range macos.NewerBash(text, false) {
			m.checkFault(use.Fault, at(use.Line))
		}
	}
}

// leavesOnMac matches a script that can only be meant for Linux, since it administers that or insists on it.
var leavesOnMac = lazy.Regexp(`(?m)^\s*(?:sudo )?(?:systemctl|useradd|modprobe) |` +
	`(?:uname|OSTYPE)[^\n]*!= *["']?[Ll]inux[^\n]*(?:\n[^\n]*){0,2}\bexit\b`)

func (m *macReader) checkInterpreter(shebang []string, at site) {
	if words := shell.Unwrap(shebang); len(words) > 0 {
		m.checkPython(runs.Call{Args: words}, at)
	}
	if shebang[0] == "/usr/bin/bash" {
		m.breaks(at.Place, breakage{
			name:    "/usr/bin/bash",
			problem: "there is no /usr/bin/bash",
			fix:     "Begin the script with `#!/usr/bin/env bash`.",
		})
	}
}

func (m *macReader) checkCall(call runs.Call, at site) {
	// A command that is asked a question has no fallback: its refusal passes for the answer "no".
	isQuestion := testsStatus().MatchString(at.line) && !strings.Contains(at.line, "2>") &&
		!strings.Contains(at.line, "&>") && !strings.Contains(at.line, "||")
	if call.Alternative || call.Optional && !isQuestion {
		return
	}
	m.checkPython(call, at)
	for _, fault := range macos.Refuses(call.Args) {
		m.checkFault(fault, at)
	}
}

func (m *macReader) checkFault(fault macos.Fault, at site) {
	hasTwin := slices.ContainsFunc(fault.Twins, func(twin string) bool { return strings.Contains(at.code, twin) })
	if hasTwin || m.supplies(fault.Package) || fault.Program != "" && m.isProvidedFor(fault, at) {
		return
	}
	m.breaks(at.Place, breakage{name: fault.Name, problem: fault.Problem, fix: fault.Fix})
}

// isProvidedFor reports whether the skill asks for GNU's version of a program, or finds out which it has.
func (m *macReader) isProvidedFor(fault macos.Fault, at site) bool {
	if macos.IsInstaller(fault.Program) {
		return at.looksFor(fault.Program) || namesMac().MatchString(m.guides()+at.code)
	}
	if fault.Absent {
		return at.looksFor(fault.Program) || m.supplies(fault.Program)
	}
	return strings.Contains(at.code, fault.Program+" --version") || at.looksFor("g"+fault.Program) ||
		strings.Contains(m.guides(), "GNU "+fault.Program) || strings.Contains(m.guides(), "GNU `"+fault.Program)
}
