package skill

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

var (
	nodeExtensions  = setOf(".js .mjs .cjs .ts .mts .cts .jsx .tsx")
	shellExtensions = setOf(".sh .bash .zsh")
	otherCode       = setOf(".py .rb .pl .php .go .rs .java .c .cpp .h .r .lua .ps1 .swift")
	manifests       = setOf("pyproject.toml setup.cfg pipfile environment.yml package.json go.mod cargo.toml gemfile makefile")
	docExtensions   = setOf(".md .mdx .markdown")
	sampleDirs      = setOf("test tests __tests__ testdata fixtures example examples sample samples template templates")
)

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// IsPython reports whether a path names Python source.
func IsPython(name string) bool { return extension(name) == ".py" }

// IsNode reports whether a path names JavaScript or TypeScript.
func IsNode(name string) bool { return nodeExtensions[extension(name)] }

// IsShell reports whether a path names a shell script.
func IsShell(name string) bool { return shellExtensions[extension(name)] }

// IsCode reports whether a path names source code.
func IsCode(name string) bool { return IsNode(name) || IsShell(name) || otherCode[extension(name)] }

// IsDocument reports whether a path names Markdown, or a README of any kind.
func IsDocument(name string) bool {
	return docExtensions[extension(name)] || strings.HasPrefix(strings.ToUpper(path.Base(name)), "README")
}

// IsManifest reports whether a path names a list of dependencies.
func IsManifest(name string) bool {
	return manifests[strings.ToLower(path.Base(name))] || isRequirements(name)
}

func isRequirements(name string) bool {
	return strings.Contains(strings.ToLower(name), "requirements") && extension(name) == ".txt"
}

// IsSample reports whether a path is among a skill's tests, examples or
// templates, which using the skill does not run.
func IsSample(name string) bool {
	for part := range strings.SplitSeq(path.Dir(name), "/") {
		if sampleDirs[strings.ToLower(part)] {
			return true
		}
	}
	base := path.Base(name)
	return strings.HasPrefix(base, "test_") || base == "conftest.py" || strings.Contains(base, "_test.") || strings.Contains(base, ".test.")
}

// Shebang returns the #! line of a published file, without its line feed, or "".
func (s *Skill) Shebang(name string) string {
	line, _, _ := strings.Cut(s.Head(name, 256), "\n")
	if !strings.HasPrefix(line, "#!") {
		return ""
	}
	return line
}

// PythonFiles returns the published Python source, with scripts that have only a #! line to show for it.
func (s *Skill) PythonFiles() []string {
	return slices.DeleteFunc(slices.Clone(s.Files), func(name string) bool {
		if path.Ext(name) == "" && s.Entries[name]&fs.ModeType == 0 {
			return !strings.Contains(s.Shebang(name), "python")
		}
		return !IsPython(name)
	})
}

// Ships reports whether the skill has code of its own, for Node or else for Python.
func (t *Tree) Ships(node bool) bool {
	return slices.ContainsFunc(t.Files, func(name string) bool { return (node && IsNode(name) || !node && IsPython(name)) && !IsSample(name) })
}

// LocalModules returns the top-level names that some part of the skill itself
// can be imported under, given the right working directory or sys.path.
func (t *Tree) LocalModules() map[string]bool {
	local := map[string]bool{}
	for _, name := range t.Files {
		if IsPython(name) || extension(name) == ".so" {
			for part := range strings.SplitSeq(name, "/") {
				module, _, _ := strings.Cut(part, ".")
				local[module] = true
			}
		}
	}
	return local
}
