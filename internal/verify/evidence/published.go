package evidence

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/observe"
)

// Published returns the published file that a command or its output means by a
// path, or "". A relative path may start from the job or from the skill.
func (b *Baseline) Published(given string) string {
	job := path.Dir(b.Dir)
	full := path.Clean(strings.TrimPrefix(given, "file://"))
	if !path.IsAbs(full) {
		if full = path.Join(job, given); !disk.Exists(full) {
			full = path.Join(b.Dir, given)
		}
	}
	name, inside := strings.CutPrefix(full, b.Dir+"/")
	if mode, ok := b.Tree.Entries[name]; !inside || !ok || mode.IsDir() {
		return ""
	}
	return name
}

// Scripts returns the published scripts that a command line runs.
func (b *Baseline) Scripts(argv []string) (scripts []string) {
	dir := ""
	for _, c := range shell.Commands(argv) {
		if len(c.Args) == 2 && c.Args[0] == "cd" {
			dir = c.Args[1]
		} else if inv, ok := languages.All.Invocation(c); ok {
			for _, candidate := range []string{inv.Script, path.Join(dir, inv.Script)} {
				if name := b.Published(candidate); name != "" && !slices.Contains(scripts, name) {
					scripts = append(scripts, name)
				}
			}
		}
	}
	return scripts
}

// Involves reports whether a step ran the skill's own code, going by its command and any traceback.
func (b *Baseline) Involves(step observe.Step) bool {
	return len(b.Scripts(step.Argv)) > 0 || b.Crashed(step) || slices.ContainsFunc(frames(step.Output()), func(p Place) bool { return b.Published(p.File) != "" })
}

func (b *Baseline) text(name string) string {
	text, _ := contract.ReadText(path.Join(b.Dir, name), contract.MaxSkillMDBytes)
	return text
}

func (b *Baseline) line(p Place) string {
	if lines := strings.Split(b.text(p.File), "\n"); p.Line >= 1 && p.Line <= len(lines) {
		return lines[p.Line-1]
	}
	return ""
}

// find returns the first place where a word stands in one of the published scripts.
func (b *Baseline) find(word string, files []string) Place {
	pattern := wordPattern(word)
	for _, name := range files {
		if !languages.All.IsCode(name) && path.Ext(name) != "" {
			continue
		}
		text := b.text(name)
		if at := pattern.FindStringIndex(text); at != nil {
			return Place{name, excerpt.LineAt(text, at[0]+1)}
		}
	}
	return Place{}
}
