package lint

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/shell"
)

func syntaxError(c *checker) {
	for _, name := range c.scripts {
		if source := c.source(name); source != nil && source.SyntaxError != nil {
			tooOld := c.statedPython() > c.Python.Minor()
			fix := "Correct it; or, if it takes a newer Python, say which in SKILL.md."
			if tooOld {
				fix = fmt.Sprintf("The skill asks for Python 3.%d; check it with that one (--python).", c.statedPython())
			}
			c.report(contract.KindSyntaxError, c.documented[name] && !tooOld, place{name, source.SyntaxError.Line}, name,
				fmt.Sprintf("Python %s cannot parse %s: %s", c.Python.ShortVersion(), name, source.SyntaxError.Text), fix)
		} else if c.isShell(name) {
			c.checkShell(name)
		}
	}
}

// checkShell asks bash only about a script that our own parser rejects, as that is slower and it has the last word.
func (c *checker) checkShell(name string) {
	text, _ := c.Read(name)
	_, err := shell.Parse(text)
	byZsh := err != nil && slices.ContainsFunc(c.references, func(r reference) bool { return r.call.Launcher == "zsh" && c.script(r) == name })
	if err == nil || byZsh || strings.HasSuffix(name, ".zsh") || strings.Contains(c.Shebang(name), "zsh") || strings.Contains(c.Shebang(name), "fish") {
		return
	}
	confirmed := false
	if bash, missing := exec.LookPath("bash"); missing == nil {
		result, failed := proc.Run(context.Background(), proc.Command{Argv: []string{bash, "-O", "extglob", "-n", filepath.Join(c.Dir, name)}, Timeout: 10 * time.Second})
		if confirmed = failed == nil && result.ExitCode == 2; failed == nil && result.ExitCode == 0 {
			return
		}
	}
	position, problem, _ := strings.Cut(err.Error(), ": ")
	line, _ := strconv.Atoi(strings.Split(position, ":")[0])
	c.report(contract.KindSyntaxError, confirmed && c.documented[name], place{name, line}, name, fmt.Sprintf("a shell cannot parse %s: %s", name, problem),
		fmt.Sprintf("Correct it; `bash -n %s` checks it.", name))
}
