package node

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	js "github.com/ije/esbuild-internal/js_ast"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/node/tree"
	"skill-publish-verify/internal/skill"
)

// translators are the runtimes and loaders that take more than Node does, such as JSX in a .js file.
var translators = []string{
	"bun", "bunx", "deno", "tsx", "ts-node", "ts-node-esm", "vite-node", "jiti", "esno", "babel-node", "zx",
	"--import", "--loader", "--experimental-loader", "--require", "-r",
}

// syntaxOf returns what a file's extension allows.
func syntaxOf(name string) tree.Syntax {
	extension := strings.ToLower(path.Ext(name))
	return tree.Syntax{Types: strings.Contains(extension, "ts"), JSX: strings.HasSuffix(extension, "x")}
}

// parseLeniently returns the tree of a text that some runtime takes, or nil, and the fault in it by its own syntax.
// Both are nil if there is no telling.
func parseLeniently(text string, own tree.Syntax) (*tree.File, *tree.SyntaxError) {
	file, err := tree.Parse(text, own)
	fault, _ := errors.AsType[*tree.SyntaxError](err)
	if fault == nil {
		return file, nil
	}
	if own.Types {
		own.ParameterDecorators = true // which tsconfig.json may allow
		if file, err := tree.Parse(text, own); err == nil {
			return file, nil
		}
	} else if isCommonJS(text) {
		return nil, nil
	}
	for _, other := range []tree.Syntax{{JSX: true}, {Types: true}, {Types: true, JSX: true}} {
		if file, err := tree.Parse(text, other); err == nil {
			return file, fault
		}
	}
	return nil, fault
}

// isCommonJS reports whether a text is valid as the body of a function, where "await" is a name like any other.
func isCommonJS(text string) bool {
	if !strings.Contains(text, "await") {
		return false
	}
	if strings.HasPrefix(text, "#!") {
		text = "//" + text
	}
	_, err := tree.Parse("(function(){"+text+"\n})", tree.Syntax{})
	return err == nil
}

// refusal returns why a runtime would not load a file, or nil. file and fault are from parseLeniently.
func refusal(s *skill.Skill, name string, file *tree.File, fault *tree.SyntaxError) *lang.SyntaxError {
	refused := &lang.SyntaxError{Parser: "Node", Dialects: translators, IfStarted: true}
	hasTypes := syntaxOf(name).Types
	switch {
	case s.Encoding(name) == skill.UTF16:
		refused.Line = 1
		refused.Problem = skill.UTF16.Complaint()
		refused.Fix = "Save it as UTF-8."
	case fault != nil && file != nil:
		refused.Line = fault.Line
		refused.Problem = "it has JSX or types, which a file of that name may not"
		refused.Fix = "Give it the extension .ts or .tsx and run it with `npx tsx`, or publish it as plain JavaScript."
	case fault != nil:
		refused.Line = fault.Line
		refused.Problem = fault.Problem
		refused.Fix = "Correct the syntax."
		refused.Dialects = nil
		if hasTypes {
			refused.Parser = "TypeScript"
		}
	case file != nil && !hasTypes:
		refused.Line, refused.Problem, refused.Fix = wrongKind(s, name, file)
	}
	if refused.Problem == "" {
		return nil
	}
	return refused
}

// wrongKind says what a file has that its kind of module, CommonJS or ES, does not. Node tells the kind of
// a file that is given none by its syntax.
func wrongKind(s *skill.Skill, name string, file *tree.File) (line int, problem, fix string) {
	kind, by := kindOf(s, name)
	what, line := file.ModuleSyntax()
	if kind == "commonjs" && what != "" {
		return line, fmt.Sprintf("it has %s, and %s makes it CommonJS", what, by), "Give it the extension .mjs."
	}
	if kind != "module" && what == "" {
		return 0, "", ""
	}
	if kind != "module" {
		by = what
	}
	if line := firstRequire(file); line > 0 {
		return line, fmt.Sprintf("it calls require, and %s makes it an ES module, which has none", by),
			"Use `import` throughout, or use `require` throughout and give it the extension .cjs."
	}
	return 0, "", ""
}

// kindOf returns "module" or "commonjs", and what says so; or "".
func kindOf(s *skill.Skill, name string) (kind, by string) {
	switch path.Ext(name) {
	case ".mjs":
		return "module", "its extension"
	case ".cjs":
		return "commonjs", "its extension"
	}
	manifests := lang.PublishedAbove(s, name, PackageJSON)
	if len(manifests) == 0 {
		return "", ""
	}
	var manifest struct{ Type string }
	text, _ := s.Read(manifests[0])
	_ = json.Unmarshal([]byte(text), &manifest) // which is a finding of its own
	return manifest.Type, `"type" in ` + manifests[0]
}

// firstRequire returns the line of a declaration at the top level that calls a require which nothing defines, or 0.
func firstRequire(file *tree.File) int {
	isUndefined := func(d js.Decl) bool {
		e := d.ValueOrNil
		if owner, member := tree.Member(e); member != "" {
			e = owner
		}
		call, ok := e.Data.(*js.ECall)
		return ok && file.Variable(call.Target) != nil && file.Path(call.Target) == "require"
	}
	for _, s := range file.Statements {
		if local, ok := s.Data.(*js.SLocal); ok && slices.ContainsFunc(local.Decls, isUndefined) {
			if strings.Contains(file.Text, ".require") { // as in globalThis.require = createRequire(...)
				return 0
			}
			return file.Line(s.Loc)
		}
	}
	return 0
}
