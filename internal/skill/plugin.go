package skill

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
)

// pluginLimit bounds what a copy takes of a plugin besides the skill.
var pluginLimit = size{files: 5000, bytes: 256 << 20}

// plugin is an author's plugin, read part by part as its skills ask. It is safe for concurrent use.
//
// A part is an entry of one of the folders that lead from the top to a skill, such as
// shared/ and skills/other/ for skills/demo. So a skill pays only for what it reaches.
type plugin struct {
	top  string
	part func(name string) *part
}

// part lists a part by paths from the top of the plugin.
type part struct {
	*Tree
	size size
	// digest is that of its files, less those in the Lister's Skip.
	digest func() (string, error)
}

func newPlugin(ctx context.Context, b bounds, git *Ignored, skip []string) *plugin {
	checkPluginFile(ctx, b.top)
	repo := sync.OnceValue(func() checkout { return publishing(ctx, git, b.top, manifestDir) })
	// Only a listing tells letter case apart on macOS.
	var listings once[[]fs.DirEntry]
	list := func(name string) *part {
		w := walker{dir: b.top, bounds: b, skip: skip, git: git, limit: pluginLimit, tree: newTree()}
		w.names = func(string) bool { return false }
		dir := filepath.Join(b.top, path.Dir(name))
		entries := listings.get(dir, func() []fs.DirEntry { return readDir(dir) })
		if entry := findEntry(entries, path.Base(name)); entry != nil {
			// The tests of the plugin's skills are often at its top.
			if err := w.add(ctx, name, entry, true, repo()); err != nil {
				w.tree = newTree()
				w.leaveOut(name, OutTooLarge)
			}
		}
		skipped := func(path string) bool { return slices.Contains(skip, path) }
		digest := sync.OnceValues(func() (string, error) { return w.tree.sum(b.top, skipped) })
		return &part{Tree: w.tree, size: w.size, digest: digest}
	}
	var parts once[*part]
	return &plugin{top: b.top, part: func(name string) *part {
		return parts.get(name, func() *part { return list(name) })
	}}
}

// readDir returns as much of a directory as can be read, sorted.
func readDir(dir string) []fs.DirEntry {
	entries, _ := os.ReadDir(dir)
	return entries
}

func findEntry(sorted []fs.DirEntry, base string) fs.DirEntry {
	at, found := slices.BinarySearchFunc(sorted, base, func(e fs.DirEntry, base string) int {
		return strings.Compare(e.Name(), base)
	})
	if !found {
		return nil
	}
	return sorted[at]
}

// partOf returns the part that has a path, as seen from the skill at skillPath.
func partOf(skillPath, name string) string {
	for dir := path.Dir(name); dir != "." && !disk.Within(dir, skillPath); dir = path.Dir(dir) {
		name = dir
	}
	return name
}

// choose returns the parts that a copy of the skill takes, and those that there is no room for.
// What the skill names goes first, then what is shared, then the other skills.
func (t *Tree) choose() (taken, left []string) {
	var names []string
	for below := t.PluginPath; below != "."; below = path.Dir(below) {
		for _, entry := range readDir(filepath.Join(t.source.top, path.Dir(below))) {
			if entry.Name() != path.Base(below) {
				names = append(names, path.Join(path.Dir(below), entry.Name()))
			}
		}
	}
	taken, left = t.source.fit(names)
	if len(left) > 0 {
		rank := t.ranks(names)
		slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(rank[a], rank[b]) })
		taken, left = t.source.fit(names)
	}
	return taken, left
}

// fit takes each part in turn that there is room for. It gives up once it has read a few times what can fit.
func (p *plugin) fit(names []string) (taken, left []string) {
	var total size
	read := 0
	for i, name := range names {
		if read > 3*pluginLimit.files {
			return taken, append(left, names[i:]...)
		}
		part := p.part(name)
		read += part.size.files
		if total.plus(part.size).exceeds(pluginLimit) {
			left = append(left, name)
			continue
		}
		total = total.plus(part.size)
		taken = append(taken, name)
	}
	return taken, left
}

var nameWord = lazy.Regexp(`[\pL\pN_-]+`)

// ranks says how likely the skill is to need each part; the lower, the likelier.
func (t *Tree) ranks(parts []string) map[string]int {
	dir := filepath.Join(t.source.top, t.PluginPath)
	words := map[string]bool{}
	note := func(text string) {
		for _, word := range nameWord().FindAllString(text, -1) {
			words[word] = true
		}
	}
	for _, name := range t.Files {
		note(t.Links[name])
		if text, err := contract.ReadText(filepath.Join(dir, name), maxNamingBytes); err == nil {
			note(text)
		}
	}
	rank := map[string]int{}
	for _, name := range parts {
		switch {
		case words[nameWord().FindString(path.Base(name))]:
			rank[name] = 0
		case disk.Exists(filepath.Join(t.source.top, name, FileName)):
			rank[name] = 2
		default:
			rank[name] = 1
		}
	}
	return rank
}

// maxNamingBytes is the size above which a file is taken for data, which names nothing.
const maxNamingBytes = 256 << 10

// pack settles what a copy holds of the rest of the plugin.
func (t *Tree) pack() {
	if t.Plugin != nil || t.source == nil || t.PluginPath == "." {
		return
	}
	taken, left := t.choose()
	t.Plugin = newTree()
	for _, name := range taken {
		part := t.source.part(name)
		maps.Copy(t.Plugin.Entries, part.Entries)
		maps.Copy(t.Plugin.Links, part.Links)
		t.Plugin.Files = append(t.Plugin.Files, part.Files...)
		t.Plugin.LeftOut = append(t.Plugin.LeftOut, part.LeftOut...)
	}
	for _, name := range left {
		t.Plugin.LeftOut = append(t.Plugin.LeftOut, contract.LeftOut{Path: name, Reason: OutTooLarge})
	}
	slices.Sort(t.Plugin.Files)
}

// FindInPlugin returns the published files outside the skill whose paths end in one or more whole names.
// It reads all of the plugin that a copy would take, so it is for when all else has failed.
func (t *Tree) FindInPlugin(ending string) (names []string) {
	t.pack()
	if t.Plugin == nil {
		return nil
	}
	for _, name := range t.Plugin.Files {
		if rest, ok := strings.CutSuffix(name, ending); ok && (rest == "" || strings.HasSuffix(rest, "/")) {
			names = append(names, t.fromSkill(name))
		}
	}
	return names
}

// TooLarge returns the parts of the plugin that a copy had no room for, by their paths from its top.
func (t *Tree) TooLarge() (parts []string) {
	if t.Plugin == nil {
		return nil
	}
	for _, out := range t.Plugin.LeftOut {
		if out.Reason == OutTooLarge {
			parts = append(parts, out.Path)
		}
	}
	return parts
}
