package casefile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
)

// findSkill returns the real path of the folder that a case's skill_path names.
func findSkill(caseDir, given string) (string, error) {
	if isBlank(given) {
		return "", errors.New(`skill_path is blank; name the folder that holds SKILL.md ("." for the case file's own)`)
	}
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
	_, err := contract.ReadText(filepath.Join(found, skill.FileName), contract.MaxSkillMDBytes)
	if errors.Is(err, contract.ErrEncoding) {
		return found, nil // a fault of the skill, which the verification reports
	}
	return found, err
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

// skillAt returns the real path of a folder that has a SKILL.md. Its error is a clause for findSkill's message.
func skillAt(path string) (string, error) {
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
