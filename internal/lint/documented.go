package lint

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang/python/pysrc"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
)

var importInExample = lazy.Regexp(`(?m)^\s*(?:from|import)\s+([\w.]+)`)

// script returns the published file that a command runs, or "". Documents often
// give a script's base name alone, or a path from some other directory.
func (c *checker) script(r reference) string {
	if r.form != asCommand {
		return ""
	}
	candidates := []string{r.name}
	if r.call.Module {
		candidates = append(candidates, strings.TrimSuffix(r.name, ".py")+"/__main__.py")
	}
	for _, name := range candidates {
		if mode, ok := c.Entries[name]; ok && !mode.IsDir() {
			return name
		}
	}
	if r.foreign || r.call.Module || r.anchor == otherSkill || r.escapes() {
		return ""
	}
	found := ""
	for _, name := range c.own {
		if r.name == path.Base(name) && strings.Contains(name, "scripts/") || strings.Contains(name, "/") && strings.HasSuffix(r.name, "/"+name) && (r.anchor == absolute || strings.ContainsAny(r.name, "{$")) {
			if found != "" {
				return ""
			}
			found = name
		}
	}
	return found
}

// findDocumented returns the scripts that following the documents would run.
func (c *checker) findDocumented() map[string]bool {
	var queue []string
	for _, r := range c.references {
		if name := c.script(r); name != "" {
			queue = append(queue, name)
		} else if r.file == c.Main && c.Has(r.name) && skill.IsCode(r.name) && !isMaterial(r.name) {
			queue = append(queue, r.name)
		}
	}
	for _, b := range c.Document().Blocks {
		if b.Code && strings.HasPrefix(b.Language, "py") {
			for _, m := range importInExample().FindAllStringSubmatch(b.Text, -1) {
				queue = append(queue, c.localFiles(c.Main, pysrc.Import{Module: m[1]})...)
			}
		}
		for _, span := range b.Spans { // a script that is listed by its base name
			if name := "scripts/" + span.Text; c.Has(name) && skill.IsCode(name) && !isMaterial(name) {
				queue = append(queue, name)
			}
		}
	}
	return c.reach(queue, false)
}

// reach returns the files given, and those that they import or call. Imports
// that may not happen are followed only if all is set.
func (c *checker) reach(queue []string, all bool) map[string]bool {
	reached := map[string]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if reached[name] {
			continue
		}
		reached[name] = true
		switch source := c.source(name); {
		case source != nil:
			for _, imp := range source.Imports {
				if all || !imp.Guarded && !imp.Deferred {
					queue = append(queue, c.localFiles(name, imp)...)
				}
			}
		case skill.IsNode(name):
			for _, imp := range c.nodeImports(name) {
				if strings.HasPrefix(imp.specifier, ".") && imp.certain {
					queue = append(queue, c.nodeFile(path.Join(path.Dir(name), imp.specifier))...)
				}
			}
		case skill.IsShell(name):
			queue = append(queue, c.calledBy(name)...)
		}
	}
	return reached
}

// calledBy returns the published scripts beside a shell script that it runs.
func (c *checker) calledBy(name string) (called []string) {
	text, _ := c.Read(name)
	commands, _ := shell.Parse(text)
	for _, command := range commands {
		if call, ok := command.Invocation(); ok && !call.Module {
			if sibling := path.Join(path.Dir(name), path.Base(call.Script)); c.Has(sibling) {
				called = append(called, sibling)
			}
		}
	}
	return called
}

// localFiles returns the published files that an import in a file loads; none
// if it is not of the skill's own code. Which directory ends up on sys.path
// depends on how the file is run, so it tries each one above the file.
func (c *checker) localFiles(from string, imp pysrc.Import) (files []string) {
	module := strings.TrimLeft(imp.Module, ".")
	dots := len(imp.Module) - len(module)
	roots := []string{path.Join(path.Dir(from), strings.Repeat("../", max(0, dots-1)))}
	for dir := roots[0]; dots == 0 && dir != "."; {
		dir = path.Dir(dir)
		roots = append(roots, dir)
	}
	if dots == 0 {
		roots = append(roots, "scripts", "src", "lib")
	}
	for _, dir := range roots {
		load := func(name string) {
			files = append(files, slices.DeleteFunc([]string{name + ".py", name + "/__init__.py"}, func(file string) bool { return !c.Has(file) || file == from })...)
		}
		for part := range strings.SplitSeq(module, ".") {
			dir = path.Join(dir, part)
			load(dir)
		}
		for _, name := range imp.Names {
			load(path.Join(dir, name))
		}
		if len(files) > 0 {
			return files
		}
	}
	return nil
}
