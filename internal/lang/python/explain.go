package python

import (
	"slices"
	"strconv"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/lazy"
)

var (
	tracebackFrame = lazy.Regexp(`^  File "(.+)", line (\d+)`)
	tracebackEnd   = lazy.Regexp(`^[A-Za-z_][\w.]*(?:: .*)?$`)
	libraryFile    = lazy.Regexp(`/(?:site|dist)-packages/|/lib/python[\d.]+/|^<frozen `)
)

// printedReasons are tried in order on an exception's last line. A group holds the subject.
var printedReasons = []lang.PrintedReason{
	{Reason: lang.NoModule, Pattern: lazy.Regexp(`^ModuleNotFoundError: No module named '([^']+)'`)},
	{Reason: lang.NoFile, Pattern: lazy.Regexp(`^\w+: \[Errno (?:2|20|21)\] [^:]+: '([^']+)'`)},
	{Reason: lang.Exists, Pattern: lazy.Regexp(`^FileExistsError: [^:]+: '([^']+)'`)},
	{Reason: lang.WriteRefused, Pattern: lazy.Regexp(`^\w+: \[Errno (?:13|30)\] [^:]+: '([^']+)'`)},
	{Reason: lang.NoName, Pattern: lazy.Regexp(
		`^(?:NameError: name|ImportError: cannot import name|AttributeError: module \S+ has no attribute) '(\w+)'`)},
	{Reason: lang.NoInput, Pattern: lazy.Regexp(`^EOFError: EOF when reading a line`)},
	{Reason: lang.ChildFailed, Pattern: lazy.Regexp(`^subprocess\.CalledProcessError: Command '(?:\[')?([^' ]+)`)},
	{Reason: lang.Interrupted, Pattern: lazy.Regexp(`^(?:BrokenPipeError|KeyboardInterrupt)`)},
	{Reason: lang.BadSyntax, Pattern: lazy.Regexp(`^(?:Syntax|Indentation|Tab)Error`)},
}

// explain reads the tracebacks that start in a process's script. Python exits with 1 after printing one.
func explain(f lang.Failed) (crashes []lang.Crash) {
	if f.ExitCode != 1 {
		return nil
	}
	var frames []lang.Frame
	innermost := ""
	for line := range strings.Lines(f.Output) {
		line = strings.TrimRight(line, "\r\n")
		if m := tracebackFrame().FindStringSubmatch(line); m != nil {
			frame := printedFrame(m[1], m[2], f)
			frame.TopLevel = strings.HasSuffix(line, ", in <module>")
			frames = append(frames, frame)
			innermost = line
			continue
		}
		if len(frames) == 0 || strings.HasPrefix(line, " ") {
			continue
		}
		first := slices.IndexFunc(frames, func(frame lang.Frame) bool { return !frame.Library })
		if tracebackEnd().MatchString(line) && first >= 0 && frames[first].File == f.Script {
			crashes = append(crashes, printedCrash(line, frames, innermost))
		}
		frames = nil
	}
	return crashes
}

func printedFrame(file, line string, f lang.Failed) lang.Frame {
	frame := lang.Frame{Library: libraryFile().MatchString(file)}
	frame.Line, _ = strconv.Atoi(line)
	if !strings.HasPrefix(file, "<") {
		frame.File = f.Path(file)
	}
	return frame
}

// printedCrash takes the line of the innermost frame, whose function tells some errors of one type apart.
func printedCrash(message string, frames []lang.Frame, innermost string) lang.Crash {
	crash := lang.Crash{Message: message, Frames: frames}
	crash.Reason, crash.Subject = lang.ReasonIn(message, printedReasons)
	startsProgram := strings.HasSuffix(innermost, "in _execute_child")
	readsVariable := strings.Contains(innermost, `<frozen os>"`) || strings.Contains(innermost, `/os.py"`)
	key, isKeyError := strings.CutPrefix(message, "KeyError: ")
	switch {
	case crash.Reason == lang.BadSyntax:
		crash.Subject = frames[len(frames)-1].File
	case crash.Reason == lang.NoFile && startsProgram:
		crash.Reason = lang.NoProgram
	case crash.Reason == lang.WriteRefused && startsProgram:
		crash.Reason = lang.NotRunnable
	case isKeyError && readsVariable:
		crash.Reason = lang.NoVariable
		crash.Subject = strings.Trim(key, "'")
	}
	return crash
}
