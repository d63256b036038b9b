// Package scaffold is the init command: it sets a repository up so that its pull requests are checked.
// It overwrites nothing, and runs none of a skill's code.
package scaffold

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/policy"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/git"
	"skill-publish-verify/internal/sys/shell"
)

//go:embed config.toml
var config string

// Init sets up the repository that dir is in. action is OWNER/NAME[@REF], or blank.
func Init(ctx context.Context, dir, action string) (contract.Initialized, error) {
	var result contract.Initialized
	workflowText, err := workflow(action)
	if err != nil {
		return result, err
	}
	full, err := disk.Real(dir)
	if err != nil || !disk.IsDir(full) {
		return result, contract.Errorf(contract.CodeInput,
			"%s is not a folder; give one in the repository of your skills", dir)
	}
	top := git.Top(full)
	result.Root = cmp.Or(top, full)
	if top == "" {
		result.Notes = append(result.Notes,
			"this is no git repository; GitHub runs the workflow only if it becomes the root of one")
	}
	// The configuration comes first, since the baseline goes beside it.
	if err := create(&result, policy.ConfigFile, config); err != nil {
		return result, err
	}
	if err := acceptFaults(ctx, &result); err != nil {
		return result, err
	}
	if err := create(&result, workflowFile, workflowText); err != nil {
		return result, err
	}
	if action != "" && slices.Contains(result.Kept, workflowFile) {
		result.Notes = append(result.Notes, "--action was not used; to have the workflow written anew, delete it first")
	}
	result.Next = nextSteps(result)
	return result, nil
}

// create writes a file unless something has its name, and records which it was.
func create(result *contract.Initialized, name, text string) error {
	err := writeNew(result.Root, name, text)
	switch {
	case err == nil:
		result.Written = append(result.Written, name)
	case errors.Is(err, errTaken):
		result.Kept = append(result.Kept, name)
	default:
		return contract.Errorf(contract.CodeInput, "cannot write %s in %s: %w; remove the cause, and run init again",
			name, result.Root, err)
	}
	return nil
}

var errTaken = errors.New("the name is taken")

// writeNew follows no link out of dir.
func writeNew(dir, name, text string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return errTaken
	}
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = cmp.Or(err, file.Close()); err != nil {
		_ = root.Remove(name) // half a file would be kept by the next call
	}
	return err
}

func nextSteps(result contract.Initialized) (steps []string) {
	fromHere := func(name string) string {
		cwd, _ := disk.Real(".")
		path, err := filepath.Rel(cwd, filepath.Join(result.Root, name))
		if err != nil {
			return filepath.Join(result.Root, name)
		}
		return path
	}
	// A workflow of the user's own that cannot be read has no line of ours to edit.
	workflowText, _ := contract.ReadText(filepath.Join(result.Root, workflowFile), 1<<20)
	if line := excerpt.LineOf(workflowText, unknownRepository); line > 0 {
		steps = append(steps, fmt.Sprintf("Edit line %d of %s, or the workflow cannot start. This build does not know "+
			"which GitHub repository has its source; put that in place of %s.",
			line, fromHere(workflowFile), unknownRepository))
	}
	if result.Skills > 0 {
		steps = append(steps, "Accept today's faults that only running shows, or a change to such a skill will fail "+
			"for them. This runs the skills' documented commands in a sandbox:\n"+
			shell.Join([]string{contract.Tool, "smoke", fromHere("."), "--update-baseline"}))
	}
	gitLine := "git"
	if root := fromHere("."); root != "." {
		gitLine = shell.Join([]string{"git", "-C", root})
	}
	files := shell.Join(slices.Concat(result.Written, result.Kept))
	return append(steps, "Commit. From then on, a pull request fails if it adds a fault:\n"+
		fmt.Sprintf(`%s add %s && %[1]s commit -m "Verify the skills"`, gitLine, files))
}
