package skill

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/otiai10/copy"
	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
)

// maxNotes bounds what Install says of the files that it leaves out.
const maxNotes = 10

// Install copies what a new user would get of the skill in dir to dst, less the paths in without.
// It returns a note for each thing that the copy lacks and may need.
func Install(ctx context.Context, dir, dst string, without []string) (notes []string, err error) {
	tree, err := install(ctx, dir, dst, without)
	if _, explained := errors.AsType[*contract.Error](err); explained {
		return nil, err
	}
	if err != nil {
		return nil, contract.Errorf(contract.CodeCopy,
			"cannot copy the skill in %s: %w; check that its files are readable and lie inside it", dir, err)
	}
	missed := tree.Missed(dir)
	name := NameOf(dir)
	for _, out := range missed[:min(len(missed), maxNotes)] {
		note := fmt.Sprintf("the agent does not get `%s` of the skill %s, as a new user would not: it is %s",
			out.Path, name, out.Reason)
		zerolog.Ctx(ctx).Warn().Msg(note)
		notes = append(notes, note)
	}
	return notes, nil
}

func install(ctx context.Context, dir, dst string, without []string) (*Tree, error) {
	tree, err := List(ctx, dir, NewIgnored(dir), without...)
	if err != nil {
		return nil, err
	}
	if !tree.Has(FileName) {
		return nil, errors.New("a new user would not get its " + FileName)
	}
	tree.Files = slices.DeleteFunc(tree.Files, func(name string) bool {
		unwanted := slices.Contains(without, filepath.Join(dir, name))
		if unwanted {
			delete(tree.Entries, name)
		}
		return unwanted
	})
	if err := disk.RemoveAll(dst); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(dst), 0o700); err != nil {
		return nil, err
	}
	return tree, tree.Copy(ctx, dir, dst)
}

// Folders of a job whose skill is in a plugin.
const (
	// PluginDir holds the plugin.
	PluginDir = "plugin"
	// PluginDataDir is beside it, for what the plugin keeps between sessions.
	PluginDataDir = "plugin_data"
)

// Copy copies the published files from src to dst, with their modes and line ends. A plugin that has
// more than the skill goes to PluginDir beside dst, and dst becomes a link to the skill in it.
func (t *Tree) Copy(ctx context.Context, src, dst string) error {
	if err := t.copyFiles(ctx, src, dst); err != nil {
		return err
	}
	return t.convertLineEnds(dst)
}

func (t *Tree) copyFiles(ctx context.Context, src, dst string) error {
	if t.PluginPath == "" || t.PluginPath == "." {
		return t.copy(ctx, src, dst, dst)
	}
	t.pack()
	top := filepath.Join(filepath.Dir(dst), PluginDir)
	if err := t.copy(ctx, filepath.Join(src, t.PluginRoot), top, filepath.Join(top, t.PluginPath)); err != nil {
		return err
	}
	return os.Symlink(filepath.Join(PluginDir, t.PluginPath), dst)
}

// copy copies what is published below src to dst. skillDir is where that puts the skill.
func (t *Tree) copy(ctx context.Context, src, dst, skillDir string) error {
	var current fs.FileMode // of the entry that Skip saw last; the copy takes one at a time
	return copy.Copy(src, dst, copy.Options{
		Skip: func(_ os.FileInfo, _, to string) (bool, error) {
			var published bool
			current, published = t.Mode(disk.Rel(skillDir, to))
			return !published && to != skillDir, ctx.Err()
		},
		OnSymlink: func(string) copy.SymlinkAction {
			if current&fs.ModeSymlink == 0 {
				return copy.Deep
			}
			return copy.Shallow
		},
		PermissionControl: func(info fs.FileInfo, to string) (func(*error), error) {
			if info.IsDir() {
				return WritableDirs(info, to)
			}
			return chmodAfter(to, current.Perm()), nil
		},
	})
}

// WritableDirs is a copy.PermissionControlFunc that keeps modes, but lets the
// owner write in directories, as a clone or an unpacked archive does.
func WritableDirs(info fs.FileInfo, dest string) (func(*error), error) {
	if info.IsDir() {
		return copy.AddPermission(0o700)(info, dest)
	}
	return chmodAfter(dest, info.Mode().Perm()), nil
}

func chmodAfter(path string, mode fs.FileMode) func(*error) {
	return func(reported *error) {
		if *reported == nil {
			*reported = os.Chmod(path, mode)
		}
	}
}

// CopyAll copies a file or a directory that the runner has prepared into a workspace, over what is there.
func CopyAll(src, dst string) error {
	return copy.Copy(src, dst, copy.Options{PermissionControl: WritableDirs})
}
