package lint

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/edit"
	"skill-publish-verify/internal/skill/usage"
)

// stalePath is a command's path to one of the skill's scripts, written from the top of the author's repository,
// that leads nowhere even there.
type stalePath struct {
	at skill.Place
	// folder is what stands for the skill's folder, with its last slash.
	folder string
	script string
}

func (p stalePath) problem(f *facts) problem {
	var edits edit.Fix
	if p.at.File == f.Main { // a README's commands may well start at the top of the repository
		edits = f.makeRelative(p.at, p.folder+p.script, p.script)
	}
	return problem{
		kind:    finding.HardcodedPath,
		at:      p.at,
		subject: p.folder,
		message: "a command takes the skill to be in " + p.folder + ", and it is not there even in its own repository",
		fix: "Write each path from the skill's own folder, without `" + p.folder + "`, as in `" + p.script +
			"`; and say that paths are relative to the folder that holds SKILL.md.",
		certain: true,
		edits:   edits,
	}
}

func (f *facts) findStalePaths() (found []stalePath) {
	for _, ref := range f.References {
		if ref.Command == nil || ref.Anchor != usage.Installed || ref.Foreign || ref.Command.Script != ref.Name {
			continue
		}
		folder, ok := strings.CutSuffix(ref.Text, ref.Name)
		if !ok || ref.Command.Dir != nil || !f.leadsNowhere(path.Clean(ref.Text)) {
			continue
		}
		if p := f.passageAt(ref.Place); !p.isGuarded() && !asksToAdjust().MatchString(p.remarks()) {
			found = append(found, stalePath{at: ref.Place, folder: folder, script: ref.Name})
		}
	}
	return found
}

// leadsNowhere reports whether a relative path starts with one of the folders that the author keeps the skill below,
// and is absent from there. A path that starts as an install folder does may well be right for a user.
func (f *facts) leadsNowhere(written string) bool {
	top, _, _ := strings.Cut(written, "/")
	if f.Origin == "" || top == "" || top == "skills" || top == f.Folder || hostsFolder().MatchString("/"+written) ||
		strings.ContainsAny(written, "$<{") {
		return false
	}
	isLayout := false
	for dir := range lang.FoldersAbove(f.Origin) {
		if _, err := os.Stat(filepath.Join(dir, written)); err == nil {
			return false
		}
		isLayout = isLayout || filepath.Base(dir) == top
	}
	return isLayout
}
