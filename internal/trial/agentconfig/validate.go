package agentconfig

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/lazy"
)

// severities are in the order in which findings are listed.
var severities = []contract.Severity{contract.SeverityError, contract.SeverityWarning, contract.SeverityNote}

// Validate returns the faults of the configuration, errors first. Its skills are linted.
func (s *Set) Validate(ctx context.Context) ([]contract.Finding, error) {
	findings := slices.Clone(s.Faults)
	for _, name := range s.Names() {
		findings = append(findings, s.checkFile(name)...)
	}
	skillFindings, err := s.lintSkills(ctx)
	if err != nil {
		return nil, err
	}
	findings = append(findings, skillFindings...)
	slices.SortStableFunc(findings, func(a, b contract.Finding) int {
		return slices.Index(severities, a.Severity) - slices.Index(severities, b.Severity)
	})
	return findings, nil
}

func (s *Set) checkFile(name string) []contract.Finding {
	file := s.Files[name]
	text, _ := contract.DecodeText(file.Data)
	switch file.Kind {
	case kindSkill:
		return checkSkillFile(name)
	case kindSettings:
		if path.Ext(name) == ".json" {
			return s.checkClaudeSettings(name, text)
		}
		return checkCodexSettings(name, text)
	case kindHook:
		return checkShebang(name, file.Data)
	case kindImport:
		return nil
	default:
		return checkDocument(name, file.Kind, text)
	}
}

// checkSkillFile finds a Markdown file that lies directly in a folder of skills, such as .claude/skills/deploy.md.
func checkSkillFile(name string) []contract.Finding {
	parts := strings.Split(name, "/")
	if len(parts) != 3 || path.Ext(name) != ".md" || strings.EqualFold(parts[2], "README.md") {
		return nil
	}
	return []contract.Finding{newWarning(name,
		"a skill is a folder with a SKILL.md, so this file is not loaded as one",
		"Move it to "+strings.TrimSuffix(name, ".md")+"/SKILL.md.")}
}

func (s *Set) checkClaudeSettings(name, text string) []contract.Finding {
	scripts, err := hookScripts(text)
	if err != nil {
		const fix = "Correct it; a headless Claude Code ignores such a file in silence."
		return []contract.Finding{newError(name, err.Error(), fix)}
	}
	var findings []contract.Finding
	for _, script := range scripts {
		findings = append(findings, s.checkHookScript(name, script)...)
	}
	return findings
}

// checkHookScript checks that a hook in the file named settings can run its script.
func (s *Set) checkHookScript(settings string, script hookScript) []contract.Finding {
	for _, name := range script.paths {
		file, exists := s.Files[name]
		if !exists {
			continue
		}
		if !script.direct || isExecutable(file.Mode) {
			return nil
		}
		message := fmt.Sprintf("the %s hook runs this script, which is not executable", script.event)
		return []contract.Finding{newError(name, message, "Run `chmod +x "+name+"` and commit that.")}
	}
	name := script.paths[0]
	message := fmt.Sprintf("the %s hook runs %s, which does not exist", script.event, name)
	missing := newError(settings, message, "Add the script, or correct its path.")
	// Outside .claude, the script may come from a build or from a task's fixture.
	if !strings.HasPrefix(name, ".claude/") {
		missing.Severity = contract.SeverityWarning
	}
	return []contract.Finding{missing}
}

func checkCodexSettings(name, text string) []contract.Finding {
	err := toml.Unmarshal([]byte(text), new(struct{}))
	syntaxErr, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return nil
	}
	invalid := newError(name, "it is not valid TOML: "+syntaxErr.Error(),
		"Correct it; Codex does not start with such a file.")
	invalid.Line, _ = syntaxErr.Position()
	return []contract.Finding{invalid}
}

func checkShebang(name string, data []byte) []contract.Finding {
	firstLine, _, _ := bytes.Cut(data, []byte("\n"))
	if !bytes.HasPrefix(firstLine, []byte("#!")) || !bytes.HasSuffix(firstLine, []byte("\r")) {
		return nil
	}
	return []contract.Finding{newError(name,
		"the script has Windows line ends, so its #! line names no program", "Save it with LF line ends.")}
}

var frontmatterEnd = lazy.Regexp(`(?m)\n---[ \t]*$`)

// checkDocument checks instructions, a rule, a command or a subagent.
// The frontmatter is not parsed, since it need not be strict YAML: "globs: *.ts" is usual.
func checkDocument(name, kind, text string) []contract.Finding {
	isGitFile := strings.HasPrefix(path.Base(name), ".git") // such as .gitkeep
	if strings.TrimSpace(text) == "" && !isGitFile {
		return []contract.Finding{newWarning(name, "the file has no text", "Write it as UTF-8 text, or remove it.")}
	}
	ext := path.Ext(name)
	if kind == kindInstructions || ext != ".md" && ext != ".mdc" {
		return nil
	}
	hasFrontmatter := strings.HasPrefix(text, "---\n")
	needsFrontmatter := ext == ".mdc" || kind == kindSubagent
	switch {
	case hasFrontmatter && !frontmatterEnd().MatchString(text):
		return []contract.Finding{newError(name, "no second --- line closes the frontmatter", "Add it.")}
	case needsFrontmatter && !hasFrontmatter:
		return []contract.Finding{newWarning(name,
			"it has no frontmatter, so the agent does not know when to use it",
			"Start it with a description between two --- lines.")}
	default:
		return nil
	}
}

func newError(name, message, fix string) contract.Finding {
	return contract.Finding{
		Kind:     contract.KindConfigInvalid,
		Severity: contract.SeverityError,
		Subject:  name,
		File:     name,
		Message:  message,
		Fix:      fix,
	}
}

func newWarning(name, message, fix string) contract.Finding {
	warning := newError(name, message, fix)
	warning.Severity = contract.SeverityWarning
	return warning
}
