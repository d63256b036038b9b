package skill

import (
	"cmp"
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

// Copy copies the published files from src to dst, with their modes.
func (t *Tree) Copy(ctx context.Context, src, dst string) error {
	return copy.Copy(src, dst, copy.Options{
		Skip: func(_ os.FileInfo, from, _ string) (bool, error) {
			name, err := filepath.Rel(src, from)
			return !t.Has(name), cmp.Or(err, ctx.Err())
		},
		PermissionControl: WritableDirs,
	})
}

// WritableDirs is a copy.PermissionControlFunc that keeps modes, but lets the
// owner write in directories, as a clone or an unpacked archive does.
func WritableDirs(info fs.FileInfo, dest string) (func(*error), error) {
	if info.IsDir() {
		return copy.AddPermission(0o700)(info, dest)
	}
	return func(reported *error) {
		if *reported == nil {
			*reported = os.Chmod(dest, info.Mode().Perm())
		}
	}, nil
}

// CopyAll copies a file or a directory that the runner has prepared into a workspace, over what is there.
func CopyAll(src, dst string) error {
	return copy.Copy(src, dst, copy.Options{PermissionControl: WritableDirs})
}
