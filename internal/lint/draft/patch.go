package draft

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/git"
	"skill-publish-verify/internal/sys/shell"
)

// Modes as git writes them.
const (
	plainMode      = "100644"
	executableMode = "100755"
)

// Folder returns one in which "git apply" reaches every file. That is here, if here is above them all.
func (d *Draft) Folder(here string) string {
	var dirs []string
	for _, path := range d.Paths() {
		dirs = append(dirs, filepath.Dir(path))
	}
	common := disk.Common(dirs)
	if len(dirs) == 0 || disk.Within(here, common) {
		return here
	}
	return cmp.Or(git.Top(common), common)
}

// Patch returns the draft in git's format, with the names that its files have from base.
func (d *Draft) Patch(base string) string {
	var out strings.Builder
	for _, path := range d.Paths() {
		out.WriteString(d.files[path].patch(base))
	}
	return out.String()
}

func (f *file) patch(base string) string {
	from := disk.Rel(base, cmp.Or(f.from, f.path))
	to := disk.Rel(base, f.path)
	header := fmt.Sprintf("diff --git %s %s\n", quote("a/"+from), quote("b/"+to))
	oldLabel := label("a/" + from)
	if f.from == "" {
		header += "new file mode " + plainMode + "\n"
		oldLabel = "/dev/null"
	}
	if f.madeExecutable {
		header += "old mode " + plainMode + "\nnew mode " + executableMode + "\n"
	}
	if f.isRenamed() {
		header += "rename from " + quote(from) + "\nrename to " + quote(to) + "\n"
	}
	return header + udiff.Unified(oldLabel, label("b/"+to), f.before, f.after)
}

// label ends a name that has a space with a tab, as git does.
func label(name string) string {
	if strings.Contains(name, " ") {
		return quote(name) + "\t"
	}
	return quote(name)
}

// quote writes a name as a string of C, if it has more than printable ASCII.
func quote(name string) string {
	var out strings.Builder
	for _, c := range []byte(name) {
		switch {
		case c == '"' || c == '\\':
			out.Write([]byte{'\\', c})
		case c < ' ' || c > '~':
			fmt.Fprintf(&out, `\%03o`, c)
		default:
			out.WriteByte(c)
		}
	}
	if out.Len() == len(name) {
		return name
	}
	return `"` + out.String() + `"`
}

// GitCommands returns what has git's index follow the patch, where that changes the mode or name of a file.
func (d *Draft) GitCommands() (commands []string) {
	for _, path := range d.Paths() {
		if f := d.files[path]; (f.madeExecutable || f.isRenamed()) && git.Top(filepath.Dir(path)) != "" {
			commands = append(commands, f.gitCommand())
		}
	}
	return commands
}

func (f *file) gitCommand() string {
	path := shell.Quote(disk.FromHere(f.path))
	if f.isRenamed() {
		return "git rm --cached " + shell.Quote(disk.FromHere(f.from)) + " && git add " + path
	}
	return "git add --chmod=+x " + path
}
