package lint

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/disk"
)

// misplacedScript finds the scripts that exist, but not where the documents say.
var misplacedScript = rule{name: "misplaced_script", check: func(f *facts, r *reporter) {
	for _, ref := range f.References {
		if ref.File != f.Main || ref.Anchor != usage.Bare || ref.Made || f.Has(ref.Name) {
			continue
		}
		if c := ref.Command; c != nil && c.Script != "" {
			checkFolderLeftOut(f, r, ref)
		} else if ref.IsModule() {
			checkRunnable(f, r, ref)
		} else if languages.All.IsCode(ref.Name) {
			checkMoved(f, r, ref)
		}
	}
}}

// checkFolderLeftOut is only a warning, since an agent that looks into the skill will find the script.
func checkFolderLeftOut(f *facts, r *reporter, ref usage.Reference) {
	c := ref.Command
	folder := path.Dir(c.Script)
	isNameAlone := ref.Name == path.Base(c.Script) && c.Call.Launcher != "" && !c.Call.Module
	entersFolder := func(line *usage.Line) bool {
		args := line.Example.Args
		return len(args) > 1 && args[0] == "cd" && path.Base(args[1]) == path.Base(folder)
	}
	if !isNameAlone || slices.ContainsFunc(f.Lines, entersFolder) {
		return
	}
	r.report(problem{
		kind:    finding.MissingFile,
		at:      ref.Place,
		subject: ref.Name,
		message: "a command runs " + ref.Name + " from the skill's folder, but it is in " + folder + "/",
		fix:     "Change it to `" + c.Script + "`.",
		edits:   f.makeRelative(ref.Place, ref.Text, c.Script),
	})
}

// checkRunnable finds a package of the skill's that is run as a module, and lacks the file for that.
func checkRunnable(f *facts, r *reporter, ref usage.Reference) {
	extension := path.Ext(ref.Name)
	folder := strings.TrimSuffix(ref.Name, extension)
	if ref.Foreign || !f.HasFile(folder+"/__init__"+extension) {
		return
	}
	main := folder + "/" + ref.Command.Call.Main
	r.report(problem{
		kind:    finding.MissingFile,
		at:      ref.Place,
		subject: main,
		message: "a command runs the package " + folder + ", and " + main + " is not in the skill",
		fix:     "Add that file, or name the module in the package that is to be run.",
		certain: true,
	})
}

func checkMoved(f *facts, r *reporter, ref usage.Reference) {
	now := f.movedTo(ref.Name)
	if now == "" || !ref.Concrete() || f.isNotRelied(ref) {
		return
	}
	r.report(problem{
		kind:    finding.MissingFile,
		at:      ref.Place,
		subject: ref.Name,
		message: ref.Name + " is not in the skill, and its own repository has it at " + now,
		fix: "Copy the script into this skill, or ship both in one plugin and start the path with " +
			"`${CLAUDE_PLUGIN_ROOT}`.",
		certain: true,
	})
}

// movedTo takes a path such as "kit/tally/scripts/a.py" to start in a folder above the skill. If the file is not
// there, but a level or two further down, it returns that path. So it is not the user's file, and no one can run it.
func (f *facts) movedTo(written string) string {
	parts := strings.Split(written, "/")
	if f.Origin == "" || len(parts) < 4 || f.Has(parts[0]) {
		return ""
	}
	tail := path.Join(parts[len(parts)-3:]...)
	for dir := range lang.FoldersAbove(f.Origin) {
		if disk.Exists(filepath.Join(dir, written)) {
			return ""
		}
		for _, between := range []string{"*", "*/*"} {
			if found, _ := fs.Glob(os.DirFS(dir), path.Join(parts[0], between, tail)); len(found) > 0 {
				return found[0]
			}
		}
	}
	return ""
}
