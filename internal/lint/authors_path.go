package lint

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

// authorsPath is a place where a command reaches the skill through the folder in which its author keeps it.
type authorsPath struct {
	at skill.Place
	// folder is as written, with its last slash.
	folder string
	// written is the whole path.
	written string
}

var (
	// hostsFolder matches where an agent or its container keeps skills, and standIn a path that is to be filled in.
	// Both are for a path less its home.
	hostsFolder = lazy.Regexp(`/\.\w|^/(?:mnt|tmp)/|^/(?:(?:app|workspace)/)?skills/|(?i:claw|molt)`)
	standIn     = lazy.Regexp(`(?i)[$<{\[*…]|\.\.\.|\b(?:path|your|absolute|wherever|some|example)|^/my[-_]`)
	// putsThere matches the start of a line which has the user put something at the path that follows.
	putsThere = lazy.Regexp(`(?i)\b(?:cp|mv|ln|rsync|scp|mkdir|clone[sd]?|cop(?:y|ied)|move|put|place|extract|unzip|` +
		`tar|symlink|curl|wget|install(?:s|ed)? (?:\w+ ){0,2}(?:to|in|into|at|under))\b`)
	asksToAdjust = lazy.Regexp(`(?i)\b(?:adjust|replace|substitute|change|update)\b.*\b(?:path|location|folder|` +
		`directory)|\bwherever\b|\bwhere you\b`)
	isRoot = lang.OneOf("", "~", "$HOME", "${HOME}")
	isCd   = lang.OneOf("cd", "pushd")
)

func (p authorsPath) problem(f *facts) problem {
	edits := f.dropCd(p.at, p.folder)
	if rest, below := strings.CutPrefix(p.written, p.folder); below && rest != "" {
		edits = f.makeRelative(p.at, p.written, path.Clean(rest))
	}
	subject := p.folder
	if h := homeIn(p.folder); h != nil {
		subject = h.dir
	}
	return problem{
		kind:    finding.HardcodedPath,
		at:      p.at,
		subject: subject,
		message: "a command takes the skill to be in " + p.folder + ", where only its author has it",
		fix: "Take `" + p.folder + "` out of each command, `cd` and variable. " +
			"Write paths from the skill's own folder, and say that they are relative to the folder that holds SKILL.md.",
		certain: true,
		edits:   edits,
	}
}

func (f *facts) findAuthorsPaths() (found []authorsPath) {
	for _, line := range f.Lines {
		example := line.Example
		isMention := len(example.Args) == 1 && !line.Block.IsScript()
		if line.Skip != "" || isMention {
			continue
		}
		words := slices.Clone(example.Args)
		for _, setting := range example.Settings {
			words = append(words, setting.Value)
		}
		for _, written := range rootedPaths(words) {
			folder := f.folderOfSkill(written, line.Block, example)
			if folder != "" && f.isOnlyTheAuthors(folder, line.Place) {
				found = append(found, authorsPath{at: line.Place, folder: folder, written: written})
			}
		}
	}
	return found
}

// rootedPaths returns the paths from the root or the home, also those in an option, an alias or a list such as PATH.
func rootedPaths(words []string) (paths []string) {
	isSeparator := func(r rune) bool { return r == ' ' || r == '=' || r == ':' }
	for _, word := range words {
		for part := range strings.FieldsFuncSeq(word, isSeparator) {
			if root, rest, ok := strings.Cut(part, "/"); ok && isRoot(root) && !strings.HasPrefix(rest, "/") {
				paths = append(paths, part)
			}
		}
	}
	return paths
}

// folderOfSkill returns the start of a path that stands for the skill's folder, or "" if it leads elsewhere.
// A folder with the skill's name may hold its data, or the tool that it is about, so the name alone does not tell.
func (f *facts) folderOfSkill(written string, b *skill.Block, example *shell.Example) string {
	name, _ := f.fieldText("name")
	parts := strings.Split(strings.TrimSuffix(written, "/"), "/")
	for i := len(parts) - 1; i > 0; i-- {
		folder := strings.Join(parts[:i+1], "/") + "/"
		rest := path.Join(parts[i+1:]...)
		isOwnName := parts[i] == f.Folder || parts[i] == name
		isCode := f.HasFile(rest) && (f.Script(rest) != nil || languages.All.IsManifest(rest))
		isEntered := len(example.Args) == 0 || isCd(example.Args[0])
		switch {
		case isCode && (isOwnName || strings.Contains(rest, "/") && f.Script(rest) != nil):
			return folder
		case !isOwnName || rest != "" && !f.Has(rest):
		case parts[i-1] == "skills" && (isEntered || rest != ""), isEntered && f.usesOwnFile(b, rest):
			return folder
		}
	}
	return ""
}

// usesOwnFile reports whether a block names one of the scripts below a folder of the skill.
func (f *facts) usesOwnFile(b *skill.Block, dir string) bool {
	return slices.ContainsFunc(f.Scripts, func(script *lang.Script) bool {
		below, ok := strings.CutPrefix(script.Name, dir)
		return ok && strings.Contains(b.Text, strings.TrimPrefix(below, "/"))
	})
}

// isOnlyTheAuthors reports whether a user has no reason to have the skill in a folder.
func (f *facts) isOnlyTheAuthors(folder string, at skill.Place) bool {
	p := f.passageAt(at)
	if p.isGuarded() || p.isBadSample() {
		return false
	}
	if homePath().MatchString(folder) {
		h := homeIn(folder)
		if h == nil || !isSharedUser(h.user) {
			return h != nil
		}
	}
	below := folder[strings.IndexByte(folder, '/'):]
	above := strings.TrimSuffix(below, f.Folder+"/") // the skill's own name may have any word in it
	if hostsFolder().MatchString(above) || standIn().MatchString(above) || asksToAdjust().MatchString(p.remarks()) {
		return false
	}
	isMountPoint := below == folder && strings.Count(folder, "/") == 2 // as "/app/" is in a container
	return !isMountPoint && !f.isPutThere(below)
}

// isPutThere reports whether a documented step makes a folder, given less its home, or one above it.
func (f *facts) isPutThere(folder string) bool {
	top, _, _ := strings.Cut(folder[1:], "/")
	for line := range strings.Lines(f.Instructions()) {
		at := strings.LastIndex(line, "/"+top)
		if at >= 0 && putsThere().MatchString(line[:at]) {
			return true
		}
		if _, url, clones := strings.Cut(line, "git clone "); clones && clonesInto(url, folder) {
			return true
		}
	}
	return false
}

// clonesInto reports whether the arguments of "git clone" name a repository that is one of the folders of a path.
func clonesInto(arguments, folder string) bool {
	return slices.ContainsFunc(strings.Fields(arguments), func(word string) bool {
		name := strings.TrimSuffix(path.Base(strings.TrimRight(word, "`.,")), ".git")
		return strings.Contains(word, ":") && strings.Contains(folder, "/"+name+"/")
	})
}

// hasAuthorsPath reports whether a line is already reported for that.
func (f *facts) hasAuthorsPath(at skill.Place) bool {
	return slices.ContainsFunc(f.authorsPaths, func(p authorsPath) bool { return p.at == at }) ||
		slices.ContainsFunc(f.stalePaths, func(p stalePath) bool { return p.at == at })
}
