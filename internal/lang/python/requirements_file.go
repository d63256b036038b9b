package python

import (
	"iter"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

var (
	requirementComment = lazy.Regexp(`(^|\s)#.*`)
	requirementHash    = lazy.Regexp(`\s+--hash[= ](\w+:\w+)`)
	buildOption        = lazy.Regexp(`\s+(?:--config-settings|--global-option|--install-option|-C)[= ]\S+`)
	requirementOption  = lazy.Regexp(`^(--[\w-]+|-\w)(?:\s*=\s*|\s*)(.*)$`)

	isSwitch  = lang.OneOf("--pre", "--prefer-binary", "--no-index", "--require-hashes")
	takesPath = lang.OneOf("-r", "-c", "-f", "--requirement", "--constraint", "--find-links")
)

// readRequirements reads a published file in pip's requirements format, with the files that it includes.
func readRequirements(s *skill.Skill, name string) *manifest {
	m := &manifest{source: name}
	if err := m.include(s, name); err != nil {
		m.faults = append(m.faults, fault{Place: skill.Place{File: name}, subject: name, problem: err.Error()})
	}
	return m
}

// include adds what a requirements file lists.
func (m *manifest) include(s *skill.Skill, name string) error {
	r := requirementsReader{manifest: m, skill: s, seen: map[string]bool{}}
	return r.read(name)
}

type requirementsReader struct {
	*manifest
	skill *skill.Skill
	// seen ends a cycle of files that include each other.
	seen map[string]bool
}

func (r requirementsReader) read(name string) error {
	if r.seen[name] {
		return nil
	}
	r.seen[name] = true
	text, err := r.skill.Read(name)
	if err != nil {
		return err
	}
	if name != r.source {
		r.included = append(r.included, name)
	}
	for number, line := range logicalLines(text) {
		at := skill.Place{File: name, Line: number}
		if !strings.HasPrefix(line, "-") {
			r.requirement(line, at)
			continue
		}
		for _, option := range splitOptions(line) {
			r.option(option, at)
		}
	}
	return nil
}

// logicalLines yields each line with its number, with continued lines joined and comments removed.
func logicalLines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		lines := strings.Split(text, "\n")
		for i := 0; i < len(lines); i++ {
			number := i + 1
			var joined strings.Builder
			for ; isContinued(lines[i]) && i+1 < len(lines); i++ {
				joined.WriteString(strings.TrimSuffix(lines[i], `\`))
			}
			joined.WriteString(lines[i])
			if !yield(number, strings.TrimSpace(requirementComment().ReplaceAllString(joined.String(), ""))) {
				return
			}
		}
	}
}

func isContinued(line string) bool {
	return strings.HasSuffix(line, `\`) && !strings.HasPrefix(strings.TrimSpace(line), "#")
}

func (r requirementsReader) requirement(line string, at skill.Place) {
	var hashes []string
	for _, hash := range requirementHash().FindAllStringSubmatch(line, -1) {
		hashes = append(hashes, hash[1])
	}
	line = requirementHash().ReplaceAllString(line, "")
	line = buildOption().ReplaceAllString(line, "")
	r.add(line, at, hashes...)
}

// splitOptions splits a line into options, each with its value and without quotes.
func splitOptions(line string) (options []string) {
	words := strings.Fields(line)
	commands, _ := shell.Parse("pip " + line)
	if len(commands) == 1 && !strings.ContainsAny(line, "&;<>") { // which a shell would misread in a URL
		words = commands[0].Args[1:]
	}
	for _, word := range words {
		if strings.HasPrefix(word, "-") || len(options) == 0 {
			options = append(options, word)
		} else {
			options[len(options)-1] += " " + word
		}
	}
	return options
}

// option handles one option. Only those that pip defines for requirements
// files are passed on, each rebuilt from its one value.
func (r requirementsReader) option(text string, at skill.Place) {
	flag, value := r.parseOption(text, at)
	beside := path.Join(path.Dir(at.File), value)
	besideURL := (&url.URL{Scheme: "file", Path: filepath.Join(r.skill.Dir, beside)}).String()
	missing := fault{Place: at, subject: text, problem: beside + " is not among the skill's published files"}
	switch flag {
	case "-r", "--requirement":
		if r.read(beside) != nil {
			r.faults = append(r.faults, missing)
		}
	case "-c", "--constraint":
		switch {
		case strings.Contains(value, "://"):
			r.options = append(r.options, "--constraint "+value)
		case r.skill.Has(beside):
			r.options = append(r.options, "--constraint "+besideURL)
		default:
			r.faults = append(r.faults, missing)
		}
	case "-f", "--find-links":
		if r.skill.Has(beside) || beside == "." {
			value = besideURL
		}
		r.options = append(r.options, "--find-links "+value)
	case "-i", "--index-url", "--extra-index-url", "--trusted-host", "--no-binary", "--only-binary",
		"--pre", "--prefer-binary", "--no-index":
		r.options = append(r.options, strings.TrimSpace(flag+" "+value))
	case "--require-hashes": // implied by the hashes themselves
	case "-e", "--editable":
		r.editable(text, value, at)
	default:
		r.others = append(r.others, other{text: text})
	}
}

// parseOption returns no flag for an option that is malformed.
func (r requirementsReader) parseOption(text string, at skill.Place) (flag, value string) {
	parts := requirementOption().FindStringSubmatch(text)
	if parts == nil {
		return "", ""
	}
	flag = parts[1]
	value = parts[2]
	if isSwitch(flag) != (value == "") {
		return "", ""
	}
	// Only a published path may hold a space, as it goes on as a URL or not at all.
	isPublished := takesPath(flag) && r.skill.Has(path.Join(path.Dir(at.File), value))
	if strings.ContainsAny(value, " \t") && !isPublished {
		return "", ""
	}
	return flag, value
}

func (r requirementsReader) editable(text, value string, at skill.Place) {
	requirement, ok := ParseRequirement(value)
	if !ok {
		r.others = append(r.others, other{text: text})
		return
	}
	requirement.Text = "-e " + value
	requirement.File = at.File
	requirement.Line = at.Line
	r.requirements = append(r.requirements, requirement)
}
