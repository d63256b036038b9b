package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
)

// maxLine bounds the memory that one event can take. A longer one is passed over.
const maxLine = 64 << 20

// maxOutput is how many characters of a command's output are kept.
const maxOutput = 8000

// trace is what a CLI's events have shown so far.
type trace struct {
	Reply
	// finished is set by the event that ends a run. Exit 0 alone does not show that there was one.
	finished   bool
	overBudget bool
	problem    *problem
}

// problem is an error that a CLI reported.
type problem struct {
	// status is the model service's HTTP status, if known.
	status  int
	message string
}

// toolInput has the arguments of interest, under each CLI's names for them.
type toolInput struct {
	Command  string `json:"command"`
	Path     string `json:"path"`
	FilePath string `json:"file_path"`
	File     string `json:"filePath"`
	DirPath  string `json:"dir_path"`
	Skill    string `json:"skill"`
	Name     string `json:"name"`
}

var skillFile = lazy.Regexp(`\.\w+/skills/([^/\s'"]+)/SKILL\.md`)

// call notes a tool call. A model that reads a skill's SKILL.md has loaded it
// as surely as one that calls the tool for that, which not every CLI has.
func (t *trace) call(id, name string, in toolInput, loadsSkill bool) {
	call := ToolCall{id: id, Name: name, Command: in.Command, Path: cmp.Or(in.FilePath, in.File, in.Path, in.DirPath)}
	t.Tools = append(t.Tools, call)
	var skills []string
	if loadsSkill {
		skills = append(skills, cmp.Or(in.Skill, in.Name))
	}
	for _, m := range skillFile().FindAllStringSubmatch(call.Command+" "+call.Path, -1) {
		skills = append(skills, m[1])
	}
	for _, skill := range skills {
		if skill != "" && !slices.Contains(t.Skills, skill) {
			t.Skills = append(t.Skills, skill)
		}
	}
}

// result notes what came of the latest call with an ID, if that ran a command.
func (t *trace) result(id, output string, exitCode *int) {
	for i, call := range slices.Backward(t.Tools) {
		if call.id == id {
			if call.Command != "" {
				t.Tools[i].Output, t.Tools[i].ExitCode = excerpt.Ends(output, maxOutput), exitCode
			}
			return
		}
	}
}

// decodeEvent reads a line into v. A field of an unexpected type is left
// out, as an unknown one is, since the CLIs change their events freely.
func decodeEvent(line []byte, v any) bool {
	err := json.Unmarshal(line, v)
	_, mismatch := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || mismatch
}

// lineWriter calls each for every line that is written to it.
type lineWriter struct {
	each    func(line []byte)
	line    []byte
	tooLong bool
}

func (w *lineWriter) Write(p []byte) (int, error) {
	for part := range bytes.Lines(p) {
		if w.tooLong = w.tooLong || len(w.line)+len(part) > maxLine; !w.tooLong {
			w.line = append(w.line, part...)
		}
		if part[len(part)-1] == '\n' {
			w.flush()
		}
	}
	return len(p), nil
}

func (w *lineWriter) flush() {
	if line := bytes.TrimSpace(w.line); len(line) > 0 && !w.tooLong {
		w.each(line)
	}
	w.line, w.tooLong = w.line[:0], false
}

var (
	statusInText = lazy.Regexp(`(?i)(?:status|error|code)\W{1,4}([45]\d\d)\b`)
	loginWords   = lazy.Regexp(`(?i)not logged in|/login|unauthori[sz]ed|authenticat|auth method|api.?key|credentials`)
	accountWords = lazy.Regexp(`(?i)credit balance|insufficient.quota|billing|model.{0,60}(?:not found|not exist|not supported|not available)|ModelNotFound`)
	busyWords    = lazy.Regexp(`(?i)rate.?limit|too many requests|usage limit|quota|overloaded|high demand|ECONNREFUSED|connection (?:error|refused|failed)|(?:unable to|cannot|could not) connect|fetch failed|error sending request|stream disconnected`)
)

// explain words a run that did not end well, by what the CLI reported or else by its stderr.
func (p *preset) explain(reported *problem, exitCode int, stderr string) error {
	said, status := lastWords(stderr), 0
	if reported != nil {
		said, status = lastWords(reported.message), reported.status
	}
	if m := statusInText().FindStringSubmatch(said); status == 0 && m != nil {
		status, _ = strconv.Atoi(m[1])
	}
	said = strings.TrimSuffix(said, ".")
	switch {
	case status == 402, status == 404, accountWords().MatchString(said):
		return fail(refused, "%s was refused by its model service%s; check --model and your account", p.name, said)
	case status == 408, status == 429, status >= 500, status == 0 && busyWords().MatchString(said):
		return fail(busy, "%s found its model service busy or out of reach%s", p.name, said)
	case status == 401, status == 403, loginWords().MatchString(said):
		return fail(refused, "%s could not authenticate%s; %s", p.name, said, p.login)
	case exitCode == 0:
		return fail(failed, "%s ended without finishing%s", p.name, said)
	}
	return fail(failed, "%s exited with %d%s", p.name, exitCode, said)
}
