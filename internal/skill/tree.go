package skill

import (
	"io/fs"
	"path"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
)

// Reasons why a path in a skill's folder is not published.
const (
	OutLocal      = "local to the author's machine"
	OutTests      = "tests of the skill"
	OutOwn        = "written by this tool"
	OutIgnored    = "ignored by git"
	OutEscaping   = "a link that leaves the skill"
	OutDangling   = "a link to nothing that is published"
	OutSpecial    = "not a regular file"
	OutUnreadable = "unreadable"
)

// Tree lists what a new user gets of a skill's folder. Paths are relative to
// the folder, with slashes, in the letter case of the directory listing.
type Tree struct {
	// Entries has the published files, directories and links.
	Entries map[string]fs.FileMode `json:"entries"`
	// Files are the paths in Entries that are not directories, sorted.
	Files []string `json:"files"`
	// LeftOut has the rest. A directory stands for everything in it.
	LeftOut []contract.LeftOut `json:"left_out"`
	// MainIgnored is set if git ignores SKILL.md though not the whole skill. It is listed all the same.
	MainIgnored bool `json:"main_ignored,omitempty"`
	// PluginRoot is the top of the plugin that the skill ships in, such as "../..", or "" if there is none.
	PluginRoot string `json:"plugin_root,omitempty"`
}

// Has reports whether a path is published.
func (t *Tree) Has(name string) bool {
	_, ok := t.Entries[name]
	return ok
}

// HasFile reports whether a path is published, and is no directory.
func (t *Tree) HasFile(name string) bool {
	mode, ok := t.Entries[name]
	return ok && !mode.IsDir()
}

// Routine reports whether a reason for leaving a path out is normal, and no fault of the skill.
func Routine(reason string) bool {
	return slices.Contains([]string{OutLocal, OutTests, OutOwn, OutIgnored}, reason)
}

// IsBadLink reports whether a reason for leaving a path out is that it is a link which a copy would break.
func IsBadLink(reason string) bool { return reason == OutEscaping || reason == OutDangling }

// WhyLeftOut returns why a path that is in the author's folder is not published, or "".
func (t *Tree) WhyLeftOut(name string) string {
	for _, out := range t.LeftOut {
		if disk.Within(out.Path, name) {
			return out.Reason
		}
	}
	return ""
}

// InNestedSkill reports whether a path belongs to another skill that lies inside this one.
func (t *Tree) InNestedSkill(name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if t.Has(dir + "/" + FileName) {
			return true
		}
	}
	return false
}

// OwnFiles returns the published files, less those of nested skills.
func (t *Tree) OwnFiles() []string { return slices.DeleteFunc(slices.Clone(t.Files), t.InNestedSkill) }
