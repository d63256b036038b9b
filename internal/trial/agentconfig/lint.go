package agentconfig

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lint"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
)

// ignoredKinds do not apply to a project's own skill, which may use the project's files and packages.
var ignoredKinds = []string{
	string(contract.KindOutsideReference),
	string(contract.KindAssumedInstallPath),
	string(contract.KindUndeclaredImport),
	string(contract.KindUndeclaredNodePackage),
}

// lintSkills lints the skills in a temporary copy of the set, since a revision's files are not on disk.
func (s *Set) lintSkills(ctx context.Context) ([]contract.Finding, error) {
	skillDirs := s.skillDirs()
	if len(skillDirs) == 0 {
		return nil, nil
	}
	tmp, err := os.MkdirTemp("", "agent-config-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = disk.RemoveAll(tmp) }()
	if err := s.Write(tmp); err != nil {
		return nil, err
	}
	for i, dir := range skillDirs {
		skillDirs[i] = filepath.Join(tmp, dir)
	}
	quietCtx := zerolog.Ctx(ctx).Level(zerolog.WarnLevel).WithContext(ctx)
	result, err := lint.Run(quietCtx, skillDirs, lint.Options{Ignore: ignoredKinds})
	if err != nil {
		return nil, err
	}
	var findings []contract.Finding
	for _, linted := range result.Skills {
		dir := strings.TrimPrefix(linted.Path, tmp+"/")
		for _, f := range linted.Findings {
			f.File = path.Join(dir, f.File)
			f.Cause = dir + ":" + f.Cause // all skills share this list
			// The file may be one of the project's, which the copy lacks.
			if f.Kind == contract.KindMissingFile {
				f.Severity = contract.SeverityWarning
			}
			findings = append(findings, f)
		}
	}
	return findings, nil
}

// skillDirs returns the folders of the skills, relative to the project's top.
func (s *Set) skillDirs() []string {
	var dirs []string
	for _, name := range s.Names() {
		if s.Files[name].Kind == kindSkill && strings.EqualFold(path.Base(name), skill.FileName) {
			dirs = append(dirs, path.Dir(name))
		}
	}
	return dirs
}
