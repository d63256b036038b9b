package skill

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

var (
	// An editVerb has a group if the file can be its object ("edit a.py"), and not only a place ("set it in a.py").
	editVerb = lazy.Regexp(`(?i)\b(?:(edit|update|modify|change|customi[sz]e|adjust|adapt|configure|fill|replace|` +
		`create|write|delete|remove|rename|move)|set|add|append|save|store|record|put|paste|copy|uncomment)\b|` +
		`(编辑|修改|更新|填写|删除|写入|保存)`)
	// asObject and asPlace match what may stand between such a verb and the file.
	asObject = lazy.Regexp(`^(?:[\s\x60*"']*(?:in|out|an?|the|your|own|new|file|script|config\w*|settings|named|` +
		`called|or \w+|and \w+|[\w./-]+\.\w+\W*(?:and|or)?)\b)*[\s\x60*"'\p{Han}]*\S*$`)
	asPlace = lazy.Regexp(`\b(?:in|into|inside|to|of|as|at)(?: the| your)?(?: file| script)?\s[\x60*"']*\S*$`)
	editsIt = lazy.Regexp(`(?i)^\W*(?:(?:first|then|please),? )?` +
		`(?:edit|modify|update|change|customi[sz]e|adjust|fill in) (?:it|this file|that file)\b`)
	useVerb = lazy.Regexp(`(?i)\b(?:run|runs|running|use|using|call|execute|invoke|see|read|with|via|by|from|per|` +
		`python3?|bash|sh|node|pass|feed|pipe|send|give|hand|supply|submit)\b|运行|使用`)
	openVerb  = lazy.Regexp(`(?i)\b(?:open|in|inside)\W*\S*$`)
	chmodLine = lazy.Regexp(`chmod\s+(?:-\w+\s+)*(?:[ugoa]*[+=][rw]*[xX]|0?[57]\d\d)[^\n\x60;&|]*`)
)

// canMean reports whether a word of a command or a sentence can mean a published
// file: by its path, with anything before it, by a pattern, or by its base name.
func canMean(word, file string) bool {
	parts := strings.Split(strings.TrimRight(word, "/"), "/")
	depth := strings.Count(file, "/") + 1
	pattern := strings.TrimPrefix(strings.Join(parts[max(0, len(parts)-depth):], "/"), "./")
	for range depth {
		if matched, _ := path.Match(pattern, file); matched {
			return true
		}
		_, file, _ = strings.Cut(file, "/")
	}
	return false
}

// AsksChmod reports whether text tells its reader to make a published file executable.
func AsksChmod(text, file string) bool {
	for _, line := range chmodLine().FindAllString(text, -1) {
		if chmodCovers(line, file) {
			return true
		}
	}
	return slices.ContainsFunc(Sentences(text), func(sentence string) bool {
		lower := strings.ToLower(sentence)
		if !strings.Contains(lower, "make") || !strings.Contains(lower, "executable") {
			return false
		}
		return strings.Contains(sentence, path.Base(file)) || strings.Contains(lower, "scripts ")
	})
}

func chmodCovers(line, file string) bool {
	unquote := strings.NewReplacer(`"`, "", "'", "")
	for _, word := range strings.Fields(line)[1:] {
		word = strings.TrimRight(unquote.Replace(word), ",;:)")
		switch {
		case word == ".", word == "{}", strings.HasPrefix(path.Base(word), "$"): // a folder, or what a loop finds
			return true
		case canMean(word, file), canMean(strings.TrimRight(word, "."), file):
			return true
		case strings.Contains(line, "-R") && canMean(word, path.Dir(file)):
			return true
		}
	}
	return false
}

// AsksEdit reports whether the document tells its reader to change, create or remove a file.
func (d *Document) AsksEdit(file string) bool {
	base := path.Base(file)
	mention := regexp.MustCompile(`(?:^|[^\w.-])` + regexp.QuoteMeta(base) + `\b`)
	for _, b := range d.Blocks {
		if slices.ContainsFunc(b.Commands(), func(c shell.Command) bool { return Edits(c, file) }) {
			return true
		}
		if b.Code || !strings.Contains(b.Text, base) {
			continue
		}
		sentences := append(Sentences(b.Text), "")
		for i, sentence := range sentences {
			at := mention.FindStringIndex(sentence)
			if at == nil {
				continue
			}
			if asksEdit(sentence[:at[1]-len(base)], sentence[at[1]:]) || editsIt().MatchString(sentences[i+1]) {
				return true
			}
		}
	}
	return false
}

// asksEdit judges a sentence by what stands before and after the file's name.
// "Set the key in a.py" and "Open a.py and set the key" ask; "To set the key, run a.py" does not.
func asksEdit(before, after string) bool {
	if Negates(before) {
		return false
	}
	verbs := editVerb().FindAllStringSubmatchIndex(before, -1)
	if verbs == nil {
		return openVerb().MatchString(before) && editVerb().MatchString(after) && !Negates(after)
	}
	verb := verbs[len(verbs)-1]
	between := before[verb[1]:]
	// "Add --json to a.py" is about calling it.
	if useVerb().MatchString(between) || strings.ContainsAny(between, ":|") || strings.Contains(between, "--") {
		return false
	}
	takesFile := verb[2] >= 0 || verb[4] >= 0
	return takesFile && asObject().MatchString(between) || asPlace().MatchString(between)
}

// Edits reports whether a command writes, moves or removes a file.
func Edits(c shell.Command, file string) bool {
	targets := slices.Concat(c.Writes, changedBy(shell.Unwrap(c.Args)))
	return slices.ContainsFunc(targets, func(word string) bool { return canMean(word, file) })
}

// changedBy returns the arguments that may name a file which a well-known program changes.
func changedBy(args []string) []string {
	if len(args) < 2 {
		return nil
	}
	switch path.Base(args[0]) {
	case "cp", "install", "ln":
		destination := args[len(args)-1]
		return []string{destination, destination + "/" + path.Base(args[len(args)-2])}
	case "sed", "perl":
		if slices.ContainsFunc(args, isInPlaceOption) {
			return args[1:]
		}
	case "mv", "rm", "tee", "patch", "dos2unix", "truncate", "nano", "vi", "vim", "code", "$EDITOR":
		return args[1:]
	}
	return nil
}

func isInPlaceOption(arg string) bool {
	return strings.HasPrefix(arg, "-i") || strings.HasPrefix(arg, "-pi") || arg == "--in-place"
}
