package casefile

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/rs/zerolog"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/source"
	"skill-publish-verify/internal/sys/disk"
)

// Parts are the places on this machine that a case is made of. They are absolute, and need not exist.
type Parts struct {
	// Files are the case's own, its inputs, and its skill's archive.
	Files []string
	// Skills has the skill's folder, or each place where a missing one may have been.
	Skills []string
}

// PartsOf returns as much as can be told of a case, even a faulty one. Unlike Load, it fetches nothing.
func PartsOf(ctx context.Context, path string) Parts {
	ctx = zerolog.Ctx(ctx).Level(zerolog.Disabled).WithContext(ctx) // a case's warnings are given when it runs
	file, id := SplitID(path)
	parts := Parts{Files: Places(file)}
	written, _, err := read(ctx, file, id)
	if err != nil {
		return parts
	}
	caseDir := filepath.Dir(file)
	for _, input := range written.Files {
		parts.Files = append(parts.Files, Places(relativeTo(caseDir, disk.ExpandHome(input)))...)
	}
	if source.IsURL(written.SkillPath) {
		return parts
	}
	for _, candidate := range skillCandidates(caseDir, written.SkillPath) {
		if archive := source.Archive(candidate); archive != "" {
			return Parts{Files: append(parts.Files, Places(archive)...)}
		}
		parts.Skills = append(parts.Skills, resolve(candidate))
	}
	if at := slices.IndexFunc(parts.Skills, skill.IsDir); at >= 0 {
		parts.Skills = parts.Skills[at : at+1]
	}
	return parts
}

// Places returns where a file is, and where it leads if it is a link.
func Places(path string) []string {
	dir, base := filepath.Split(path)
	return slices.Compact([]string{filepath.Join(resolve(dir), base), resolve(path)})
}

// resolve makes a path absolute, and resolves its links as far as it exists.
func resolve(path string) string {
	if resolved, err := disk.Real(path); err == nil {
		return resolved
	}
	path, _ = filepath.Abs(path) // which fails only if the current directory is gone
	return filepath.Join(disk.Resolve(filepath.Dir(path)), filepath.Base(path))
}
