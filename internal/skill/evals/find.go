package evals

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/rs/zerolog"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/generated"
)

// Find returns the evals of the skills in and below dir, as paths from dir.
// A skill that links also lead to is listed once, and the skills among another's tests are not listed.
func Find(ctx context.Context, dir string) ([]string, error) {
	var skills, links []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(dir, name)
		switch {
		case err != nil:
			zerolog.Ctx(ctx).Warn().Msgf("passing over %s: %v", path, err)
		case entry.Type()&fs.ModeSymlink != 0 && isSkill(path):
			links = append(links, name)
		case !entry.IsDir():
		case name != "." && holdsNoOwnSkills(path):
			return fs.SkipDir
		case isSkill(path):
			skills = append(skills, name)
		}
		return ctx.Err()
	})
	var files []string
	seen := map[string]bool{}
	for _, name := range slices.Concat(skills, links) {
		for _, file := range FilesOf(filepath.Join(dir, name)) {
			file = filepath.Join(name, file)
			target, err := disk.Real(filepath.Join(dir, file))
			if err == nil && !seen[target] {
				seen[target] = true
				files = append(files, file)
			}
		}
	}
	return files, err
}

// FilesOf returns the evals of the skill in dir, as paths from it.
func FilesOf(dir string) []string {
	places := []string{filepath.Join("evals", FileName), FileName}
	return slices.DeleteFunc(places, func(name string) bool { return !disk.Exists(filepath.Join(dir, name)) })
}

func isSkill(dir string) bool { return disk.Exists(filepath.Join(dir, skill.FileName)) }

// holdsNoOwnSkills reports whether any skill in dir is a fixture, or was put there by a program.
func holdsNoOwnSkills(dir string) bool {
	base := filepath.Base(dir)
	return generated.IsLocal(base) || generated.ByUs(dir, fs.ModeDir) || skill.IsTests(base) && !isSkill(dir)
}
