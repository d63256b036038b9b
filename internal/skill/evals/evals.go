// Package evals reads a skill's evals/evals.json, the format of the Agent Skills guide to evaluation.
package evals

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
)

const (
	example = `{"evals": [{"id": 1, "prompt": "what a user would ask for"}]}`
	// maxWarnings keeps a field that every entry has from filling the screen.
	maxWarnings = 5
)

// File is an evals.json.
type File struct {
	SkillName string `json:"skill_name,omitempty"`
	Evals     []Eval `json:"evals"`
	// SkillDir is the file's own folder if that has a SKILL.md, and otherwise the folder above.
	SkillDir string `json:"-"`
	// dir is the folder that holds the file.
	dir string
}

// Eval is a prompt with what is expected of its answer.
type Eval struct {
	ID             Label       `json:"id,omitempty"`
	Name           string      `json:"name,omitempty"`
	Prompt         string      `json:"prompt"`
	ExpectedOutput string      `json:"expected_output,omitempty"`
	Files          []string    `json:"files,omitempty"`
	Assertions     []Assertion `json:"assertions,omitempty"`
	Expectations   []Assertion `json:"expectations,omitempty"`
}

// Label is an ID that may be written as a number or as text.
type Label string

// UnmarshalJSON implements json.Unmarshaler.
func (l *Label) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*l = Label(text)
		return nil
	}
	var number json.Number
	if json.Unmarshal(data, &number) != nil {
		return errors.New("must be a number or text")
	}
	*l = Label(number)
	return nil
}

// Assertion is a statement about a good answer. If it is written as an object,
// the statement is its "text" or its "description", or else the JSON itself.
type Assertion string

// UnmarshalJSON implements json.Unmarshaler.
func (a *Assertion) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*a = Assertion(text)
		return nil
	}
	var object struct{ Text, Description string }
	_ = json.Unmarshal(data, &object) // any other value leaves both blank
	*a = Assertion(cmp.Or(object.Text, object.Description, string(data)))
	return nil
}

// Recognize reports whether JSON text is in the format of evals.json.
func Recognize(text string) bool {
	var top struct {
		Evals json.RawMessage `json:"evals"`
	}
	return json.Unmarshal([]byte(text), &top) == nil && top.Evals != nil
}

// Parse reads the text of the evals.json at path. Entries without an ID are numbered from 1.
func Parse(ctx context.Context, path, text string) (*File, error) {
	f := &File{}
	problems, warnings := contract.Decode(text, f)
	for _, warning := range warnings[:min(len(warnings), maxWarnings)] {
		zerolog.Ctx(ctx).Warn().Msgf("%s: %s", path, warning)
	}
	f.assignIDs()
	problems = append(problems, f.duplicateIDs()...)
	if len(f.Evals) == 0 && len(problems) == 0 {
		problems = append(problems, "evals is empty")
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
	if !disk.Exists(filepath.Join(f.dir, "SKILL.md")) {
		f.SkillDir = filepath.Dir(f.dir)
	}
	return f, nil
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
	for i, eval := range f.Evals {
		if seen[eval.ID] {
			problems = append(problems, fmt.Sprintf("evals[%d].id %q is taken by an earlier entry", i, eval.ID))
		}
		seen[eval.ID] = true
	}
	return problems
}

// Locate returns the path of one of an entry's files, which is relative to the skill or else to evals.json.
func (f *File) Locate(name string) string {
	if filepath.IsAbs(name) || strings.TrimSpace(name) == "" {
		return name
	}
	inSkill := filepath.Join(f.SkillDir, name)
	besideEvals := filepath.Join(f.dir, name)
	if !disk.Exists(inSkill) && disk.Exists(besideEvals) {
		return besideEvals
	}
	return inSkill
}
