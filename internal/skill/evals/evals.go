// Package evals reads a skill's evals/evals.json, the format of the Agent Skills guide to evaluation.
package evals

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
)

// File is an evals.json.
type File struct {
	SkillName string `json:"skill_name,omitempty"`
	Evals     []Eval `json:"evals"`
	// SkillDir is the folder around evals/, or the file's own if that has the SKILL.md.
	SkillDir string `json:"-"`
	path     string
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
	var number json.Number
	if data[0] != '"' && json.Unmarshal(data, &number) == nil {
		*l = Label(number)
	} else if json.Unmarshal(data, (*string)(l)) != nil {
		return errors.New("must be a number or text")
	}
	return nil
}

// Assertion is a statement about a good answer. One that is written as an object
// is its text, or failing that its JSON.
type Assertion string

// UnmarshalJSON implements json.Unmarshaler.
func (a *Assertion) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(a)) != nil {
		var object struct{ Text, Description string }
		_ = json.Unmarshal(data, &object) // anything else leaves them blank
		*a = Assertion(cmp.Or(object.Text, object.Description, string(data)))
	}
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
	e := &File{}
	problems, warnings := contract.Decode(text, e)
	for _, warning := range warnings[:min(len(warnings), 5)] {
		zerolog.Ctx(ctx).Warn().Msgf("%s: %s", path, warning)
	}
	seen := map[Label]bool{}
	given := map[Label]bool{}
	for _, eval := range e.Evals {
		given[eval.ID] = true
	}
	for i := range e.Evals {
		eval := &e.Evals[i]
		if eval.ID == "" {
			eval.ID = Label(fmt.Sprint(i + 1))
			if given[eval.ID] {
				eval.ID = "entry-" + eval.ID
			}
		}
		if seen[eval.ID] {
			problems = append(problems, fmt.Sprintf("evals[%d].id %q is taken by an earlier entry", i, eval.ID))
		}
		seen[eval.ID] = true
	}
	if len(e.Evals) == 0 && len(problems) == 0 {
		problems = append(problems, "evals is empty")
	}
	if len(problems) > 0 {
		const example = `{"evals": [{"id": 1, "prompt": "what a user would ask for"}]}`
		return nil, contract.Errorf(contract.CodeCase, "%s: %s. The file looks like %s",
			path, strings.Join(problems, "; "), example)
	}
	var err error
	if e.path, err = filepath.Abs(disk.ExpandHome(path)); err != nil {
		return nil, err
	}
	e.SkillDir = filepath.Dir(e.path)
	if !disk.Exists(filepath.Join(e.SkillDir, "SKILL.md")) {
		e.SkillDir = filepath.Dir(e.SkillDir)
	}
	return e, nil
}

// Locate returns the path of one of an entry's files, which is relative to the skill or to evals.json.
func (e *File) Locate(file string) string {
	if filepath.IsAbs(file) || strings.TrimSpace(file) == "" {
		return file
	}
	inSkill := filepath.Join(e.SkillDir, file)
	if beside := filepath.Join(filepath.Dir(e.path), file); !disk.Exists(inSkill) && disk.Exists(beside) {
		return beside
	}
	return inSkill
}
