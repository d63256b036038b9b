package casefile

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill/source"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
)

// Dir is where a project keeps its cases.
const Dir = "verify.cases"

// FromDemand returns a case that has no file, and so no Path. Its paths are relative to the current directory.
func FromDemand(ctx context.Context, given contract.Case) (Case, error) {
	cwd, err := os.Getwd()
	if err != nil {
		return Case{}, err
	}
	c, problems, err := resolveCase(ctx, given, cwd, "the command line")
	if err == nil && len(problems) > 0 {
		// These messages speak of a case file's keys.
		words := strings.NewReplacer(
			"skill_path ", "",
			"skill_path: ", "",
			"demand is", "--demand is",
			"files:", "--file:",
			"files has", "--file has",
			"the case file, or in an evals.json to the skill", "the current directory",
		)
		err = contract.Errorf(contract.CodeCase, "%s", words.Replace(strings.Join(problems, "; ")))
	}
	return c, err
}

var unsafeInName = lazy.Regexp(`[^\pL\pN_-]+`)

// Write saves a case of FromDemand, with the files that it was given, in Dir. It returns the path of the new file,
// or of one that has the very same case. taken reports whether a name is in use, though no case has it.
func (c Case) Write(files []string, taken func(path string) bool) (string, error) {
	if err := os.MkdirAll(Dir, 0o755); err != nil {
		return "", writeError(err)
	}
	dir, err := disk.Real(Dir)
	if err != nil {
		return "", writeError(err)
	}
	fromDir := func(path string) string {
		parent, base := filepath.Split(filepath.Clean(disk.ExpandHome(path)))
		return disk.Rel(dir, filepath.Join(resolve(parent), base))
	}
	written := contract.Case{SkillPath: fromDir(c.SkillDir), Demand: c.Demand, Env: c.Env, Ignore: c.Ignore}
	if source.IsURL(c.Source) {
		written.SkillPath = c.Source
	} else if c.Source != "" {
		written.SkillPath = fromDir(c.Source)
	}
	for _, file := range files {
		written.Files = append(written.Files, fromDir(file))
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(written); err != nil {
		return "", err
	}
	stem := unsafeInName().ReplaceAllString(filepath.Base(c.SkillDir), "-")
	return writeNew(stem, text.String(), taken)
}

func writeNew(stem, text string, taken func(path string) bool) (string, error) {
	for n := 1; ; n++ {
		path := filepath.Join(Dir, stem+".json")
		if n > 1 {
			path = filepath.Join(Dir, fmt.Sprintf("%s-%d.json", stem, n))
		}
		if string(disk.Head(path, contract.MaxCaseBytes)) == text {
			return path, nil
		}
		if taken(path) {
			continue
		}
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return "", writeError(err)
		}
		_, err = f.WriteString(text)
		if err := errors.Join(err, f.Close()); err != nil {
			_ = os.Remove(path)
			return "", writeError(err)
		}
		return path, nil
	}
}

func writeError(err error) error {
	return contract.Errorf(contract.CodeInput,
		"--record cannot write the case: %w; run it from a directory where %s can be written", err, Dir)
}
