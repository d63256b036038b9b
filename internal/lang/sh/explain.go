package sh

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/shell"
)

var (
	// complaint is "FILE: line 3: TEXT" from bash, "FILE: 3: TEXT" from dash and "FILE:3: TEXT" from zsh.
	// For inline code, FILE is the shell's name, and the line may be left out.
	complaint    = lazy.Regexp(`^([^:]+):(?: (?:-c|eval):)?(?:(?: line | )?(\d+):)? (?:exec: )?(.+)$`)
	stopsOnError = lazy.Regexp(`(?m)^(?:\s*set|#!\S+) (?:.* )?(?:-[a-z]*e|-o errexit)`)
	// unlaunched is from a program that was to start another.
	unlaunched = lazy.Regexp(`^(?:\S*/)?(?:env|bwrap|timeout|nohup): (?:execvp |failed to run command )?` +
		`['‘]?(.+?)['’]?: (No such file or directory|Permission denied)$`)
)

var cannotRun = []lang.PrintedReason{
	{Reason: lang.BadSyntax, Pattern: lazy.Regexp(`^(?:\$'.*\\r'|.*\r): (?:command )?not found$`)},
	{Reason: lang.NotRunnable, Pattern: lazy.Regexp(
		`^(.+?): (?:Permission denied$|cannot execute|Exec format error|(?:.+: )?bad interpreter)|` +
			`^permission denied: (.+)`)},
	{Reason: lang.NoProgram, Pattern: lazy.Regexp(`^(.+): (?:command )?not found$|^command not found: (.+)`)},
	{Reason: lang.NoFile, Pattern: lazy.Regexp(`^(.+): No such file or directory$|^no such file or directory: (.+)`)},
}

var cannotOpen = []lang.PrintedReason{
	{Reason: lang.NoFile, Pattern: lazy.Regexp(`^(?:\.: |source: |cd: )?(?:cannot (?:open|create) )?(.+): ` +
		`(?:No such file(?: or directory)?|Directory nonexistent)$|` +
		`^\.: (.+): not found$|^no such file or directory: (.+)`)},
}

// cannotExpand ends with the errors that have no reason of their own.
var cannotExpand = []lang.PrintedReason{
	{Reason: lang.NoVariable, Pattern: lazy.Regexp(`^([A-Za-z_]\w*): (?:unbound variable|parameter not set)$`)},
	{Reason: lang.BadSyntax, Pattern: lazy.Regexp(
		`^(?:[Ss]yntax error(?::| near)|unexpected EOF|parse error|unmatched )|[Bb]ad substitution$|` +
			`^set: (?:Illegal option|.*\r: invalid option)`)},
	{Reason: unclassified, Pattern: lazy.Regexp(
		`: (?:unbound variable|parameter not set)$|\(error token is |` +
			`^arithmetic expression: |^bad math expression|^division by zero`)},
}

const unclassified lang.CrashReason = "unclassified"

// explain reads what a shell said of the failed process's own script. Only an error that leads to
// the process's status counts, since a script may carry on after one and then exit by its own choice.
func explain(f lang.Failed) (crashes []lang.Crash) {
	for line := range strings.Lines(f.Output) {
		line = strings.TrimSuffix(line, "\n")
		if crash, ok := launchError(line, f); ok {
			crashes = append(crashes, crash)
		} else if crash, ok := shellError(line, f); ok {
			crashes = append(crashes, crash)
		}
	}
	if crash, ok := absentFile(f); ok {
		crashes = append(crashes, crash)
	}
	return crashes
}

// absentFile reads that a script ended at a file that it could not source, enter or redirect.
// Nothing may follow the complaint, and the script must be one that stops at such a line.
func absentFile(f lang.Failed) (lang.Crash, bool) {
	crash, isOwn := ownComplaint(excerpt.LastLines(f.Output, 1), f)
	if !isOwn || f.ExitCode > 2 {
		return crash, false
	}
	crash.Reason, crash.Subject = lang.ReasonIn(crash.Message, cannotOpen)
	lines := strings.Split(strings.TrimSpace(f.Source), "\n")
	at := crash.Frames[0].Line
	stopsThere := at >= len(lines) || at > 0 && strings.Contains(lines[at-1], "exit")
	// In dash, "." ends a script by itself.
	isFatal := strings.HasPrefix(crash.Message, ".: ")
	return crash, crash.Reason != "" && (stopsThere || isFatal || stopsOnError().MatchString(f.Source))
}

