package smoke

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/shell"
)

// pipe leads from the last step that was planned to the command that the document gives its output to, if any.
type pipe struct {
	drain *shell.Example
	step  int
}

// withPipe gives a command the output of the step before it. Each is a step of its own, so that each is judged.
func (w *writer) withPipe(command string) string {
	feed := &w.steps[w.pipe.step]
	feed.Saves = cmp.Or(feed.Saves, fmt.Sprint("tmp/piped-", w.pipe.step))
	return w.fedBy(feed, command)
}

func (w *writer) fedBy(feed *Step, command string) string {
	w.piped = feed.Saves
	w.starved = feed.Starved || len(feed.Filled) > 0
	return command + " < " + shell.Quote(filepath.Join(w.env.Dir, w.piped))
}

// withInput gives a command the input that the line has for it, if that is text or a file of the skill's.
func (w *writer) withInput(command string) string {
	e := w.line.Example
	input := e.Input
	if input == nil && e.Feed != nil {
		feed := e.Feed
		if feed.Drain == w.pipe.drain {
			return w.withPipe(command)
		}
		switch program := strings.Join(feed.Args[:min(1, len(feed.Args))], ""); {
		case program == "echo", program == "printf" && len(feed.Args) > 1 && !strings.HasPrefix(feed.Args[1], "-"):
			before := len(w.filled)
			words := append([]string{program}, w.words(feed.Spelt[1:])...)
			w.starved = len(w.filled) > before
			return strings.Join(words, " ") + " | " + command
		case program == "cat" && len(feed.Args) == 1:
			input = feed.Input
		case program == "cat" && len(feed.Args) == 2:
			input = &shell.Redirect{Operator: "<", Spelt: feed.Spelt[1]}
		}
	}
	if input == nil {
		w.starved = e.Feed != nil
		return command
	}
	switch input.Operator {
	case "<<":
		w.starved = hasBlanks().MatchString(input.Spelt)
		return command + " <<< " + shell.Quote(strings.TrimSuffix(input.Spelt, "\n"))
	case "<<<":
		before := len(w.filled)
		word := w.word(input.Spelt)
		w.starved = len(w.filled) > before
		return command + " <<< " + word
	}
	if file := w.skill.Resolve(w.line, shell.Unquote(input.Spelt)).Name; w.skill.HasFile(file) {
		return command + " < " + shell.Quote(w.path(file))
	}
	file := w.fileInJob(input.Spelt)
	if at := slices.IndexFunc(w.steps, func(step Step) bool { return step.Saves == file }); file != "" && at >= 0 {
		return w.fedBy(&w.steps[at], command)
	}
	w.starved = true
	return command
}

// output returns the file in the job that the line sends its output to, or "".
func (w *writer) output() string {
	out := w.line.Example.Output
	if out == nil || len(w.filled) > 0 || w.starved {
		return ""
	}
	return w.fileInJob(out.Spelt)
}

// fileInJob returns the file that a redirection names, relative to the job, or "" if it is not a plain one there.
func (w *writer) fileInJob(spelt string) string {
	if strings.ContainsAny(spelt, "$~<{`") {
		return ""
	}
	file := shell.Unquote(spelt)
	if name, found := strings.CutPrefix(file, "/tmp/"); found {
		return w.inJob(filepath.Join(w.env.SlashTmp(), name))
	}
	if path.IsAbs(file) || !filepath.IsLocal(file) || strings.HasPrefix(path.Clean(file), ".") {
		return ""
	}
	return w.inJob(filepath.Join(w.dir, file))
}
