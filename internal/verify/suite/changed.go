package suite

import (
	"context"
	"path/filepath"
	"slices"

	"skill-publish-verify/internal/skill/changes"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/verify/casefile"
	"skill-publish-verify/internal/verify/recording"
)

// changedCases returns the cases whose file, recording, inputs or skill differ from o.ChangedSince.
func changedCases(ctx context.Context, cases []entry, o Options) ([]entry, error) {
	var dirs []string
	for _, e := range cases {
		dirs = append(dirs, e.dir())
	}
	changed, err := changes.Since(ctx, o.ChangedSince, dirs, o.Verify.Alone)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(cases), func(e entry) bool {
		parts := casefile.PartsOf(ctx, e.Path)
		files := slices.Concat(parts.Files, casefile.Places(recording.PathFor(e.Path)))
		return !slices.ContainsFunc(files, changed.Has) && !slices.ContainsFunc(parts.Skills, changed.HasSkill)
	}), nil
}

// dir returns the directory of a case's file, with links resolved.
func (e entry) dir() string {
	file, _ := casefile.SplitID(e.Path)
	return disk.Resolved([]string{filepath.Dir(file)})[0]
}
