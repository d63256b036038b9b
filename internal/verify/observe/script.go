package observe

import (
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/shell"
)

// readCommand sets what a process ran, from the words that started its interpreter. stdin is its input, if known.
func (res *resolver) readCommand(p *Process, argv []string, stdin string) {
	running := languages.All.Running(argv)
	if running.Language == nil {
		return
	}
	p.Language = running.Language.Name
	p.Code = running.Code
	if running.Stdin {
		p.Code = stdin
	}
	script := res.path(p.Dir, running.Script)
	if folder := strings.TrimSuffix(script, filepath.Ext(script)); running.Module && disk.IsDir(folder) {
		script = filepath.Join(folder, running.Main)
	}
	// A word that names no file may be a module, a subcommand, or something that only the shell could expand.
	isPath := strings.ContainsAny(running.Script, "./") && !strings.ContainsAny(running.Script, "$`*@")
	if disk.IsFile(script) || isPath && !running.Module {
		p.Script = script
		p.ScriptArgs = running.Args
	}
}

// readScript sets what a process ran, for a file that was called as a program.
func (res *resolver) readScript(p *Process, file string, args []string) {
	shebang := shell.Shebang(res.head(file))
	if shebang == nil && !disk.Within(res.skill, file) {
		return
	}
	p.Script = file
	p.ScriptArgs = args
	if shebang == nil && res.head(file) != "" {
		shebang = []string{"sh"} // which is given a text file that has no #! line
	}
	if l := languages.All.Running(slices.Concat(shebang, []string{file})).Language; l != nil {
		p.Language = l.Name
	}
}