// ownComplaint returns a line from the process's own shell as a crash with no reason yet.
func ownComplaint(line string, f lang.Failed) (lang.Crash, bool) {
	m := complaint().FindStringSubmatch(line)
	if m == nil {
		return lang.Crash{}, false
	}
	file, isOwn := fileOf(m[1], f)
	if !isOwn {
		return lang.Crash{}, false
	}
	crash := lang.Crash{Message: m[3], Frames: []lang.Frame{{File: file}}}
	crash.Frames[0].Line, _ = strconv.Atoi(m[2])
	return crash, true
}

func shellError(line string, f lang.Failed) (lang.Crash, bool) {
	crash, isOwn := ownComplaint(line, f)
	if !isOwn {
		return crash, false
	}
	if f.ExitCode == proc.ExitCannotRun || f.ExitCode == proc.ExitNotFound {
		crash.Reason, crash.Subject = lang.ReasonIn(crash.Message, cannotRun)
	}
	// bash gives 127 for an unbound variable in inline code.
	if crash.Reason == "" && (f.ExitCode <= 2 || f.Script == "" && f.ExitCode == proc.ExitNotFound) {
		crash.Reason, crash.Subject = lang.ReasonIn(crash.Message, cannotExpand)
	}
	switch crash.Reason {
	case "":
		return crash, false
	case unclassified:
		crash.Reason = ""
	case lang.BadSyntax:
		crash.Subject = crash.Frames[0].File
	case lang.NoProgram:
		if strings.Contains(crash.Subject, "/") { // dash says "not found" of a path too
			crash.Reason = lang.NoFile
		}
	}
	return crash, true
}

// fileOf returns the file that a complaint starts with, if the process ran or sourced it.
func fileOf(printed string, f lang.Failed) (string, bool) {
	if shell.IsShell(printed) {
		return "", f.Script == ""
	}
	file := f.Path(printed)
	if file == f.Script || f.Script != "" && path.Base(printed) == path.Base(f.Script) && !path.IsAbs(printed) {
		return f.Script, true
	}
	commands, _ := shell.Parse(f.Source)
	return file, slices.ContainsFunc(commands, func(c shell.Command) bool {
		isSource := c.Args[0] == "source" || c.Args[0] == "."
		return isSource && len(c.Args) > 1 && path.Base(c.Args[1]) == path.Base(printed)
	})
}

// launchError reads why a program could not be started: the process itself, or the one that its #! line names.
func launchError(line string, f lang.Failed) (lang.Crash, bool) {
	m := unlaunched().FindStringSubmatch(line)
	if m == nil || f.ExitCode != proc.ExitCannotRun && f.ExitCode != proc.ExitNotFound {
		return lang.Crash{}, false
	}
	program, hasReturn := strings.CutSuffix(strings.ReplaceAll(m[1], "\r", `\r`), `\r`)
	shebang, _, _ := strings.Cut(f.Source, "\n")
	inShebang := strings.HasPrefix(shebang, "#!") && strings.Contains(shebang, program)
	crash := lang.Crash{Message: line, Reason: lang.NoProgram, Subject: program}
	if inShebang {
		crash.Frames = []lang.Frame{{File: f.Script, Line: 1}}
	}
	switch {
	case inShebang && (hasReturn || strings.Contains(program, " ")):
		crash.Reason = lang.NotRunnable
		crash.Subject = f.Script
	case m[2] == "Permission denied":
		crash.Reason = lang.NotRunnable
	case strings.Contains(program, "/"):
		crash.Reason = lang.NoFile
	}
	speaker, _, _ := strings.Cut(line, ": ")
	return crash, inShebang || path.Base(program) == f.Name || path.Base(speaker) == f.Name
}
