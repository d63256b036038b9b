package lint

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/lazy"
)

var (
	forLocalHosts = lazy.Regexp(`(?i)\b(?:for|needs|requires) (?:an? |the )?(?:Claude Code|Codex|coding agents?)\b`)
	takesUploads  = lazy.Regexp(`(?i)claude\.ai|Claude (?:Desktop|API)|Skills API|Cowork`)
	reservedWord  = lazy.Regexp(`anthropic|claude`)
	xmlTag        = lazy.Regexp(`</?[A-Za-z][^<>]*>`)

	isUploadKey     = lang.OneOf("name", "description", "license", "allowed-tools", "compatibility", "metadata")
	isClaudeCodeKey = lang.OneOf("argument-hint", "arguments", "disable-model-invocation", "user-invocable",
		"when_to_use", "model", "effort", "context", "agent", "hooks", "paths", "shell")
)

// rulesOutUpload reports whether the skill says that it is for the hosts which read it from a disk.
func (f *facts) rulesOutUpload() bool {
	field, ok := f.Front.Get("compatibility")
	return ok && forLocalHosts().MatchString(field.Value.Value) && !takesUploads().MatchString(field.Value.Value)
}

// checkUpload reports what claude.ai and the Skills API refuse.
func (t *trial) checkUpload() {
	if t.rulesOutUpload() {
		return
	}
	for _, name := range t.Files {
		if name != t.Main && path.Base(name) == skill.FileName {
			t.refusesUpload(lineIn(name, 1), "second "+skill.FileName, name+" is a second SKILL.md",
				"Rename it, as to `"+path.Join(path.Dir(name), "guide.md")+"`, or move its folder out of this skill.")
		}
	}
	// A skill with Claude Code's own keys was written for that host, and would lose something without them.
	if !slices.ContainsFunc(t.Front.Fields, func(field skill.Field) bool { return isClaudeCodeKey(field.Key) }) {
		t.checkUploadedFrontmatter()
	}
}

func (t *trial) checkUploadedFrontmatter() {
	for _, field := range t.Front.Fields {
		if !isUploadKey(field.Key) {
			t.refusesUpload(lineIn(t.Main, field.Line), "frontmatter key", "the frontmatter has the key "+field.Key,
				"Move each key but name, description, license, allowed-tools and compatibility below `metadata:`.")
		}
	}
	name, at := t.fieldText("name")
	if word := reservedWord().FindString(name); word != "" {
		t.refusesUpload(at, "reserved name", "the name has the reserved word "+word,
			"Rename the skill and its folder.")
	}
	description, at := t.fieldText("description")
	if tag := xmlTag().FindString(description); tag != "" {
		t.refusesUpload(at, "tag in description", "the description has "+tag+", which reads as an XML tag",
			"Write it without the angle brackets.")
	}
}

func (t *trial) refusesUpload(at skill.Place, name, reason, fix string) {
	t.breaks(at, breakage{
		name:    name,
		users:   "users of claude.ai and the Skills API",
		problem: "the upload is refused, since " + reason,
		fix:     fix + " If the skill is not for upload, put `compatibility: For coding agents.` in the frontmatter.",
	})
}

// droppedByInstaller is the name of the files that `npx skills add` leaves out, in any folder.
const droppedByInstaller = "metadata.json"

func (t *trial) checkDroppedFiles() {
	for _, name := range t.Files {
		if path.Base(name) != droppedByInstaller {
			continue
		}
		namesIt := func(ref usage.Reference) bool { return ref.Name == name && ref.File == t.Main && !ref.Foreign }
		if at := slices.IndexFunc(t.References, namesIt); at >= 0 {
			t.breaks(t.References[at].Place, breakage{
				name:    name,
				users:   "users of `npx skills add`",
				problem: name + " is absent, since that installer copies no file of that name",
				fix:     "Rename it, as to `" + strings.TrimSuffix(name, droppedByInstaller) + "details.json`.",
			})
		}
	}
}
