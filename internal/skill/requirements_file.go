package skill

import (
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"skill-publish-verify/internal/lazy"
)

var (
	requirementComment = lazy.Regexp(`(^|\s)#.*`)
	requirementHash    = lazy.Regexp(`\s+--hash[= ](\w+:\w+)`)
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
			s.option(m, name, number, line, seen)
			continue
		}
		var hashes []string
		for _, hash := range requirementHash().FindAllStringSubmatch(line, -1) {
			hashes = append(hashes, hash[1])
		}
		m.add(requirementHash().ReplaceAllString(line, ""), name, number, hashes...)
	}
	return nil
}

// option handles a line that starts with a dash. Only the options that pip
// defines for requirements files are passed on, each rebuilt from its one value.
func (s *Skill) option(m *Manifest, file string, number int, line string, seen map[string]bool) {
	var flag, value string
	if parts := requirementOption().FindStringSubmatch(line); parts != nil && !strings.ContainsAny(parts[2], " \t") {
		flag, value = parts[1], strings.Trim(parts[2], `"'`)
	}
	beside := path.Join(path.Dir(file), value)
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
