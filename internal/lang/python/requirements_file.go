package python

import (
	"iter"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

var (
	requirementComment = lazy.Regexp(`(^|\s)#.*`)
	leadingPath        = lazy.Regexp(`^[\w.][\w.+-]*/[\w./+-]*`)
	firstOption        = lazy.Regexp(`(?:^|\s)-`)
	requirementOption  = lazy.Regexp(`^(--[\w-]+|-\w)(?:\s*=\s*|\s*)(.*)$`)

	isSwitch = lang.OneOf("--pre", "--prefer-binary", "--no-index", "--require-hashes")
	// fileOptions are all that pip, in any recent version, defines for requirements files.
	fileOptions = strings.Fields(`
		--requirement --constraint --editable --index-url --pypi-url --extra-index-url --no-index --find-links
		--no-binary --only-binary --prefer-binary --require-hashes --pre --all-releases --only-final --trusted-host
		--use-feature --hash --config-settings --global-option --install-option`)
	shortOptions = map[string]string{
		"-r": "--requirement", "-c": "--constraint", "-e": "--editable", "-i": "--index-url", "-f": "--find-links",
		"-C": "--config-settings",
	}
)

// readRequirements reads a published file in pip's requirements format, with the files that it includes.
func readRequirements(s *skill.Skill, name string) *manifest {
	m := &manifest{source: name}
	r := requirementsReader{manifest: m, skill: s, seen: map[string]bool{}}
	if err := r.read(name); err != nil {
		m.refuse(name, skill.Place{File: name}, err.Error())
	}
	// Among what a skill keeps for reading, a file of that name may well be prose.
	if skill.IsMaterial(name) {
		for _, refusal := range m.refusals {
			m.others = append(m.others, other{text: refusal.Entry})
		}
		m.refusals = nil
		m.objections = nil
	}
	return m
}

// includeOrRefuse adds what a requirements file lists, for the entry that names it.
func (m *manifest) includeOrRefuse(s *skill.Skill, name, entry string, at skill.Place) {
	r := requirementsReader{manifest: m, skill: s, seen: map[string]bool{}}
	if r.read(name) != nil {
		m.refuse(entry, at, notPublished(name))
	}
}

func notPublished(name string) string { return name + " is not among the skill's published files" }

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
	r.checkRequirementsEncoding(r.skill, name, text)
	if name != r.source {
		r.included = append(r.included, name)
	}
	for number, line := range logicalLines(text) {
		r.line(line, skill.Place{File: name, Line: number})
	}
	return nil
}

// line reads a requirement with its options, or options alone.
func (r requirementsReader) line(line string, at skill.Place) {
	entry := line
	var options []option
	if first := firstOption().FindStringIndex(line); first != nil {
		entry = strings.TrimSpace(line[:first[0]])
		options = parseOptions(line[first[0]:])
	}
	var hashes []string
	for _, o := range options {
		switch {
		case o.problem != "":
			r.refuse(line, at, o.problem)
			return
		case entry == "":
			r.apply(o, at)
		case o.flag == "--hash" && !strings.ContainsAny(o.value, " \t"): // pip passes over most others here
			hashes = append(hashes, o.value)
		}
	}
	entry = r.asPath(entry, at)
	// pip puts in the values of variables first, so there is no telling what such an entry is.
	if entry != "" && (strings.Contains(entry, "${") || r.accepts(entry, at, false)) {
		r.checkVersion(entry, at)
		r.add(entry, at, hashes...)
	}
}

// asPath makes plain that an entry with a slash is a path, and has it start from the skill's folder.
func (r requirementsReader) asPath(entry string, at skill.Place) string {
	written := leadingPath().FindString(entry)
	beside := path.Join(path.Dir(at.File), written)
	switch rest := entry[len(written):]; {
	case written == "":
	case path.Dir(at.File) != "." && r.skill.Has(beside) && !r.skill.Has(path.Clean(written)):
		return "./" + beside + rest
	case written[0] != '.' && r.skill.Has(path.Clean(written)):
		return "./" + entry
	}
	return entry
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

// option is one option on a line.
type option struct {
	// flag is in its long form. It is "" for words that pip passes over.
	flag, value string
	text        string
	// problem says why pip refuses it.
	problem string
}

func parseOptions(line string) (options []option) {
	for _, text := range splitOptions(line) {
		o := option{text: text}
		if parts := requirementOption().FindStringSubmatch(text); parts != nil {
			o.flag = longOption(parts[1])
			o.value = parts[2]
		}
		switch first, _, _ := strings.Cut(text, " "); {
		case first == "-", first == "--":
		case o.flag == "":
			o.problem = "pip has no such option for a requirements file"
		case o.value == "" && !isSwitch(o.flag):
			o.problem = "the option needs a value"
		}
		options = append(options, o)
	}
	return options
}

// longOption returns the option that a flag stands for, as pip takes any start of one that fits no other; or "".
func longOption(flag string) string {
	if slices.Contains(fileOptions, flag) {
		return flag
	}
	fitting := slices.DeleteFunc(slices.Clone(fileOptions), func(o string) bool { return !strings.HasPrefix(o, flag) })
	if len(fitting) == 1 {
		return fitting[0]
	}
	return shortOptions[flag]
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

// apply handles an option on a line with no requirement. Each that is passed on is rebuilt from its one value.
func (r requirementsReader) apply(o option, at skill.Place) {
	beside := path.Join(path.Dir(at.File), o.value)
	isPublished := r.skill.Has(beside) || beside == "."
	isURL := strings.Contains(o.value, "://")
	isOneWord := !strings.ContainsAny(o.value, " \t")
	switch {
	case isSwitch(o.flag):
		if o.flag != "--require-hashes" { // which the hashes themselves imply
			r.options = append(r.options, o.flag)
		}
	case o.flag == "--requirement" && !isURL:
		if r.read(beside) != nil {
			r.refuse(o.text, at, notPublished(beside))
		}
	case isPublished && (o.flag == "--constraint" || o.flag == "--find-links"):
		r.options = append(r.options, o.flag+" "+fileURL(r.skill.Dir, beside))
	case o.flag == "--constraint" && !isURL:
		r.refuse(o.text, at, notPublished(beside))
	case o.flag == "--editable":
		r.editable(o, at)
	case o.flag == "" || !isOneWord:
		r.others = append(r.others, other{text: o.text})
	case o.flag == "--requirement":
		r.requirements = append(r.requirements, lang.Requirement{Text: "-r " + o.value, File: at.File, Line: at.Line})
	default:
		r.options = append(r.options, o.flag+" "+o.value)
	}
}

func (r requirementsReader) editable(o option, at skill.Place) {
	value := r.asPath(o.value, at)
	requirement, ok := ParseRequirement(value)
	if !ok {
		r.others = append(r.others, other{text: o.text})
		return
	}
	requirement.Text = "-e " + value
	requirement.File = at.File
	requirement.Line = at.Line
	r.requirements = append(r.requirements, requirement)
}
