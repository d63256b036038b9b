package node

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/lazy"
)

var (
	// dyingWords is all that Node prints of an uncaught error: where it was thrown, the error, and Node's version.
	// Its groups are the file and the line, the message, and the rest.
	dyingWords = lazy.Regexp(`(?m)^(\S.*):(\d+)\n.*\n[ \t]*\^*\n+((?:\w*Error|Uncaught)\b.*)\n((?s:.*?))^Node\.js v\d`)
	stackFrame = lazy.Regexp(`(?m)^ +at (?:async )?(?:[^(\n]*\()?((?:/|file:|node:|\[).*?):(\d+):\d+\)?(?: \{)?$`)
	// bunsDyingWords is the end of what Bun, which has no hook, prints of an uncaught error of the engine's. One that
	// a script has caught lacks the version, and one about a file or the network has its code before the frames.
	bunsDyingWords = lazy.Regexp(`(?m)^((?:Reference|Type|Range|Syntax)Error: .*)\n((?: +at .*\n)+)\n+Bun v\d`)
	importer       = lazy.Regexp(`imported from (/.+)$`)
)

var printedReasons = []lang.PrintedReason{
	{Reason: lang.NoModule, Pattern: lazy.Regexp(`: Cannot find (?:module|package) '([^']+)'`)},
	{Reason: lang.NoProgram, Pattern: lazy.Regexp(`^Error: spawn(?:Sync)? (.+) ENOENT`)},
	{Reason: lang.NoFile, Pattern: lazy.Regexp(`^Error: ENOENT: [^']+'([^']+)'`)},
	{Reason: lang.NoName, Pattern: lazy.Regexp(`^ReferenceError: (\S+) is not defined|an export named '(.+)'`)},
	{Reason: lang.ChildFailed, Pattern: lazy.Regexp(`^Error: Command failed: (\S+)`)},
	{Reason: lang.Interrupted, Pattern: lazy.Regexp(`^Error: write EPIPE`)},
}

// explain reads the uncaught errors that came from a process's script, or from a file in or below its folder.
func explain(f lang.Failed) (crashes []lang.Crash) {
	if f.ExitCode != 1 {
		return nil
	}
	folder := f.Script[:strings.LastIndex(f.Script, "/")+1]
	isOwn := func(frame lang.Frame) bool { return !frame.Library && strings.HasPrefix(frame.File, folder) }
	for _, m := range dyingWords().FindAllStringSubmatch(f.Output, -1) {
		crash := printedCrash(m[3], m[4], f)
		thrown := printedFrame(m[1], m[2], f)
		if by := importer().FindStringSubmatch(crash.Message); by != nil {
			thrown = printedFrame(by[1], "", f)
		}
		if !thrown.Library && !slices.Contains(crash.Frames, thrown) {
			crash.Frames = append(crash.Frames, thrown)
			if strings.HasPrefix(crash.Message, "SyntaxError") && thrown.File != "" && crash.Reason == "" {
				crash.Reason = lang.BadSyntax
				crash.Subject = thrown.File
			}
		}
		crashes = append(crashes, crash)
	}
	for _, m := range bunsDyingWords().FindAllStringSubmatch(f.Output, -1) {
		crashes = append(crashes, printedCrash(m[1], m[2], f))
	}
	return slices.DeleteFunc(crashes, func(crash lang.Crash) bool { return !slices.ContainsFunc(crash.Frames, isOwn) })
}

func printedCrash(message, stack string, f lang.Failed) lang.Crash {
	crash := lang.Crash{Message: message}
	crash.Reason, crash.Subject = lang.ReasonIn(message, printedReasons)
	for _, at := range slices.Backward(stackFrame().FindAllStringSubmatch(stack, -1)) {
		crash.Frames = append(crash.Frames, printedFrame(at[1], at[2], f))
	}
	return crash
}

func printedFrame(file, line string, f lang.Failed) lang.Frame {
	if address, err := url.Parse(file); err == nil && address.Scheme == "file" {
		file = address.Path
	}
	// JSON.parse throws from a script of its own.
	frame := lang.Frame{Library: !strings.ContainsAny(file[:1], "/[") || strings.Contains(file, "/"+modulesDir+"/")}
	frame.Line, _ = strconv.Atoi(line)
	if strings.HasPrefix(file, "/") && !strings.Contains(file, "/[") {
		frame.File = f.Path(file)
	}
	return frame
}
