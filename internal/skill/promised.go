package skill

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

// Promised is all that a skill tells its users to install: declared in a
// manifest, or documented in an install line or a PEP 723 block.
type Promised struct {
	Python []Requirement `json:"python,omitempty"`
	Node   []string      `json:"node,omitempty"`
	// Listed are the normalised words of "compatibility", of sections headed
	// Requirements or the like, and of sentences that say a package is needed. One
	// that is named there counts as documented; one named anywhere else in prose does not.
	Listed []string `json:"listed,omitempty"`
}

var (
	installHint     = lazy.Regexp(`\b(?:pip[\d.]*|pipx|conda|mamba|micromamba|pixi|uv|poetry|pdm|pipenv|npm|pnpm|yarn|bun) +(?:-\S+ +)*(?:(?:pip|tool) +)?(?:install|add|i|run)\b[^\n` + "`" + `]*`)
	commandStart    = lazy.Regexp("(?:^|[`$!%;&]|\\s-m|\\buv|sudo)$")
	needsHeading    = lazy.Regexp(`(?i)\b(?:dependenc|requirements\b|prerequisite|required (?:packages|libraries))|依赖`)
	needsLabel      = lazy.Regexp(`(?i)^\W*(?:requires|requirements?|dependenc(?:y|ies)|prerequisites?|(?:required|python) (?:packages|libraries))\W*:`)
	needsSentence   = lazy.Regexp(`(?i)\b(?:requires|needs|depends on|install)\b[^\n]{0,80}\b(?:packages?|librar(?:y|ies)|modules?|pip|npm|python ?3)\b|依赖|需要?安装`)
	notNeeded       = lazy.Regexp(`(?i)\b(?:no|not|without|never|instead of)\b[^;\n().]*|[\w.-]+\W{0,3}(?:is|are) not (?:needed|required)`)
	systemPackage   = lazy.Regexp(`\bpython3-([a-z][\w-]+)`)
	selfInstall     = lazy.Regexp(`["']pip3?["'],\s*["']install["'][^\n]*`)
	packageWord     = lazy.Regexp(`[A-Za-z][\w.-]*[A-Za-z0-9]`)
	quotedRequisite = lazy.Regexp(`["']([A-Za-z][^"'\n]*)["']`)
)

// Promised gathers what the skill's manifests, documents and scripts promise.
func (s *Skill) Promised() Promised {
	if s.promised != nil {
		return *s.promised
	}
	p := &Promised{}
	for _, m := range s.Manifests() {
		p.Python = append(p.Python, m.Requirements...)
		for _, other := range m.Others {
			p.list(other.Text)
		}
	}
	for _, name := range s.Files {
		switch base := path.Base(name); {
		case name == s.Main:
			p.addDocument(s.Document())
		case IsDocument(name):
			// Most reference pages have nothing of the kind, and need no parsing.
			if text, _ := s.Read(name); mayInstall(text) || !strings.Contains(name, "/") {
				p.addDocument(ParseDocument(name, text))
			}
		case IsSample(name):
		case IsPython(name):
			p.Python = append(p.Python, s.scriptDependencies(name)...)
			if head := s.Head(name, 16<<10); strings.Contains(head, "install") {
				p.list(strings.Join(selfInstall().FindAllString(head, -1), "\n"))
			}
			if base == "setup.py" {
				p.listQuoted(s, name)
			}
		case IsShell(name):
			text, _ := s.Read(name)
			p.addInstallLines(name, 1, text)
		case isRequirements(name):
			p.Python = append(p.Python, s.Requirements(name).Requirements...)
		case base == PackageJSON:
			packages, _ := s.NodePackages(name)
			for _, pkg := range packages {
				p.Node = append(p.Node, pkg.Name)
			}
		case base == "pyproject.toml": // for its optional dependencies
			p.listQuoted(s, name)
		case base == "environment.yml", base == "Pipfile", base == "setup.cfg":
			text, _ := s.Read(name)
			p.list(text)
		}
	}
	for _, key := range []string{"compatibility", "metadata", "requires", "requirements"} {
		if field, ok := s.Front.Get(key); ok {
			p.addField(field.Value, field.Line, key != "metadata")
		}
	}
	slices.Sort(p.Listed)
	p.Listed, s.promised = slices.Compact(p.Listed), p
	return *p
}

func (p *Promised) list(text string) {
	for _, word := range packageWord().FindAllString(notNeeded().ReplaceAllString(text, ""), -1) {
		p.Listed = append(p.Listed, Normalize(word))
	}
}

func (p *Promised) listQuoted(s *Skill, name string) {
	text, _ := s.Read(name)
	for _, m := range quotedRequisite().FindAllStringSubmatch(text, -1) {
		if r, ok := ParseRequirement(m[1]); ok {
			p.Listed = append(p.Listed, r.Name)
		}
	}
}

// addField reads a frontmatter value. Hosts keep their own lists under
// metadata.<host>.requires and .install, whatever the host is called.
func (p *Promised) addField(node *yaml.Node, line int, listing bool) {
	if node.Kind == yaml.ScalarNode && listing {
		p.list(node.Value)
		p.addInstallLines(FileName, line, node.Value)
	}
	for i, child := range node.Content {
		opens := node.Kind == yaml.MappingNode && i%2 == 1 && slices.Contains([]string{"requires", "install", "dependencies"}, node.Content[i-1].Value)
		p.addField(child, line, listing || opens)
	}
}

