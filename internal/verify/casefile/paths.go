package casefile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lint"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/source"
	"skill-publish-verify/internal/sys/disk"
)

// findSkill sets SkillDir and Source from a case's skill_path.
func (c *Case) findSkill(ctx context.Context, caseDir, given string) (err error) {
	if isBlank(given) {
		return errors.New(`skill_path is blank; name the folder that holds SKILL.md ("." for the case file's own)`)
	}
	place := given
	if !source.IsURL(given) {
		if place, err = locate(caseDir, given); err != nil {
			return err
		}
	}
	if source.Is(place) {
		found, err := lint.FindOne(ctx, place)
		if coded, ok := errors.AsType[*contract.Error](err); ok && coded.Code == contract.CodeInput {
			return fmt.Errorf("skill_path: %s", coded.Message) // a fault of the case, to list with any others
		}
		if err != nil {
			return err
		}
		c.Source = found.Path
		if place, err = skillAt(found.Dir); err != nil {
			return err
		}
	}
	c.SkillDir = place
	_, err = contract.ReadText(filepath.Join(place, skill.FileName), contract.MaxSkillMDBytes)
	if errors.Is(err, contract.ErrEncoding) {
		return nil // a fault of the skill, which the verification reports
	}
	return err
}

// locate returns the real path of the folder or the archive that a skill_path names.
func locate(caseDir, given string) (string, error) {
	var found string
	var reasons []string
	for _, candidate := range skillCandidates(caseDir, given) {
		dir, err := skillAt(candidate)
		if err != nil {
			reasons = append(reasons, err.Error())
			continue
		}
		if found != "" && found != dir {
			return "", fmt.Errorf("skill_path %q names two skills, %s (from the case file) and %s (from the current "+
				"directory); make it absolute, or run from the case file's directory", given, found, dir)
		}
		found = dir
	}
	if found == "" {
		return "", fmt.Errorf("skill_path %q must be a folder with a SKILL.md, but %s",
			given, strings.Join(reasons, ", and "))
	}
	return found, nil
}

// skillCandidates returns the folders that a skill_path may mean.
// A relative one is tried from the case's directory and from the current one.
func skillCandidates(caseDir, given string) []string {
	path := disk.ExpandHome(given)
	if filepath.Base(path) == skill.FileName {
		path = filepath.Dir(path)
	}
	candidates := []string{relativeTo(caseDir, path)}
	cwd, _ := os.Getwd()
	if !filepath.IsAbs(path) && cwd != caseDir {
		candidates = append(candidates, relativeTo(cwd, path))
	}
	return candidates
}

// skillAt returns the real path of an archive, or of a folder with a SKILL.md. Its error is a clause for locate's.
func skillAt(path string) (string, error) {
	if source.Archive(path) != "" {
		return resolve(path), nil
	}
	dir, err := disk.Real(path)
	if err != nil {
		return "", fmt.Errorf("%s does not exist", filepath.Clean(path))
	}
	name, err := skill.FindFile(dir)
	switch {
	case err != nil:
		return "", err
	case name == "":
		return "", fmt.Errorf("%s has none", dir)
	case name != skill.FileName:
		return "", fmt.Errorf("%s has %s instead (rename it: agents look for the name in capitals)", dir, name)
	}
	return dir, nil
}

// findInputs resolves a case's files. Each is named by its base name, or by its path if two share a base name.
func findInputs(caseDir string, files []string) (inputs []Input, problems []string) {
	baseNames := map[string]int{}
	for _, file := range files {
		baseNames[filepath.Base(file)]++
	}
	taken := map[string]bool{}
	for _, file := range files {
		path := relativeTo(caseDir, disk.ExpandHome(file))
		name := filepath.Base(filepath.Clean(path))
		if baseNames[filepath.Base(file)] > 1 {
			name = filepath.Clean("/" + file)[1:] // cleaning from the root drops any leading ".."
		}
		source, err := disk.Real(path)
		switch {
		case isBlank(file):
			problems = append(problems, "files has a blank entry; remove it")
		case err != nil:
			problems = append(problems, fmt.Sprintf("files: %s does not exist; "+
				"paths are relative to the case file, or in an evals.json to the skill", filepath.Clean(path)))
		case taken[name]:
			problems = append(problems, fmt.Sprintf(
				"files: two entries would both become inputs/%s; remove or rename one", name))
		default:
			taken[name] = true
			inputs = append(inputs, Input{Source: source, Name: name})
		}
	}
	return inputs, problems
}

// relativeTo puts dir before a relative path. It does not clean the
// result as filepath.Join would, which gives ".." after a link the wrong meaning.
func relativeTo(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return dir + "/" + path
}
