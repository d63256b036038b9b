// Package casefile reads a case file and resolves what it names.
package casefile

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/evals"
	"skill-publish-verify/internal/skill/source"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

// Example is a case, for messages.
const Example = `{"skill_path": "path/to/skill", "demand": "what a user would ask for"}`

// Case is a valid case. Its paths are absolute, so it means the same from any directory.
type Case struct {
	// Path ends in #ID for an entry of an evals.json. It is blank for a case that has no file.
	Path     string   `json:"path"`
	SkillDir string   `json:"skill_dir"`
	Demand   string   `json:"demand"`
	Inputs   []Input  `json:"inputs,omitempty"`
	Env      []string `json:"env,omitempty"`
	Ignore   []string `json:"ignore,omitempty"`
	// Source names the archive or the git URL that SkillDir was made from, if any. It has no credentials.
	Source string `json:"source,omitempty"`
}

// Input is a file or directory that the user brings.
type Input struct {
	Source string `json:"source"`
	// Name is its path below the job's inputs directory.
	Name string `json:"name"`
}

// Reserved reports whether the job sets a variable itself, so that a case cannot pass the user's value through.
func Reserved(name string) bool {
	return slices.Contains([]string{"PATH", "HOME", "TMPDIR", "VIRTUAL_ENV", "PYTHONHOME"}, name)
}

// Load reads the case file at path, which may also be FILE#ID for an entry of
// an evals.json. Its error lists every problem at once.
func Load(ctx context.Context, path string) (Case, error) {
	if err := refuseSkill(path); err != nil {
		return Case{}, err
	}
	file, id := SplitID(path)
	written, id, err := read(ctx, file, id)
	if err != nil {
		return Case{}, err
	}
	file, err = filepath.Abs(disk.ExpandHome(file))
	if err != nil {
		return Case{}, err
	}
	c, problems, err := resolveCase(ctx, written, filepath.Dir(file), path)
	if err == nil && len(problems) > 0 {
		err = contract.Errorf(contract.CodeCase, "%s: %s", path, strings.Join(problems, "; "))
	}
	c.Path = file
	if id != "" {
		c.Path += "#" + id
	}
	return c, err
}

// resolveCase finds what a case names, from dir. Warnings call the case name.
func resolveCase(ctx context.Context, written contract.Case, dir, name string) (c Case, problems []string, err error) {
	c = Case{Demand: written.Demand, Env: written.Env, Ignore: written.Ignore}
	err = c.findSkill(ctx, dir, written.SkillPath)
	if _, coded := errors.AsType[*contract.Error](err); coded || ctx.Err() != nil {
		return c, nil, source.NamedError(ctx, err)
	}
	if err != nil {
		problems = append(problems, source.Named(ctx, err.Error()))
	}
	if isBlank(c.Demand) {
		problems = append(problems, "demand is blank; write what a user would ask of the skill")
	}
	inputs, inputProblems := findInputs(dir, written.Files)
	c.Inputs = inputs
	return c, slices.Concat(problems, inputProblems, checkEnv(ctx, name, c.Env)), nil
}

// refuseSkill says how to go on if a skill was given in the place of a case.
func refuseSkill(given string) error {
	path := disk.ExpandHome(given)
	isMain := filepath.Base(path) == skill.FileName && disk.IsFile(path)
	if !source.Is(given) && !isMain && !skill.IsDir(path) {
		return nil
	}
	if source.IsURL(given) { // which may have credentials
		given = "URL"
	}
	return contract.Errorf(contract.CodeCase, "a skill was given, and no case. Say what a user would ask of it: "+
		`%[1]s %[2]s --demand "TEXT". To check it with no agent: %[1]s lint %[2]s, or %[1]s smoke %[2]s`,
		contract.Tool, shell.Join([]string{given}))
}

// IsOtherJSON reports whether a file is plainly no case, as a package.json is not. A faulty case is still a case.
func IsOtherJSON(path string) bool {
	text, err := contract.ReadText(disk.ExpandHome(path), contract.MaxCaseBytes)
	if coded, ok := errors.AsType[*contract.Error](err); ok && coded.Code == contract.CodeLimit {
		return true
	}
	if !json.Valid([]byte(text)) || evals.Recognize(path, text) {
		return false
	}
	var written contract.Case
	contract.Decode(text, &written)
	return written.SkillPath == "" && written.Demand == ""
}

// read decodes a case file, or one entry of an evals.json, whose ID it then returns.
func read(ctx context.Context, path, id string) (contract.Case, string, error) {
	text, err := contract.ReadText(disk.ExpandHome(path), contract.MaxCaseBytes)
	if err != nil {
		return contract.Case{}, "", explainUnreadable(path, err)
	}
	if id != "" || evals.Recognize(path, text) {
		return decodeEval(ctx, path, text, id)
	}
	written, err := decode(ctx, path, text)
	return written, "", err
}

func decode(ctx context.Context, path, text string) (contract.Case, error) {
	var written contract.Case
	problems, warnings := contract.Decode(text, &written)
	for _, warning := range warnings {
		zerolog.Ctx(ctx).Warn().Msgf("%s: %s", path, warning)
	}
	if len(problems) > 0 {
		return contract.Case{}, contract.Errorf(contract.CodeCase,
			"%s: %s. A case looks like %s", path, strings.Join(problems, "; "), Example)
	}
	return written, nil
}

func explainUnreadable(path string, err error) error {
	if coded, ok := errors.AsType[*contract.Error](err); ok {
		return coded
	}
	if errors.Is(err, fs.ErrNotExist) {
		return contract.Errorf(contract.CodeCase,
			"%s is neither a case file nor a command; see --help. A case is a JSON file like %s", path, Example)
	}
	return contract.Errorf(contract.CodeCase, "%w. A case is a JSON file like %s", err, Example)
}

var variableName = lazy.Regexp(`^[A-Za-z_]\w*$`)

// checkEnv returns the problems with a case's variables, and warns of those that are not set.
func checkEnv(ctx context.Context, path string, names []string) (problems []string) {
	for i, name := range names {
		_, isSet := os.LookupEnv(name)
		switch {
		case !variableName().MatchString(name):
			// The message does not quote the entry, as it may be NAME=secret.
			problems = append(problems, fmt.Sprintf(
				"env[%d] is not the name of a variable; list names only, and set the values in your shell", i))
		case Reserved(name):
			problems = append(problems, fmt.Sprintf("env: the job has its own %s; remove it from the list", name))
		case !isSet:
			zerolog.Ctx(ctx).Warn().Msgf("%s: env names %s, which is not set here", path, name)
		}
	}
	return problems
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
