package task

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill/evals"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/generated"
	"skill-publish-verify/internal/sys/tty"
)

const (
	maxFileBytes     = 8 << 20
	maxProblemsShown = 50
	maxWarningsShown = 5

	// acceptedForms completes a message that says what --tasks takes.
	acceptedForms = `a file like [{"skill": "name", "task": "what to do", "expect": ["a string in the answer"]}], ` +
		"an evals.json, or a directory with a task.json for each task"
)

// Load reads the tasks of a file, or of the task files below a directory. Its error lists every problem at once.
func Load(ctx context.Context, path string) ([]Task, error) {
	files, err := findFiles(ctx, disk.ExpandHome(path))
	if err != nil {
		return nil, contract.Errorf(contract.CodeInput, "cannot read the tasks: %w; give --tasks %s", err, acceptedForms)
	}
	var tasks []Task
	var problems []string
	fileByID := map[string]string{}
	for _, file := range files {
		loaded, fileProblems := loadFile(ctx, file)
		tasks = append(tasks, loaded...)
		problems = append(problems, fileProblems...)
		for _, t := range loaded {
			if other, taken := fileByID[t.ID]; taken {
				problems = append(problems, fmt.Sprintf("%s: id %q is taken by a task in %s", file, t.ID, other))
			}
			fileByID[t.ID] = file
		}
	}
	if len(problems) > 0 {
		list := tty.Bullets(firstN(problems, maxProblemsShown))
		return nil, contract.Errorf(contract.CodeInput, "correct these tasks:%w", list)
	}
	if len(tasks) == 0 {
		return nil, contract.Errorf(contract.CodeInput, "%s has no tasks; it should be %s", path, acceptedForms)
	}
	return tasks, nil
}

// findFiles returns the task files that a path stands for. In a directory, these are the files at any depth that have
// one of the usual names. If there are none, they are the JSON files at its top.
func findFiles(ctx context.Context, path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	named, otherJSON, err := searchDir(path)
	if err != nil {
		return nil, err
	}
	if len(named) == 0 {
		return otherJSON, nil
	}
	if len(otherJSON) > 0 {
		zerolog.Ctx(ctx).Warn().Msgf(
			"%s is not read as a task, since others are in files named task.json, skill-tasks.json or evals.json",
			strings.Join(otherJSON, ", "))
	}
	return named, nil
}

// searchDir returns the files below dir that are named like task files, and the other JSON files at its top.
func searchDir(dir string) (named, otherJSON []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		path := filepath.Join(dir, name)
		base := entry.Name()
		switch {
		case generated.IsTooling(base):
			return skipIfDir(entry)
		case disk.Exists(filepath.Join(path, taskFile)): // path may be a link to a directory
			named = append(named, filepath.Join(path, taskFile))
			return skipIfDir(entry) // everything else in it belongs to that task
		case base == evals.FileName || base == "skill-tasks.json":
			named = append(named, path)
		case name == base && filepath.Ext(name) == ".json":
			otherJSON = append(otherJSON, path)
		}
		return nil
	})
	return named, otherJSON, err
}

// skipIfDir makes a walk pass over one entry. For a file, fs.SkipDir would skip its siblings too.
func skipIfDir(entry fs.DirEntry) error {
	if entry.IsDir() {
		return fs.SkipDir
	}
	return nil
}

// loadFile reads a task file in any format. Each problem starts with the path.
func loadFile(ctx context.Context, path string) (tasks []Task, problems []string) {
	text, err := contract.ReadText(path, maxFileBytes)
	if errors.Is(err, contract.ErrEncoding) {
		return nil, []string{err.Error()} // it starts with the path
	}
	if err != nil {
		return nil, inFile(path, err.Error())
	}
	realPath, err := disk.Real(path)
	if err != nil {
		return nil, inFile(path, err.Error())
	}
	if evals.Recognize(path, text) {
		parsed, err := evals.Parse(ctx, path, text)
		if err != nil {
			return nil, []string{err.Error()} // it starts with the path
		}
		tasks, problems = fromEvals(parsed, realPath)
		return tasks, inFile(path, problems...)
	}
	parse := parseSingle
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		parse = parseList
	}
	tasks, problems, warnings := parse(text, realPath)
	for _, warning := range firstN(warnings, maxWarningsShown) {
		zerolog.Ctx(ctx).Warn().Msgf("%s: %s", path, warning)
	}
	return tasks, inFile(path, problems...)
}

func inFile(path string, problems ...string) []string { return withPrefix(path+": ", problems) }

func withPrefix(prefix string, problems []string) []string {
	prefixed := make([]string, len(problems))
	for i, problem := range problems {
		prefixed[i] = prefix + problem
	}
	return prefixed
}