func (p *Promised) addDocument(d *Document) {
	labelled := false // the block before was "Requirements:", and a list may follow
	for _, b := range d.Blocks {
		p.addInstallLines(d.Path, b.Line, b.Text)
		label := needsLabel().MatchString(b.Text)
		if label || labelled || len(b.Headings) > 0 && needsHeading().MatchString(b.Headings[len(b.Headings)-1]) {
			p.list(b.Text)
		} else if !b.Code && d.Path == FileName && slices.ContainsFunc([]string{"equires", "eeds", "epends on", "nstall", "依赖", "安装"}, func(hint string) bool { return strings.Contains(b.Text, hint) }) {
			for _, sentence := range sentenceEnd().Split(b.Text, -1) {
				if needsSentence().MatchString(sentence) && !negation().MatchString(sentence) {
					p.list(sentence)
				}
			}
		}
		labelled = label && strings.HasSuffix(strings.TrimRight(b.Text, "*_ \n"), ":") || labelled && len(b.Text) < 80 && !slices.Contains(b.Headings, b.Text)
	}
}

func mayInstall(text string) bool {
	return slices.ContainsFunc([]string{" install", "uv add", "poetry add", "pdm add", "pixi add", "npm add", "yarn add", "bun add", "--with", "npm i "}, func(hint string) bool { return strings.Contains(text, hint) })
}

// addInstallLines finds install commands wherever they stand: in a fence of any
// language, in a comment, in a code span or in the middle of a sentence.
func (p *Promised) addInstallLines(file string, line int, text string) {
	if !mayInstall(text) {
		return
	}
	for _, m := range systemPackage().FindAllStringSubmatch(text, -1) {
		p.list(m[1])
		if name, known := Distribution(m[1]); known {
			p.list(name)
		}
	}
	// A continued line is joined for the search, with a vertical tab left to count it by.
	text, seen := strings.ReplaceAll(text, "\\\n", "\\ \v"), 0
	for _, at := range installHint().FindAllStringIndex(text, -1) {
		line += strings.Count(text[seen:at[0]], "\n") + strings.Count(text[seen:at[0]], "\v")
		seen = at[0]
		source := strings.ReplaceAll(text[at[0]:at[1]], "\\ \v", " ")
		source = strings.NewReplacer("、", " ", "，", " ", "。", " ").Replace(source)
		commands := shell.ParseExample(source)
		if len(commands) == 0 { // prose around it, or the quote that it stands in, breaks the syntax
			commands = []shell.Command{{Args: strings.FieldsFunc(source, func(r rune) bool { return strings.ContainsRune(" \t'\"()", r) })}}
		}
		before := strings.TrimRight(text[strings.LastIndexByte(text[:at[0]], '\n')+1:at[0]], " \t")
		from := Requirement{File: file, Line: line, InSentence: IsDocument(file) && !commandStart().MatchString(before)}
		for _, c := range commands {
			if in, ok := c.Install(); ok {
				p.addInstall(c, in, from)
			}
		}
		// A second command may hide in a comment on the same line.
		if _, comment, ok := strings.Cut(source, " #"); ok {
			p.addInstallLines(file, line, comment)
		}
	}
}

func (p *Promised) addInstall(c shell.Command, in shell.Install, from Requirement) {
	for _, i := range in.Packages {
		if in.Ecosystem == shell.Node {
			p.Node = append(p.Node, shell.PackageNames(c.Args[i])...)
			continue
		}
		entries := shell.PackageNames(c.Args[i])
		if whole, ok := ParseRequirement(c.Args[i]); ok && len(entries) <= 1 {
			entries = []string{whole.Text}
		}
		for _, entry := range entries {
			if r, ok := ParseRequirement(entry); ok && in.Ecosystem == shell.Python {
				r.File, r.Line, r.InSentence = from.File, from.Line, from.InSentence
				p.Python = append(p.Python, r)
			}
		}
	}
}

// Without returns p less the Python requirements that drop selects.
func (p Promised) Without(drop func(Requirement) bool) Promised {
	p.Python = slices.DeleteFunc(slices.Clone(p.Python), drop)
	return p
}

// AddDocumented adds the promised packages that the manifest lacks. Of an install
// line, only what SKILL.md or a README gives counts, and only by name: further
// documents show options, and a sentence may run on after the command.
func (m *Manifest) AddDocumented(p Promised) {
	for _, r := range p.Python {
		primary := !IsDocument(r.File) || !strings.Contains(r.File, "/")
		if primary && !r.InSentence && r.Name != "" && !strings.Contains(r.Text, "/") && !slices.ContainsFunc(m.Requirements, func(have Requirement) bool { return have.Name == r.Name && len(r.Extras) == 0 }) {
			m.add(r.Text, r.File, r.Line)
		}
	}
}

// HasPython reports whether a distribution is promised, by its normalised name.
func (p Promised) HasPython(name string) bool {
	return slices.ContainsFunc(p.Python, func(r Requirement) bool { return r.Name == name }) || p.lists(name)
}

// HasSource reports whether the skill in dir promises a package by where it
// comes from: a repository, or a folder of its own.
func (p Promised) HasSource(source, dir string) bool {
	return source != "" && slices.ContainsFunc(p.Python, func(r Requirement) bool {
		if !strings.Contains(r.Text, "://") {
			return r.Name == "" && disk.Within(dir, source)
		}
		return strings.Contains(r.Text, strings.TrimSuffix(source, ".git"))
	})
}

// HasNode reports whether an npm package is promised.
func (p Promised) HasNode(name string) bool {
	return slices.Contains(p.Node, name) || p.lists(Normalize(name))
}

func (p Promised) lists(word string) bool {
	_, found := slices.BinarySearch(p.Listed, word)
	return found
}
