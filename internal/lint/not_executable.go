package lint

import (
	"fmt"
	"os"
	"path/filepath"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill"
)

func notExecutable(c *checker) {
	for _, r := range c.references {
		name := c.calledDirectly(r)
		if name == "" {
			continue
		}
		info, err := os.Stat(filepath.Join(c.Dir, name))
		switch {
		case err != nil:
		case info.Mode()&0o100 == 0 && !skill.AsksChmod(c.allDocuments(), name):
			c.report(contract.KindNotExecutable, true, r.place, name, name+" is called directly but is not executable",
				fmt.Sprintf("Run `chmod +x %s` and commit that, or call it through its interpreter.", name))
		case c.Shebang(name) == "" && !skill.IsShell(name): // a shell runs a file with no #! line itself
			c.report(contract.KindNotExecutable, true, r.place, name, name+" is called directly but has no #! line",
				"Begin it with a line such as `#!/usr/bin/env python3`, or call it through its interpreter.")
		}
	}
}

// calledDirectly returns the published script that a command runs with no interpreter before it, or "".
func (c *checker) calledDirectly(r reference) string {
	if name := c.script(r); name != "" && r.call.Launcher == "" && r.text != filepath.Base(r.text) && (skill.IsCode(name) || c.Shebang(name) != "") {
		return name
	}
	return ""
}
