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
	OutEmpty      = "an empty directory, which git does not keep"
	// OutTooLarge is for a part of a plugin that a user does get. Its absence is never the skill's fault.
	OutTooLarge = "more of the plugin than a job takes"
)

// Tree lists what a new user gets of a skill's folder. Paths are relative to
// the folder, with slashes, in the letter case of the directory listing.
//
// The lists have the skill's own paths. In a plugin, the methods also answer for
// the rest of that, under clean names such as "../../sdk/count.py".
type Tree struct {
	// Entries has the published files, directories and links.
	Entries map[string]fs.FileMode `json:"entries"`
	// Files are the paths in Entries that are not directories, sorted.
	Files []string `json:"files"`
	// Links has what each link in Entries leads to in the end.
	Links map[string]string `json:"links,omitempty"`
	// LeftOut has the rest. A directory stands for everything in it.
	LeftOut []contract.LeftOut `json:"left_out"`
	// MainIgnored is set if git ignores SKILL.md though not the whole skill. It is listed all the same.
	MainIgnored bool `json:"main_ignored,omitempty"`
	// PluginRoot is the top of the plugin that the skill ships in, such as "../..", or "" if there is none.
	PluginRoot string `json:"plugin_root,omitempty"`
	// PluginPath is the way back, such as "skills/demo".
	PluginPath string `json:"plugin_path,omitempty"`
	// Plugin has what a copy holds of the rest of the plugin, by paths from its top. Until there is one, source answers.
	Plugin *Tree `json:"plugin,omitempty"`
	source *plugin
	// getLF returns those of some files whose CRLF a clone has as LF. It is nil outside git.
	getLF func(names []string) []string
	// standIns are as in Amend.
	standIns map[string]string
}

func newTree() *Tree { return &Tree{Entries: map[string]fs.FileMode{}, Links: map[string]string{}} }

// Name returns the shortest name of a path that leaves the skill and comes back, or part of the way back.
func (t *Tree) Name(name string) string {
	if fromTop, ok := t.fromTop(name); ok {
		return t.fromSkill(fromTop)
	}
	return name
}

// InPlugin reports whether a path, published or not, is outside the skill and inside its plugin.
func (t *Tree) InPlugin(name string) bool {
	fromTop, ok := t.fromTop(name)
	return ok && !disk.Within(t.PluginPath, fromTop)
}

// fromTop returns a path that starts with ".." as one from the top of the plugin, if it stays in that.
func (t *Tree) fromTop(name string) (string, bool) {
	if t.PluginPath == "" || !disk.Within("..", name) {
		return "", false
	}
	name = path.Join(t.PluginPath, name)
	return name, !disk.Within("..", name)
}

func (t *Tree) fromSkill(fromTop string) string {
	return disk.Rel(path.Join("/", t.PluginPath), path.Join("/", fromTop))
}

// holder returns the listing that has a path if any has, and the path's name in it.
func (t *Tree) holder(name string) (*Tree, string) {
	fromTop, ok := t.fromTop(name)
	switch {
	case !ok:
		return t, name
	case disk.Within(t.PluginPath, fromTop):
		return t, t.fromSkill(fromTop)
	case fromTop == "." || disk.Within(fromTop, t.PluginPath):
		return &Tree{Entries: map[string]fs.FileMode{fromTop: fs.ModeDir}}, fromTop
	case t.Plugin != nil:
		return t.Plugin, fromTop
	case t.source != nil:
		return t.source.part(partOf(t.PluginPath, fromTop)).Tree, fromTop
	}
	return t, name
}

// Target returns a path with the published links in it resolved.
func (t *Tree) Target(name string) string {
	for range maxLinks {
		holder, key := t.holder(name)
		link := key
		for len(holder.Links) > 0 && holder.Links[link] == "" && path.Dir(link) != link {
			link = path.Dir(link)
		}
		if holder.Links[link] == "" {
			break
		}
		name = path.Join(holder.Links[link], key[len(link):])
		if holder != t {
			name = t.fromSkill(name)
		}
	}
	return name
}

const maxLinks = 40

// Mode returns the mode of a published path, which may lead through a link to a directory.
func (t *Tree) Mode(name string) (mode fs.FileMode, published bool) {
	holder, key := t.holder(name)
	if mode, ok := holder.Entries[key]; ok || len(holder.Links) == 0 {
		return mode, ok
	}
	holder, key = t.holder(path.Join(t.Target(path.Dir(name)), path.Base(name)))
	mode, published = holder.Entries[key]
	return mode, published && path.Clean(name) == name
}

// Has reports whether a path is published.
func (t *Tree) Has(name string) bool {
	_, ok := t.Mode(name)
	return ok
}

// HasFile reports whether a path is published, and is no directory.
func (t *Tree) HasFile(name string) bool {
	mode, ok := t.Mode(name)
	return ok && !mode.IsDir()
}

// Shipped returns the files of a copy: the skill's own, and then those of the rest of its plugin.
func (t *Tree) Shipped() []string {
	t.pack()
	files := slices.Clone(t.Files)
	if t.Plugin != nil {
		for _, name := range t.Plugin.Files {
			files = append(files, t.fromSkill(name))
		}
	}
	return files
}

// Routine reports whether a reason for leaving a path out is normal, and no fault of the skill.
func Routine(reason string) bool {
	return slices.Contains([]string{OutLocal, OutTests, OutOwn, OutIgnored, OutEmpty}, reason)
}

// IsBadLink reports whether a reason for leaving a path out is that it is a link which a copy would break.
func IsBadLink(reason string) bool { return reason == OutEscaping || reason == OutDangling }

// WhyLeftOut returns why a path that is in the author's folder is not published, or "".
func (t *Tree) WhyLeftOut(name string) string {
	holder, name := t.holder(name)
	for _, out := range holder.LeftOut {
		if out.Path == name || out.Reason != OutEmpty && disk.Within(out.Path, name) {
			return out.Reason
		}
	}
	return ""
}

// InNestedSkill reports whether a path belongs to another skill that lies inside this one.
func (t *Tree) InNestedSkill(name string) bool {
	for dir := path.Dir(name); dir != "." && !disk.Within("..", dir); dir = path.Dir(dir) {
		if t.Has(dir + "/" + FileName) {
			return true
		}
	}
	return false
}

// OwnFiles returns the published files, less those of nested skills.
func (t *Tree) OwnFiles() []string { return slices.DeleteFunc(slices.Clone(t.Files), t.InNestedSkill) }
