package sh

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"slices"
	"strings"
	"time"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/runs"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/shell"
)

var (
	// besideScript matches the usual ways for a script to name a file in its own folder.
	besideScript = lazy.Regexp(`^(?:\$\{?(?:SCRIPT_?DIR|script_dir|DIR|HERE)\}?|\$\(dirname [^)]*\))/([\w./-]+)$`)
)

// file is a shell script that is being parsed.
type file struct {
	skill     *skill.Skill
	name      string
	text      string
	languages lang.Set
}

func newParser(ctx context.Context, request lang.ParseRequest) (lang.Parse, error) {
	return func(s *skill.Skill, name string) *lang.Source {
		text, _ := s.Read(name)
		return file{skill: s, name: name, text: text, languages: request.Languages}.parse(ctx)
	}, nil
}

func (f file) parse(ctx context.Context) *lang.Source {
	var recorder runs.Recorder
	recorder.Script(f.text)
	source := &lang.Source{Programs: recorder.Programs()}
	tree, err := shell.Tree(f.text)
	if fault, ok := errors.AsType[*shell.SyntaxError](err); ok {
		source.SyntaxError = f.confirm(ctx, fault)
	}
	if err != nil {
		return source
	}
	source.Variables = variables(tree)
	if cli := readCLI(f.text, tree); cli != nil {
		source.Arguments = &lang.Arguments{CLI: cli}
	}
	for _, command := range shell.TreeCommands(f.text, tree) {
		if call, ok := f.languages.Invocation(command); ok {
			source.Imports = append(source.Imports, lang.Import{
				Name:    call.Script,
				Line:    command.Line,
				Files:   f.sibling(call),
				Missing: f.missingSibling(call),
			})
		}
	}
	return source
}

// sibling returns the published script that a command runs, if that is beside this one or named from its folder.
// Only the calls of a script with a shell's extension are followed.
func (f file) sibling(call lang.Invocation) []string {
	name := path.Join(path.Dir(f.name), path.Base(call.Script))
	if match := besideScript().FindStringSubmatch(call.Script); match != nil {
		if exact := f.skill.Name(path.Join(path.Dir(f.name), match[1])); f.skill.HasFile(exact) {
			name = exact
		}
	}
	if call.Module || !f.skill.Has(name) || !f.languages.IsShell(f.name) {
		return nil
	}
	return []string{name}
}

// missingSibling returns the script that a command looks for in this one's folder, if the skill has none of that name.
func (f file) missingSibling(call lang.Invocation) []string {
	match := besideScript().FindStringSubmatch(call.Script)
	if match == nil {
		return nil
	}
	name := match[1]
	if f.skill.Has(f.skill.Name(path.Join(path.Dir(f.name), name))) {
		return nil
	}
	// A file that is named twice is probably tested for, or made, first.
	if !f.languages.IsCode(name) || strings.Count(f.text, name) != 1 {
		return nil
	}
	if slices.ContainsFunc(f.skill.Files, func(other string) bool { return path.Base(other) == path.Base(name) }) {
		return nil
	}
	return []string{path.Join(path.Dir(f.name), name)}
}

// confirm asks bash about a script that our parser rejects. bash is slower, and has the last word.
func (f file) confirm(ctx context.Context, fault *shell.SyntaxError) *lang.SyntaxError {
	shebang := f.skill.Shebang(f.name)
	isZsh := strings.HasSuffix(f.name, ".zsh") || strings.Contains(shebang, "zsh")
	if isZsh || shebang != "" && !hasShellShebang(f.skill, f.name) {
		return nil
	}
	status, err := askBash(ctx, f.skill.Path(f.name))
	if err == nil && status == 0 {
		return nil
	}
	return &lang.SyntaxError{
		Line:        fault.Line,
		Parser:      "a shell",
		Problem:     fault.Problem,
		Fix:         fmt.Sprintf("Correct it; `bash -n %s` checks it.", f.name),
		Unconfirmed: err != nil || status != bashSyntaxError,
		Dialects:    []string{"zsh"},
	}
}

const bashSyntaxError = 2

// askBash returns the exit status of bash when it parses a script without running it.
func askBash(ctx context.Context, script string) (int, error) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		return 0, err
	}
	argv := []string{bash, "-O", "extglob", "-n", script}
	result, err := proc.Run(ctx, proc.Command{Argv: argv, Timeout: 10 * time.Second})
	return result.ExitCode, err
}
