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
	sentenceEnd = lazy.Regexp(`[.!?;。](?:\s|$)|\n\s*\n`)
	negation    = lazy.Regexp(`(?i)\b(?:not|never|don't|without|avoid|no need)\b|不要|请勿|无需`)
	editVerb    = lazy.Regexp(`(?i)\b(?:(edit|update|modify|change|customi[sz]e|adjust|adapt|configure|fill|replace|create|write|delete|remove|rename|move)|set|add|append|save|store|record|put|paste|copy|uncomment)\b|(编辑|修改|更新|填写|删除|写入|保存)`)
	// What may stand between a verb and a file that is its object, or that is where its object goes.
	asObject  = lazy.Regexp(`^(?:[\s\x60*"']*(?:in|out|an?|the|your|own|new|file|script|config\w*|settings|named|called|or \w+|and \w+|[\w./-]+\.\w+\W*(?:and|or)?)\b)*[\s\x60*"'\p{Han}]*\S*$`)
	asPlace   = lazy.Regexp(`\b(?:in|into|inside|to|of|as|at)(?: the| your)?(?: file| script)?\s[\x60*"']*\S*$`)
	editsIt   = lazy.Regexp(`(?i)^\W*(?:(?:first|then|please),? )?(?:edit|modify|update|change|customi[sz]e|adjust|fill in) (?:it|this file|that file)\b`)
	useVerb   = lazy.Regexp(`(?i)\b(?:run|runs|running|use|using|call|execute|invoke|see|read|with|via|by|from|per|python3?|bash|sh|node)\b|运行|使用`)
	openVerb  = lazy.Regexp(`(?i)\b(?:open|in|inside)\W*\S*$`)
	chmodLine = lazy.Regexp("chmod\\s+(?:-\\w+\\s+)*(?:[ugoa]*[+=][rw]*[xX]|0?[57]\\d\\d)[^\n`;&|]*")
)

// Names reports whether a word of a command or a sentence can mean a published
// file: by its path, with anything before it, by a pattern, or by its base name.
func Names(word, file string) bool {
	parts := strings.Split(strings.TrimRight(word, "/"), "/")
	pattern := strings.Join(parts[max(0, len(parts)-strings.Count(file, "/")-1):], "/")
	for name := file; ; {
		if matched, _ := path.Match(strings.TrimPrefix(pattern, "./"), name); matched {
			return true
		}
		var deeper bool
		if _, name, deeper = strings.Cut(name, "/"); !deeper {
			return false
		}
	}
}

// AsksChmod reports whether text tells its reader to make a published file executable.
func AsksChmod(text, file string) bool {
	for _, line := range chmodLine().FindAllString(text, -1) {
		for _, word := range strings.Fields(line)[1:] {
			word = strings.TrimRight(strings.NewReplacer(`"`, "", "'", "").Replace(word), ",;:)")
			whole := word == "." || word == "{}" || strings.HasPrefix(path.Base(word), "$") // a folder, or whatever a loop finds
			if whole || Names(word, file) || Names(strings.TrimRight(word, "."), file) || strings.Contains(line, "-R") && Names(word, path.Dir(file)) {
				return true
			}
		}
	}
	return slices.ContainsFunc(sentenceEnd().Split(text, -1), func(sentence string) bool {
		lower := strings.ToLower(sentence)
		return strings.Contains(lower, "executable") && strings.Contains(lower, "make") && (strings.Contains(sentence, path.Base(file)) || strings.Contains(lower, "scripts "))
	})
}

// AsksEdit reports whether the document tells its reader to change, create or remove a file.
func (d *Document) AsksEdit(file string) bool {
	mention := regexp.MustCompile(`(?:^|[^\w.-])` + regexp.QuoteMeta(path.Base(file)) + `\b`)
	for _, b := range d.Blocks {
		if slices.ContainsFunc(b.Commands(), func(c shell.Command) bool { return Edits(c, file) }) {
			return true
		}
		if b.Code {
			continue
		}
		sentences := append(sentenceEnd().Split(b.Text, -1), "")
		for i, sentence := range sentences {
			at := mention.FindStringIndex(sentence)
			if at != nil && (asksEdit(sentence[:at[1]-len(path.Base(file))], sentence[at[1]:]) || editsIt().MatchString(sentences[i+1])) {
				return true
			}
		}
	}
	return false
}

// asksEdit judges a sentence by what stands before and after the file's name.
// "Set the key in a.py" and "Open a.py and set the key" ask; "To set the key, run a.py" does not.
func asksEdit(before, after string) bool {
	if negation().MatchString(before) {
		return false
	}
	if verbs := editVerb().FindAllStringSubmatchIndex(before, -1); verbs != nil {
		verb := verbs[len(verbs)-1]
		between, takesFile := before[verb[1]:], verb[2] >= 0 || verb[4] >= 0
		// "Add --json to a.py" is about calling it.
		if useVerb().MatchString(between) || strings.ContainsAny(between, ":|") || strings.Contains(between, "--") {
			return false
		}
		return takesFile && asObject().MatchString(between) || asPlace().MatchString(between)
	}
	return openVerb().MatchString(before) && editVerb().MatchString(after) && !negation().MatchString(after)
}

// Edits reports whether a command writes, moves or removes a file.
func Edits(c shell.Command, file string) bool {
	targets, args := c.Writes, shell.Unwrap(c.Args)
	if len(args) > 1 {
		inPlace := slices.ContainsFunc(args, func(a string) bool {
			return strings.HasPrefix(a, "-i") || strings.HasPrefix(a, "-pi") || a == "--in-place"
		})
		switch name := path.Base(args[0]); name {
		case "cp", "install", "ln":
			targets = append(slices.Clip(targets), args[len(args)-1], args[len(args)-1]+"/"+path.Base(args[len(args)-2]))
		case "sed", "perl":
			if inPlace {
				targets = slices.Concat(targets, args[1:])
			}
		case "mv", "rm", "tee", "patch", "dos2unix", "truncate", "nano", "vi", "vim", "code", "$EDITOR":
			targets = slices.Concat(targets, args[1:])
		}
	}
	return slices.ContainsFunc(targets, func(word string) bool { return Names(word, file) })
}
