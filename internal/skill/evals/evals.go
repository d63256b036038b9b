// Package evals reads a skill's evals/evals.json: the format of the Agent Skills guide to evaluation,
// and the dialects of it that other tools use.
package evals

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
)

// FileName is what the file is usually called.
const FileName = "evals.json"

const (
	example = `{"evals": [{"id": 1, "prompt": "what a user would ask for"}]}`
	// maxShown keeps a mistake that every entry has from filling the screen.
	maxShown = 5
)

// File is an evals.json.
type File struct {
	SkillName string
	Evals     []Eval
	// SkillDir is the file's own folder if that has a SKILL.md, and otherwise the folder above.
	SkillDir string
	// dir is the folder that holds the file.
	dir string
}

// Eval is a prompt with what is expected of its answer.
type Eval struct {
	ID Label
	// Where is its place in the file, such as "evals[2].", to go before a field's name in a message.
	Where          string
	Name           string
	Prompt         string
	ExpectedOutput string
	Files          []string
	// Workspace is a directory whose content the agent starts with.
	Workspace string
	// Assertions are statements about a good result. AboutActions is set if they speak of what the agent does.
	Assertions   []string
	AboutActions bool
	// Negative is set if the prompt is not one for this skill.
	Negative bool
	// ShouldTrigger, if set, says whether the agent is to load the skill of its own accord.
	ShouldTrigger *bool

	expectedSkill string
}

// Graded reports whether the entry says anything about the result.
func (e Eval) Graded() bool { return len(e.Assertions) > 0 || e.ExpectedOutput != "" }

// Parse reads the text of the evals.json at path. Entries without an ID are numbered from 1.
func Parse(ctx context.Context, path, text string) (*File, error) {
	f := &File{}
	problems, warnings := f.decode(text)
	for _, warning := range warnings[:min(len(warnings), maxShown)] {
		zerolog.Ctx(ctx).Warn().Msgf("%s: %s", path, warning)
	}
	if more := len(problems) - maxShown; more > 0 {
		problems = append(problems[:maxShown], fmt.Sprintf("and %d more", more))
	}
	if len(problems) > 0 {
		return nil, contract.Errorf(contract.CodeCase, "%s: %s. The file looks like %s",
			path, strings.Join(problems, "; "), example)
	}
	absolute, err := filepath.Abs(disk.ExpandHome(path))
	if err != nil {
		return nil, err
	}
	f.dir = filepath.Dir(absolute)
	f.SkillDir = f.dir
	if !isSkill(f.dir) {
		f.SkillDir = filepath.Dir(f.dir)
	}
	f.applyExpectedSkills()
	return f, nil
}

// decode fills in the skill's name and the entries. A warning that many entries earn is given once.
func (f *File) decode(text string) (problems, warnings []string) {
	if problems, _ := contract.Decode(text, new(json.RawMessage)); len(problems) > 0 {
		return problems, nil
	}
	l := layoutOf(text)
	if len(l.entries) == 0 {
		if l.key != "" {
			return []string{l.key + " is empty"}, nil
		}
		if l.entries != nil {
			return []string{"the list of evals is empty"}, nil
		}
		return []string{"it has no list of entries, either at its top or under " + strings.Join(listKeys, ", ")}, nil
	}
	f.SkillName = l.top.text("skill_name", "skill")
	warned := map[string]bool{}
	for i, data := range l.entries {
		where := fmt.Sprintf("%s[%d]", l.key, i)
		if objectOf(data) == nil {
			problems = append(problems, where+" must be an object")
			continue
		}
		eval, entryProblems, entryWarnings := parseEntry(data)
		if !l.single {
			eval.Where = where + "."
		}
		f.Evals = append(f.Evals, eval)
		for _, problem := range entryProblems {
			problems = append(problems, eval.Where+problem)
		}
		for _, warning := range entryWarnings {
			if !warned[warning] {
				warned[warning] = true
				warnings = append(warnings, warning)
			}
		}
	}
	f.assignIDs()
	return append(problems, f.duplicateIDs()...), warnings
}

// applyExpectedSkills makes an entry negative if it expects another skill. If no entry expects this one by name,
// the skill was probably renamed, and the names mean nothing.
func (f *File) applyExpectedSkills() {
	names := []string{f.SkillName, filepath.Base(f.SkillDir), skill.NameOf(f.SkillDir)}
	expectsThis := func(e Eval) bool { return e.expectedSkill != "" && slices.Contains(names, e.expectedSkill) }
	namesHold := slices.ContainsFunc(f.Evals, expectsThis)
	for i := range f.Evals {
		e := &f.Evals[i]
		if e.ShouldTrigger != nil {
			continue
		}
		if namesHold && e.expectedSkill != "" && !expectsThis(*e) {
			e.Negative = true
		}
		// A graded entry may have the agent look into the skill and then turn it down, so loading is no fault there.
		if !e.Graded() && (e.Negative || e.expectedSkill != "") {
			e.ShouldTrigger = new(!e.Negative)
		}
	}
}

// assignIDs gives each entry without an ID its position, or "entry-N" if the author gave that number to another.
func (f *File) assignIDs() {
	given := map[Label]bool{}
	for _, eval := range f.Evals {
		given[eval.ID] = true
	}
	for i, eval := range f.Evals {
		if eval.ID != "" {
			continue
		}
		id := Label(strconv.Itoa(i + 1))
		if given[id] {
			id = "entry-" + id
		}
		f.Evals[i].ID = id
	}
}

func (f *File) duplicateIDs() (problems []string) {
	seen := map[Label]bool{}
	for _, eval := range f.Evals {
		if seen[eval.ID] {
			problems = append(problems, fmt.Sprintf("%sid %q is taken by an earlier entry", eval.Where, eval.ID))
		}
		seen[eval.ID] = true
	}
	return problems
}

// Locate returns the path of one of an entry's files, which is relative to the skill or else to evals.json.
func (f *File) Locate(name string) string {
	if filepath.IsAbs(name) || isBlank(name) {
		return name
	}
	inSkill := filepath.Join(f.SkillDir, name)
	besideEvals := filepath.Join(f.dir, name)
	if !disk.Exists(inSkill) && disk.Exists(besideEvals) {
		return besideEvals
	}
	return inSkill
}
