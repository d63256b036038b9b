package lint

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
)

var nodeBuiltins = strings.Fields(`assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain events
	fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl stream string_decoder sys timers tls
	trace_events tty url util v8 vm wasi worker_threads zlib bun k6 vscode electron`)

var (
	// jsText matches comments, and strings so that what looks like a comment in one is passed over.
	jsText   = lazy.Regexp("(?s)//[^\n]*|/\\*.*?\\*/|`(?:\\\\.|[^`\\\\])*`|'(?:\\\\.|[^'\\\\\n])*'|\"(?:\\\\.|[^\"\\\\\n])*\"")
	jsImport = lazy.Regexp(`(?m)^(?:import|export)\s+(type\s)?(?:[\w\s{},*$]*?\bfrom\s*)?["']([^"'\n]+)["']|^(.*?)\b(?:require|import)\(\s*["']([^"'\n]+)["']\s*\)`)
	topLevel = lazy.Regexp(`^(?:(?:const|let|var)\s[^=]+=\s*(?:await\s+)?|\}\s*=\s*)?$`)
)

type nodeImport struct {
	specifier string
	line      int
	// certain is set if it happens whenever the file is loaded.
	certain bool
}

func (c *checker) nodeImports(name string) (imports []nodeImport) {
	text, _ := c.Read(name)
	code := jsText().ReplaceAllStringFunc(text, func(s string) string {
		if (s[0] == '\'' || s[0] == '"') && !strings.ContainsAny(s, " (") {
			return s
		}
		return strings.Repeat("\n", strings.Count(s, "\n"))
	})
	line, seen := 1, 0
	for _, at := range jsImport().FindAllStringSubmatchIndex(code, -1) {
		line, seen = line+strings.Count(code[seen:at[0]], "\n"), at[0]
		switch {
		case at[2] >= 0: // types vanish before the code runs
		case at[4] >= 0:
			imports = append(imports, nodeImport{code[at[4]:at[5]], line, true})
		case !strings.Contains(code[max(0, at[0]-40):at[8]], "try {"):
			imports = append(imports, nodeImport{code[at[8]:at[9]], line, topLevel().MatchString(code[at[6]:at[7]])})
		}
	}
	return imports
}

// nodeFile returns the published file, if any, that a relative import leads to.
func (c *checker) nodeFile(name string) []string {
	for _, file := range []string{name, name + ".js", name + ".ts", name + ".mjs", name + ".cjs", name + ".tsx", name + ".jsx", name + "/index.js", strings.TrimSuffix(name, ".js") + ".ts"} {
		if c.Has(file) && skill.IsNode(file) {
			return []string{file}
		}
	}
	return nil
}

func undeclaredNodePackage(c *checker) {
	var byNode []string
	for _, r := range c.references {
		name := c.script(r)
		switch runner := r.call.Launcher + " " + c.Shebang(name); {
		case !skill.IsNode(name):
		case strings.Contains(runner, "bun") || strings.Contains(runner, "deno"):
			return // these install on demand
		default:
			byNode = append(byNode, name)
		}
	}
	run := c.reach(byNode, false)
	for _, name := range c.scripts {
		if !skill.IsNode(name) || strings.HasSuffix(name, ".min.js") || strings.HasSuffix(name, ".d.ts") {
			continue
		}
		for _, imp := range c.nodeImports(name) {
			pkg := skill.NodePackageOf(imp.specifier)
			if pkg == "" || slices.Contains(nodeBuiltins, pkg) || c.Promised().HasNode(pkg) || c.Env != nil && disk.Exists(filepath.Join(c.Dir, "node_modules", pkg)) {
				continue
			}
			// playwright-core comes with playwright, and a TypeScript project may alias a path.
			mayCome := slices.ContainsFunc(c.Promised().Node, func(have string) bool { return strings.HasPrefix(pkg, strings.Split(have, "/")[0]) }) ||
				c.Has("tsconfig.json") && path.Ext(name) == ".ts" && c.Has(pkg)
			c.report(contract.KindUndeclaredNodePackage, imp.certain && run[name] && !mayCome, place{name, imp.line}, pkg,
				fmt.Sprintf("%s is imported, and the skill neither declares it nor says to install it", pkg), skill.DeclareNodeFix(pkg))
		}
	}
}
