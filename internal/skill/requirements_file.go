package skill

import (
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

var (
	requirementComment = lazy.Regexp(`(^|\s)#.*`)
	requirementHash    = lazy.Regexp(`\s+--hash[= ](\w+:\w+)`)
	buildOption        = lazy.Regexp(`\s+(?:--config-settings|--global-option|--install-option|-C)[= ]\S+`)
	requirementOption  = lazy.Regexp(`^(--[\w-]+|-\w)(?:\s*=\s*|\s*)(.*)$`)
)

// Requirements reads a published file in pip's requirements format, with the files that it includes.
func (s *Skill) Requirements(name string) Manifest {
	m := Manifest{Source: name}
	if err := s.include(&m, name, map[string]bool{}); err != nil {
		m.Faults = append(m.Faults, Fault{File: name, Subject: name, Problem: err.Error()})
	}
	return m
}

func (s *Skill) include(m *Manifest, name string, seen map[string]bool) error {
	if seen[name] {
		return nil
	}
	seen[name] = true
	text, err := s.Read(name)
	if err != nil {
		return err
	}
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		number := i + 1
		var joined strings.Builder
		for ; strings.HasSuffix(lines[i], `\`) && !strings.HasPrefix(strings.TrimSpace(lines[i]), "#") && i+1 < len(lines); i++ {
			joined.WriteString(strings.TrimSuffix(lines[i], `\`))
		}
		line := strings.TrimSpace(requirementComment().ReplaceAllString(joined.String()+lines[i], ""))
		if strings.HasPrefix(line, "-") {
			for _, option := range splitOptions(line) {
				s.option(m, name, number, option, seen)
			}
			continue
		}
		var hashes []string
		for _, hash := range requirementHash().FindAllStringSubmatch(line, -1) {
			hashes = append(hashes, hash[1])
		}
		m.add(buildOption().ReplaceAllString(requirementHash().ReplaceAllString(line, ""), ""), name, number, hashes...)
	}
	return nil
}

// splitOptions splits a line into options, each with its value and without quotes.
func splitOptions(line string) (options []string) {
	commands, _ := shell.Parse("pip " + line)
	if len(commands) != 1 || strings.ContainsAny(line, "&;<>") { // which a shell would misread in a URL
		commands = []shell.Command{{Args: strings.Fields("pip " + line)}}
	}
	for _, word := range commands[0].Args[1:] {
		if strings.HasPrefix(word, "-") || len(options) == 0 {
			options = append(options, word)
		} else {
			options[len(options)-1] += " " + word
		}
	}
	return options
}

// option handles one option of a line that starts with a dash. Only the options that pip
// defines for requirements files are passed on, each rebuilt from its one value.
func (s *Skill) option(m *Manifest, file string, number int, line string, seen map[string]bool) {
	var flag, value string
	if parts := requirementOption().FindStringSubmatch(line); parts != nil {
		flag, value = parts[1], parts[2]
	}
	beside := path.Join(path.Dir(file), value)
	// Only a published path may hold a space, as it goes on as a URL or not at all.
	isSwitch := slices.Contains([]string{"--pre", "--prefer-binary", "--no-index", "--require-hashes"}, flag)
	if isSwitch != (value == "") || strings.ContainsAny(value, " \t") && (!s.Has(beside) || !slices.Contains([]string{"-r", "-c", "-f", "--requirement", "--constraint", "--find-links"}, flag)) {
		flag = ""
	}
	besideURL := (&url.URL{Scheme: "file", Path: filepath.Join(s.Dir, beside)}).String()
	missing := Fault{File: file, Line: number, Subject: line, Problem: beside + " is not among the skill's published files"}
	switch flag {
	case "-r", "--requirement":
		if s.include(m, beside, seen) != nil {
			m.Faults = append(m.Faults, missing)
		}
	case "-c", "--constraint":
		switch {
		case strings.Contains(value, "://"):
			m.Options = append(m.Options, "--constraint "+value)
		case s.Has(beside):
			m.Options = append(m.Options, "--constraint "+besideURL)
		default:
			m.Faults = append(m.Faults, missing)
		}
	case "-f", "--find-links":
		if s.Has(beside) || beside == "." {
			value = besideURL
		}
		m.Options = append(m.Options, "--find-links "+value)
	case "-i", "--index-url", "--extra-index-url", "--trusted-host", "--no-binary", "--only-binary", "--pre", "--prefer-binary", "--no-index":
		m.Options = append(m.Options, strings.TrimSpace(flag+" "+value))
	case "--require-hashes": // implied by the hashes themselves
	case "-e", "--editable":
		if r, ok := ParseRequirement(value); ok {
			r.Text, r.File, r.Line = "-e "+value, file, number
			m.Requirements = append(m.Requirements, r)
			return
		}
		fallthrough
	default:
		m.Others = append(m.Others, Other{Text: line})
	}
}
