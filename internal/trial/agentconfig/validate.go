package agentconfig

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lint"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
)

func finding(severity contract.Severity, name, message, fix string) contract.Finding {
	return contract.Finding{Kind: contract.KindConfigInvalid, Severity: severity, Subject: name, File: name, Message: message, Fix: fix}
}

// Validate returns the faults of the configuration, errors first. Its skills are linted.
func (s *Set) Validate(ctx context.Context) ([]contract.Finding, error) {
	findings := slices.Clone(s.Faults)
	for _, name := range s.Names() {
		findings = append(findings, s.check(name, s.Files[name])...)
	}
	ofSkills, err := s.lintSkills(ctx)
	findings = append(findings, ofSkills...)
	slices.SortStableFunc(findings, func(a, b contract.Finding) int {
		return slices.Index(severities, a.Severity) - slices.Index(severities, b.Severity)
	})
	return findings, err
}

var severities = []contract.Severity{contract.SeverityError, contract.SeverityWarning, contract.SeverityNote}

func (s *Set) check(name string, f File) []contract.Finding {
	one := func(severity contract.Severity, message, fix string) []contract.Finding {
		return []contract.Finding{finding(severity, name, message, fix)}
	}
	text, _ := contract.DecodeText(f.Data)
	switch ext := path.Ext(name); {
	case f.Kind == kindSkill:
		if dir := strings.Split(name, "/"); len(dir) == 3 && ext == ".md" && !strings.EqualFold(dir[2], "README.md") {
			return one(contract.SeverityWarning, "a skill is a folder with a SKILL.md, so this file is not loaded as one", "Move it to "+strings.TrimSuffix(name, ext)+"/SKILL.md.")
		}
	case f.Kind == kindSettings && ext == ".json":
		return s.checkSettings(name, text)
	case f.Kind == kindSettings:
		if bad, ok := errors.AsType[*toml.DecodeError](toml.Unmarshal([]byte(text), new(struct{}))); ok {
			found := one(contract.SeverityError, "it is not valid TOML: "+bad.Error(), "Correct it; Codex does not start with such a file.")
			found[0].Line, _ = bad.Position()
			return found
		}
	case f.Kind == kindHook:
		if first, _, _ := bytes.Cut(f.Data, []byte("\n")); bytes.HasPrefix(first, []byte("#!")) && bytes.HasSuffix(first, []byte("\r")) {
			return one(contract.SeverityError, "the script has Windows line ends, so its #! line names no program", "Save it with LF line ends.")
		}
	case strings.TrimSpace(text) == "" && f.Kind != kindImport && !strings.HasPrefix(path.Base(name), ".git"):
		return one(contract.SeverityWarning, "the file has no text", "Write it as UTF-8 text, or remove it.")
	case ext != ".md" && ext != ".mdc", f.Kind == kindInstructions, f.Kind == kindImport:
	// Their frontmatter need not be strict YAML: "globs: *.ts" is usual.
	case strings.HasPrefix(text, "---\n") && !closedFrontmatter().MatchString(text):
		return one(contract.SeverityError, "no second --- line closes the frontmatter", "Add it.")
	case !strings.HasPrefix(text, "---\n") && (ext == ".mdc" || f.Kind == kindSubagent):
		return one(contract.SeverityWarning, "it has no frontmatter, so the agent does not know when to use it", "Start it with a description between two --- lines.")
	}
	return nil
}

var closedFrontmatter = lazy.Regexp(`(?m)\n---[ \t]*$`)

func (s *Set) lintSkills(ctx context.Context) (findings []contract.Finding, err error) {
	dir, err := os.MkdirTemp("", "agent-config-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = disk.RemoveAll(dir) }()
	var skills []string
	for _, name := range s.Names() {
		if s.Files[name].Kind == kindSkill && strings.EqualFold(path.Base(name), skill.FileName) {
			skills = append(skills, filepath.Join(dir, path.Dir(name)))
		}
	}
	if len(skills) == 0 {
		return nil, nil
	}
	if err := s.Write(dir); err != nil {
		return nil, err
	}
	// A project's own skill may well refer to the project's files, which are not here, and use its packages.
	result, err := lint.Run(zerolog.Ctx(ctx).Level(zerolog.WarnLevel).WithContext(ctx), skills, lint.Options{Ignore: []string{
		string(contract.KindOutsideReference), string(contract.KindAssumedInstallPath), string(contract.KindUndeclaredImport), string(contract.KindUndeclaredNodePackage),
	}})
	for _, linted := range result.Skills {
		for _, f := range linted.Findings {
			if f.File = path.Join(strings.TrimPrefix(linted.Path, dir+"/"), f.File); f.Kind == contract.KindMissingFile {
				f.Severity = contract.SeverityWarning
			}
			findings = append(findings, f)
		}
	}
	return findings, err
}
