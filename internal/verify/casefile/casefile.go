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
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
)

// Example is a case, for messages.
const Example = `{"skill_path": "path/to/skill", "demand": "what a user would ask for"}`

// Case is a valid case. Its paths are absolute, so it means the same from any directory.
type Case struct {
	// Path ends in #ID for an entry of an evals.json.
	Path     string   `json:"path"`
	SkillDir string   `json:"skill_dir"`
	Demand   string   `json:"demand"`
	Inputs   []Input  `json:"inputs,omitempty"`
	Env      []string `json:"env,omitempty"`
	Ignore   []string `json:"ignore,omitempty"`
}

// Input is a file or directory that the user brings.
type Input struct {
	Source string `json:"source"`
	// Name is its path below the job's inputs directory.
	Name string `json:"name"`
}

// Reserved reports whether a variable makes a job what it is, so that a case cannot pass it through.
func Reserved(name string) bool {
	return slices.Contains([]string{"PATH", "HOME", "TMPDIR", "VIRTUAL_ENV", "PYTHONHOME"}, name)
}

var variableName = lazy.Regexp(`^[A-Za-z_]\w*$`)

// read decodes a case file, or one entry of an evals.json, whose ID it then returns.
func read(ctx context.Context, path, id string) (contract.Case, string, error) {
	var file contract.Case
	text, err := contract.ReadText(disk.ExpandHome(path), contract.MaxCaseBytes)
	if err != nil {
		return file, "", unreadable(path, err)
	}
	if id != "" || evals.Recognize(text) || filepath.Base(path) == "evals.json" && !json.Valid([]byte(text)) {
		entries, err := evals.Parse(ctx, path, text)
		if err != nil {
			return file, "", err
		}
		return asCase(entries, path, id)
	}
	problems, warnings := contract.Decode(text, &file)
	for _, warning := range warnings {
		zerolog.Ctx(ctx).Warn().Msgf("%s: %s", path, warning)
	}
	if len(problems) > 0 {
		return file, "", contract.Errorf(contract.CodeCase, "%s: %s. A case looks like %s", path, strings.Join(problems, "; "), Example)
	}
	return file, "", nil
}

// Load reads the case file at path, which may also be FILE#ID for an entry of
// an evals.json. Its error lists every problem at once.
func Load(ctx context.Context, path string) (Case, error) {
	name, id := SplitID(path)
	file, id, err := read(ctx, name, id)
	if err != nil {
		return Case{}, err
	}
	var problems []string
	c := Case{Demand: file.Demand, Env: file.Env, Ignore: file.Ignore}
	if c.Path, err = filepath.Abs(disk.ExpandHome(name)); err != nil {
		return c, err
	}
	if c.SkillDir, err = findSkill(filepath.Dir(c.Path), file.SkillPath); err != nil {
		if known, ok := errors.AsType[*contract.Error](err); ok {
			return c, known
		}
		problems = append(problems, err.Error())
	}
	if strings.TrimSpace(c.Demand) == "" {
		problems = append(problems, "demand is blank; write what a user would ask of the skill")
	}
	problems = append(problems, c.addInputs(file.Files)...)
	for i, name := range c.Env {
		// The entry is not quoted, as it may be NAME=secret.
		if !variableName().MatchString(name) {
			problems = append(problems, fmt.Sprintf("env[%d] is not the name of a variable; list names only, and set the values in your shell", i))
		} else if Reserved(name) {
			problems = append(problems, fmt.Sprintf("env: the job has its own %s; remove it from the list", name))
		} else if _, set := os.LookupEnv(name); !set {
			zerolog.Ctx(ctx).Warn().Msgf("%s: env names %s, which is not set here", path, name)
		}
	}
	if len(problems) > 0 {
		return c, contract.Errorf(contract.CodeCase, "%s: %s", path, strings.Join(problems, "; "))
	}
	if id != "" {
		c.Path += "#" + id
	}
	return c, nil
}

func unreadable(path string, err error) error {
	if known, ok := errors.AsType[*contract.Error](err); ok {
		return known
	}
	if errors.Is(err, fs.ErrNotExist) {
		return contract.Errorf(contract.CodeCase, "%s is neither a case file nor a command; see --help. A case is a JSON file like %s", path, Example)
	}
	return contract.Errorf(contract.CodeCase, "%w. A case is a JSON file like %s", err, Example)
}

// findSkill tries a relative path from the case's directory and from the current one.
func findSkill(caseDir, given string) (string, error) {
	if strings.TrimSpace(given) == "" {
		return "", errors.New(`skill_path is blank; name the folder that holds SKILL.md ("." for the case file's own)`)
	}
	path := disk.ExpandHome(given)
	if filepath.Base(path) == skill.FileName {
		path = filepath.Dir(path)
	}
	places := []string{path}
	if cwd, _ := os.Getwd(); !filepath.IsAbs(path) {
		if places[0] = caseDir + "/" + path; cwd != caseDir {
			places = append(places, cwd+"/"+path)
		}
	}
	var found string
	var reasons []string
	for _, place := range places {
		switch dir, err := skillAt(place); {
		case err != nil:
			reasons = append(reasons, err.Error())
		case found != "" && found != dir:
			return "", fmt.Errorf("skill_path %q names two skills, %s (from the case file) and %s (from the current directory); make it absolute, or run from the case file's directory", given, found, dir)
		default:
			found = dir
		}
	}
	if found == "" {
		return "", fmt.Errorf("skill_path %q must be a folder with a SKILL.md, but %s", given, strings.Join(reasons, ", and "))
	}
	_, err := contract.ReadText(filepath.Join(found, skill.FileName), contract.MaxSkillMDBytes)
	if errors.Is(err, contract.ErrEncoding) {
		err = nil // the skill's fault, not the case's
	}
	return found, err
}

func skillAt(place string) (string, error) {
	dir, err := disk.Real(place)
	if err != nil {
		return "", fmt.Errorf("%s does not exist", filepath.Clean(place))
	}
	switch name, err := skill.FindFile(dir); {
	case err != nil:
		return "", err
	case name == "":
		return "", fmt.Errorf("%s has none", dir)
	case name != skill.FileName:
		return "", fmt.Errorf("%s has %s instead (rename it: agents look for the name in capitals)", dir, name)
	}
	return dir, nil
}

// addInputs names each input by its base name, or by its path if two share one.
func (c *Case) addInputs(files []string) (problems []string) {
	uses := map[string]int{}
	for _, file := range files {
		uses[filepath.Base(file)]++
	}
	taken := map[string]bool{}
	for _, file := range files {
		path := disk.ExpandHome(file)
		if !filepath.IsAbs(path) {
			path = filepath.Dir(c.Path) + "/" + path
		}
		name := filepath.Base(filepath.Clean(path))
		if uses[filepath.Base(file)] > 1 {
			name = filepath.Clean("/" + file)[1:]
		}
		switch source, err := disk.Real(path); {
		case strings.TrimSpace(file) == "":
			problems = append(problems, "files has a blank entry; remove it")
		case err != nil:
			problems = append(problems, fmt.Sprintf("files: %s does not exist; paths are relative to the case file, or in an evals.json to the skill", filepath.Clean(path)))
		case taken[name]:
			problems = append(problems, fmt.Sprintf("files: two entries would both become inputs/%s; remove or rename one", name))
		default:
			taken[name] = true
			c.Inputs = append(c.Inputs, Input{source, name})
		}
	}
	return problems
}
