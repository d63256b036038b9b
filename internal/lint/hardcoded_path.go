package lint

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

var (
	homePath = lazy.Regexp(`(?:^|[\s"'\x60=:(,!]|file://)((?:/mnt/[a-z]/Users|/Users|/home|[A-Z]:[\\/]+Users)[\\/]+([\w.-]+)[\\/]+)([^\s"'\x60),;]*)`)
	// anyUser are the names that stand for whoever reads them, or that are the same on every machine.
	anyUser = lazy.Regexp(`(?i)^(?:user\w*|you\w*|your.*|me|my.*|name|someone|example\w*|foo|bar|test|x+|\.+|linuxbrew|shared|public|default|all)$`)
	// sharedUsers are those of containers and remote hosts, so a document may well mean them.
	sharedUsers = strings.Fields("ubuntu node agent runner vscode jovyan admin app appuser ec2-user pi claude deploy dev circleci git www root sandbox oai")
	lineComment = lazy.Regexp(`^\s*(?:#[^!]|//|/?\*)`)
)

// home is a path in someone's home directory.
type home struct{ dir, user, rest string }

func homeIn(text string) *home {
	if !strings.Contains(text, "/home/") && !strings.Contains(text, "Users") {
		return nil
	}
	for _, m := range homePath().FindAllStringSubmatch(text, -1) {
		if !anyUser().MatchString(m[2]) {
			return &home{m[1], m[2], path.Clean("/" + strings.ReplaceAll(m[3], `\`, "/"))[1:]}
		}
	}
	return nil
}

func hardcodedPath(c *checker) {
	for _, b := range c.Document().Blocks {
		if homeIn(b.Text) == nil || slices.ContainsFunc(b.Headings, badExample().MatchString) {
			continue
		}
		// The text is searched, not the parsed commands: a shell takes the backslashes out of a Windows path.
		for i, line := range strings.Split(b.Text, "\n") {
			if h := homeIn(line); h != nil {
				c.reportHome(h, place{c.Main, b.Line + i}, runsIn(b, line, h), !slices.Contains(sharedUsers, h.user))
			}
		}
	}
	for _, name := range c.scripts {
		if source := c.source(name); source != nil {
			for _, literal := range source.Paths {
				c.reportHome(homeIn(literal.Text), place{name, literal.Line}, c.documented[name] && !strings.Contains(literal.Text, " "), true)
			}
			if h := homeIn(c.Shebang(name)); h != nil {
				direct := slices.ContainsFunc(c.references, func(r reference) bool { return c.calledDirectly(r) == name })
				c.report(contract.KindHardcodedPath, direct, place{name, 1}, h.dir, "the #! line names a program in one person's home directory", "Write `#!/usr/bin/env python3`.")
			}
		} else if !skill.IsPython(name) {
			text, _ := c.Read(name)
			for i, line := range strings.Split(text, "\n") {
				if h := homeIn(line); h != nil && !lineComment().MatchString(line) {
					c.reportHome(h, place{name, i + 1}, c.documented[name], true)
				}
			}
		}
	}
}

// runsIn reports whether a line of a document gives a home path in a command, and not in sample output or a comment.
func runsIn(b skill.Block, line string, h *home) bool {
	if b.IsScript() {
		before, _, _ := strings.Cut(line, h.dir)
		return !lineComment().MatchString(line) && !strings.Contains(before, " #")
	}
	return slices.ContainsFunc(b.Commands(), func(c shell.Command) bool {
		call, ok := c.Invocation()
		return ok && call.Launcher != "" && strings.Contains(strings.ReplaceAll(call.Script, "/", ""), strings.NewReplacer("/", "", `\`, "").Replace(h.dir))
	})
}

// reportHome is certain of a path that is used and that ends in one of the
// skill's own files. Any other is reported only if it is suspect.
func (c *checker) reportHome(h *home, at place, used, suspect bool) {
	if h == nil {
		return
	}
	i := slices.IndexFunc(c.Files, func(name string) bool {
		if !strings.Contains(name, "/") {
			name = c.Folder + "/" + name // a base name alone proves little
		}
		return strings.HasSuffix("/"+h.rest, "/"+name)
	})
	fix := "Take the path from an argument or a variable, or build it from the user's own home."
	if i >= 0 {
		fix = "Refer to `" + c.Files[i] + "` relative to the skill's folder, or to the script's own location."
	}
	if i >= 0 || suspect {
		c.report(contract.KindHardcodedPath, i >= 0 && used, at, h.dir, h.dir+h.rest+" is in one person's home directory", fix)
	}
}
