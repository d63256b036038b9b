package python

import (
	_ "embed"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
)

//go:embed load.py
var loadProgram string

// jobInterpreter is the name under which a job's PATH has the Python of its venv.
const jobInterpreter = "python3"

var loader = lang.Loader{
	Script:      loadScript,
	Example:     loadExample,
	Lead:        jobLead,
	Environment: venvMadeBy,
	Command:     startCommand,
}

func loadScript(s *skill.Skill, script *lang.Script) [][]string {
	root := s.Dir
	if s.InPlugin(script.Name) {
		root = filepath.Join(s.Dir, s.PluginRoot)
	}
	return [][]string{append(interpreterOf(s, script), "-c", loadProgram, filepath.Join(s.Dir, script.Name), root)}
}

// interpreterOf returns the words that start a Python with a script's packages. Those that the script lists for
// itself are in the job's venv, unless it is known to be run by uv.
func interpreterOf(s *skill.Skill, script *lang.Script) []string {
	block := readBlock(s, script.Name)
	launchers := append(strings.Fields(s.Shebang(script.Name)), script.Launchers...)
	if block == nil || !slices.ContainsFunc(launchers, func(word string) bool { return path.Base(word) == "uv" }) {
		return []string{jobInterpreter}
	}
	words := []string{"uv", "run", "--no-project"}
	for _, r := range block.requirements {
		words = append(words, "--with", r.Text)
	}
	return append(words, "python")
}

var (
	// standIn matches an import of a module that stands for one of the user's.
	standIn    = lazy.Regexp(`^(?:from|import) +(?:\.|your|my_|my(?:app|module|project|package)\b)`)
	stringText = lazy.Regexp(`\bf?(?:"[^"\n]*"|'[^'\n]*')|"[^"\n]*"|'[^'\n]*'`)
)

func loadExample(s *skill.Skill, block *skill.Block, locate func(string) string) (lang.Example, bool) {
	if !block.Code || !strings.HasPrefix(block.Language, "py") {
		return lang.Example{}, false
	}
	var example lang.Example
	var roots []string
	lines := exampleLines(block.Text)
	for i, line := range lines {
		lines[i] = withPaths(line, locate)
		if standIn().MatchString(line) {
			lines[i] = ""
		}
	}
	code := strings.Join(lines, "\n")
	for _, imp := range importsInBlock(s, &skill.Block{Text: code, Line: block.Line, Language: block.Language}) {
		if imp.Deferred || len(imp.Files) == 0 || isWellKnown(imp.Name) {
			continue
		}
		file := imp.Files[len(imp.Files)-1]
		root := rootOf(s, imp.Name, file)
		if roots == nil {
			text := strings.TrimSpace(lines[imp.Line-block.Line])
			example = lang.Example{Line: imp.Line, Text: text, Script: file, Dir: root}
		}
		roots = append(roots, root)
	}
	if strings.Contains(code, "sys.path") { // whose relative paths start at the skill's folder
		example.Dir = "."
	}
	example.Argv = []string{jobInterpreter, "-c", loadProgram, "--text", code, s.Dir}
	// A reader who meets `from helper import x` finds helper.py, wherever the example is run.
	roots = slices.DeleteFunc(roots, func(root string) bool { return root == example.Dir })
	if len(roots) > 0 {
		for i, root := range roots {
			roots[i] = filepath.Join(s.Dir, root)
		}
		search := "PYTHONPATH=" + strings.Join(slices.Compact(roots), ":")
		example.Argv = append([]string{"env", search}, example.Argv...)
	}
	return example, example.Script != ""
}

// exampleLines returns the lines of a block. Of a session, it keeps only what is typed.
func exampleLines(text string) []string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	if !strings.HasPrefix(strings.TrimSpace(text), ">>> ") {
		return lines
	}
	for i, line := range lines {
		lines[i] = ""
		if strings.HasPrefix(line, ">>> ") || strings.HasPrefix(line, "... ") {
			lines[i] = line[len(">>> "):]
		}
	}
	return lines
}

// withPaths puts real paths in the strings of a line that stand for the skill's.
func withPaths(line string, locate func(string) string) string {
	return stringText().ReplaceAllStringFunc(line, func(literal string) string {
		if located := locate(strings.Trim(strings.TrimPrefix(literal, "f"), `"'`)); located != "" {
			return strconv.Quote(located)
		}
		return literal
	})
}

// rootOf returns the folder from which a module's name leads to a published file.
func rootOf(s *skill.Skill, module, file string) string {
	for _, root := range targetOf(s.Main, module).roots() {
		if strings.HasPrefix(file, path.Join(root, TopLevel(module))) {
			return root
		}
	}
	return "."
}

// jobLead also covers a venv's interpreter by its path, and one such as python3.11, which lacks the job's packages.
func jobLead(written []string) []string {
	if lang.OneOf("poetry", "pdm", "pixi", "pipenv", "conda")(path.Base(written[0])) {
		if written[len(written)-1] == "-m" {
			return []string{jobInterpreter, "-m"}
		}
		return []string{jobInterpreter}
	}
	if !IsInterpreter(written[0]) || written[0] == "python" {
		return written
	}
	isVersion := func(word string) bool { return strings.HasPrefix(word, "-3") } // of the launcher py
	return append([]string{jobInterpreter}, slices.DeleteFunc(slices.Clone(written[1:]), isVersion)...)
}

func venvMadeBy(args []string) (string, bool) {
	var operands []string
	switch {
	case len(args) > 3 && IsInterpreter(args[0]) && args[1] == "-m" && lang.OneOf("venv", "virtualenv")(args[2]):
		operands = args[3:]
	case len(args) > 1 && args[0] == "virtualenv":
		operands = args[1:]
	case len(args) > 1 && args[0] == "uv" && args[1] == "venv":
		operands = args[2:]
	default:
		return "", false
	}
	for i, word := range operands {
		isValue := i > 0 && lang.OneOf("-p", "--python", "--prompt")(operands[i-1])
		if !isValue && !strings.HasPrefix(word, "-") {
			return word, true
		}
	}
	return ".venv", true
}

const startProgram = `import functools, importlib, sys
_, root, module, function, *sys.argv = sys.argv
sys.path[0] = root
sys.exit(functools.reduce(getattr, function.split("."), importlib.import_module(module))())`

// startCommand does what the wrapper that an installer writes for an entry point does.
func startCommand(s *skill.Skill, c lang.Command) []string {
	module, function, _ := strings.Cut(strings.ReplaceAll(c.Entry, " ", ""), ":")
	at := strings.LastIndex("/"+c.Target, "/"+strings.ReplaceAll(module, ".", "/"))
	if function == "" || at < 0 {
		return nil
	}
	return []string{jobInterpreter, "-c", startProgram, filepath.Join(s.Dir, c.Target[:at]), module, function, c.Name}
}
