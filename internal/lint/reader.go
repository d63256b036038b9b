package lint

import (
	"context"
	"path/filepath"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/analysis"
)

// Reader checks skills one at a time, as Run would. It is safe for concurrent use.
type Reader struct{ c *collection }

// NewReader returns a Reader that lists a skill's files with lister.
func NewReader(ctx context.Context, o Options, lister *skill.Lister) (*Reader, error) {
	c := &collection{Options: o, toolchains: lang.Toolchains{}, lister: lister}
	return &Reader{c}, c.locateToolchains(ctx)
}

// Read checks a skill. It also returns what was read of it, which is nil if that failed.
func (r *Reader) Read(ctx context.Context, found Found, git *skill.Ignored) (contract.LintedSkill, *analysis.Analysis) {
	result := contract.LintedSkill{Path: found.Path, Name: filepath.Base(found.Dir)}
	var read *analysis.Analysis
	var sources *lang.Sources
	r.c.record(&result, func() ([]contract.Finding, error) {
		s, findings, err := r.c.load(ctx, target{path: found.Path, dir: found.Dir, git: git})
		if s == nil {
			return findings, err
		}
		all, err := languages.All.Parse(ctx, r.c.toolchains, s)
		if err != nil {
			return nil, err
		}
		sources = all[0]
		read = analysis.Read(sources, analysis.Options{Folder: result.Name})
		return nil, nil
	})
	if read != nil {
		r.c.checkOne(ctx, sources, target{}, &result)
	}
	return result, read
}
