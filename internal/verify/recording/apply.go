package recording

import (
	"os"
	"path"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/shell"
)

// apply makes the changes that the agent made between two steps.
func (p *player) apply(recorded Changes) error {
	root, err := os.OpenRoot(p.stage.Env.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	c := recorded.rewritten(p.expand)
	for i, file := range recorded.Files {
		if file.isShellScript() {
			c.Files[i].Text = p.markers.expandScript(p.adapt(file.Text))
		}
	}
	p.words.add(c.text())
	for _, name := range c.paths() {
		if p.isReserved(name) {
			return contract.Errorf(contract.CodeInput,
				"the recording writes to %s, which is the runner's own; record the case again", name)
		}
	}
	p.checkReworked(c.Reworked)
	p.authorship.noteAgent(c)
	c.Files = slices.DeleteFunc(c.Files, p.overwritesSkill)
	for _, file := range c.Files {
		p.written = append(p.written, file.Path)
	}
	for _, name := range c.Repairs {
		p.skipRepair(name, "the change to "+name)
	}
	return c.write(root)
}

func (p *player) isReserved(name string) bool {
	name = path.Clean(name)
	return slices.ContainsFunc(p.stage.Reserved, func(reserved string) bool { return disk.Within(reserved, name) })
}

// overwritesSkill reports whether the skill has come to ship a file of that name, and does not ask for it to be edited.
func (p *player) overwritesSkill(file File) bool {
	name := p.skill.Named(file.Path, "")
	return p.skill.HasFile(name) && !p.skill.AsksEdit(name)
}

// write makes the changes below root. Only a full disk is an error. Anything
// else may come of a change to the skill, and shows in the step that needs the file.
func (c Changes) write(root *os.Root) error {
	for _, name := range c.Removed {
		if err := root.RemoveAll(name); disk.Full(err) {
			return err
		}
	}
	for _, name := range c.Directories {
		if err := root.MkdirAll(name, 0o755); disk.Full(err) {
			return err
		}
	}
	for _, file := range c.Files {
		if err := file.write(root); disk.Full(err) {
			return err
		}
	}
	for _, name := range c.Executables {
		if err := root.Chmod(name, 0o755); disk.Full(err) {
			return err
		}
	}
	return nil
}

func (f File) isShellScript() bool {
	return slices.Contains([]string{".sh", ".bash"}, path.Ext(f.Path)) ||
		slices.ContainsFunc(shell.Shebang(f.Text), shell.IsShell)
}

func (f File) write(root *os.Root) error {
	if err := root.MkdirAll(path.Dir(f.Path), 0o755); err != nil {
		return err
	}
	return root.WriteFile(f.Path, []byte(f.Text), 0o644)
}
