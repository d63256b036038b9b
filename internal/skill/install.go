package skill

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
)

var plainName = lazy.Regexp(`^[\pL\pN][\pL\pN_.-]{0,63}$`)

// NameOf returns what agents call the skill in dir: the name in its frontmatter, or else that of its folder.
func NameOf(dir string) string {
	text, _ := contract.ReadText(filepath.Join(dir, FileName), contract.MaxSkillMDBytes)
	if name, ok := parseFrontmatter(text).Get("name"); ok && plainName().MatchString(name.Value.Value) {
		return name.Value.Value
	}
	return filepath.Base(dir)
}

// Install copies what a new user would get of the skill in dir to dst, less the paths in without.
// It returns a note for each thing that the copy lacks and may need.
func Install(ctx context.Context, dir, dst string, without []string) (notes []string, err error) {
	tree, err := List(ctx, dir, NewIgnored(dir), without...)
	if _, explained := errors.AsType[*contract.Error](err); explained {
		return nil, err
	}
	if err == nil && !tree.Has(FileName) {
		err = errors.New("a new user would not get its " + FileName)
	}
	if err == nil {
		tree.Files = slices.DeleteFunc(tree.Files, func(name string) bool {
			left := slices.Contains(without, filepath.Join(dir, name))
			if left {
				delete(tree.Entries, name)
			}
			return left
		})
		err = errors.Join(disk.RemoveAll(dst), os.MkdirAll(filepath.Dir(dst), 0o700), tree.Copy(ctx, dir, dst))
	}
	if err != nil {
		return nil, contract.Errorf(contract.CodeCopy, "cannot copy the skill in %s: %w; check that its files are readable and lie inside it", dir, err)
	}
	missed, name := tree.Missed(dir), NameOf(dir)
	for _, out := range missed[:min(len(missed), 10)] {
		notes = append(notes, fmt.Sprintf("the agent does not get `%s` of the skill %s, as a new user would not: it is %s", out.Path, name, out.Reason))
		zerolog.Ctx(ctx).Warn().Msg(notes[len(notes)-1])
	}
	return notes, nil
}
