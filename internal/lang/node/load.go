package node

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
)

var loader = lang.Loader{Script: loadScript, Lead: jobLead, Task: taskOf}

// jobLead drops the version from "npx tsx@4". The job has fetched that already, and npx would ask the registry again.
func jobLead(written []string) []string {
	match := byNpx().FindStringSubmatch(strings.Join(written, " "))
	if match == nil {
		return written
	}
	lead := slices.Clone(written)
	if at := slices.Index(lead, match[1]); at >= 0 {
		lead[at], _, _ = strings.Cut(lead[at], "@")
	}
	return lead
}

// loadPackages tries both ways to load, as a package may allow only the one that the script uses.
const loadPackages = `(async () => {
  for (const name of process.argv.slice(1)) {
    try { require(name) } catch { await import(name) }
  }
  process.exit()
})()`

// loadScript parses a script, and loads the packages that it always does. Importing the script itself would run it.
// Node cannot be relied on to parse TypeScript, and Bun and Deno find packages in ways of their own.
func loadScript(s *skill.Skill, script *lang.Script) [][]string {
	launchers := append(strings.Fields(s.Shebang(script.Name)), script.Launchers...)
	isPlain := lang.OneOf(".js", ".mjs", ".cjs")(path.Ext(script.Name))
	if script.Source == nil || slices.ContainsFunc(launchers, lang.OneOf("bun", "deno")) {
		return nil
	}
	var commands [][]string
	if isPlain {
		commands = append(commands, []string{"node", "--check", filepath.Join(s.Dir, script.Name)})
	}
	var packages []string
	for _, imp := range script.Source.Imports {
		name := PackageOf(imp.Name)
		if imp.Unconditional() && !imp.Dynamic && name != "" && (isPlain || isListed(s, script.Name, name)) {
			packages = append(packages, imp.Name)
		}
	}
	if len(packages) > 0 {
		commands = append(commands, append([]string{"node", "-e", loadPackages, "--"}, packages...))
	}
	return commands
}

// isListed tells a package from what TypeScript may also import by such a name, as an alias of a path.
func isListed(s *skill.Skill, script, name string) bool {
	return slices.ContainsFunc(lang.PublishedAbove(s, script, PackageJSON), func(file string) bool {
		text, _ := s.Read(file)
		return strings.Contains(text, `"`+name+`":`)
	})
}

// taskOf finds the script of a package.json that npm, pnpm, yarn or bun is told to run.
func taskOf(s *skill.Skill, dir string, args []string) (lang.Task, bool) {
	name, elsewhere := taskName(args)
	if name == "" {
		return lang.Task{}, false
	}
	for _, file := range s.Files {
		isOwn := path.Base(file) == PackageJSON && !skill.IsMaterial(file) && !s.InNestedSkill(file)
		if !isOwn || !hasTask(s, file, name) {
			continue
		}
		switch home := path.Dir(file); {
		case elsewhere:
			return lang.Task{Name: name, Dir: path.Clean(dir)}, true
		case dir == "":
			return lang.Task{Name: name, Dir: home}, true
		case home == ".", strings.HasPrefix(dir+"/", home+"/"):
			return lang.Task{Name: name, Dir: dir}, true
		}
	}
	return lang.Task{}, false
}

// taskName also reports whether an option chooses the package, by its folder or as a member of a workspace.
func taskName(args []string) (name string, elsewhere bool) {
	if len(args) < 2 || !lang.OneOf("npm", "pnpm", "yarn", "bun")(args[0]) {
		return "", false
	}
	namesPackage := func(option string) bool {
		// To pnpm, -w means the workspace's top, and takes no value.
		return namesFolder(option) || namesMember(option) || option == "-w" && args[0] == "npm"
	}
	var operands []string
	for i := 1; i < len(args) && args[i] != "--"; i++ {
		option, _, _ := strings.Cut(args[i], "=")
		elsewhere = elsewhere || namesPackage(option) || choosesAllMembers(option)
		if !strings.HasPrefix(args[i], "-") && !namesPackage(args[i-1]) {
			operands = append(operands, args[i])
		}
	}
	switch {
	case len(operands) > 1 && (operands[0] == "run" || operands[0] == "run-script"):
		return operands[1], elsewhere
	case len(operands) == 0, operands[0] == "install", args[0] == "npm" && !lang.OneOf("start", "test")(operands[0]):
		return "", false
	}
	return operands[0], elsewhere
}

func hasTask(s *skill.Skill, file, name string) bool {
	list, _ := tasksIn(s, path.Dir(file))
	return slices.Contains(list.Names, name)
}
