package node

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"skill-publish-verify/internal/lang/node/tree"
	"skill-publish-verify/internal/testutil/seeded"
)

// importsOf shows each import as NAME:LINE, with d if it is deferred, m if on the main path,
// g if guarded, f if that is fatal, and o if optional.
func importsOf(script string) string {
	var shown []string
	for _, imp := range importsIn("a.js", script) {
		flags := map[bool]string{true: "d"}[imp.Deferred] + map[bool]string{true: "m"}[imp.OnMainPath] +
			map[bool]string{true: "g"}[imp.Guarded] + map[bool]string{true: "f"}[imp.Fatal] +
			map[bool]string{true: "o"}[imp.Optional]
		shown = append(shown, fmt.Sprintf("%s:%d%s", imp.Name, imp.Line, flags))
	}
	return strings.Join(shown, " ")
}

func TestImports(t *testing.T) {
	for _, c := range []struct{ name, script, want string }{
		{"statements", "import a, * as b from 'a'\nimport 'b'\nexport {c} from \"c\"\nexport * from 'd'",
			"a:1 b:2 c:3 d:4"},
		{"a backtick in a pattern", "const fence = /```/g\nconst a = require('a')\nconst t = `x`", "a:2"},
		{"a quote in a pattern", "if (x) /'`/.test(y)\nrequire('a')", "a:2"},
		{"division", "const n = a / 2, s = '/`'; const m = b! / 2 + `/`\nrequire('a')", "a:2"},
		{"text", "const t = `\nimport a from 'a'\n${require('b')}`\n/* require('c') */ 'require(\"d\")'", "b:3"},
		{"types", "import type A from 'a'\nimport {type B} from 'b'\nlet c: import('c').C\nimport {type " +
			"D, d} from 'd'\nd()",
			"d:4"},
		{"TypeScript", "@sealed class A<T> { f(x: T): Promise<T> { return import('a') } }\nimport b = " +
			"require('b')\nb()",
			"a:1d b:2"},
		{"JSX", "const p = <p>It's <b>{n}</b><br/></p>\nconst a = require('a')", "a:2"},
		{"functions", "const f = () => require('a')\nconst b = require('b')\nfunction g() { require('c') }",
			"a:1d b:2 c:3d"},
		{"conditions", "if (x)\n  require('a')\nelse require('b')\nrequire('c')\nx ? require('d') : 0",
			"a:2d b:3d c:4 d:5d"},
		{"caught", "try { require('a') } catch { require('b') }\nawait import('c').catch(() => null)",
			"a:1go b:1d c:2go"},
		{"caught and fatal", "try {\n  require('a')\n} catch (e) {\n  process.exit(1)\n}\nrequire('b')", "a:2gf b:6"},
		{"caught and mended", "try { require('a') } catch { if (!install()) process.exit(1) }", "a:1g"},
		{"run as a script", "if (require.main === module) require('a'); else require('b')", "a:1dm b:1d"},
		{"a function that is sure to be called", "async function main() { await import('a'); if (x) return\n" +
			"require('b') }\nmain().catch(e => { console.error(e); process.exit(1) })", "a:1dm b:2d"},
		{"a function whose failure is passed over", "function f() { require('a') }\ntry { f() } catch {}", "a:1d"},
		{"a function that is called at once", "(async () => { require('a') })()", "a:1dm"},
		{"not imports", "db.require('a'); require('b' + c); require.resolve('d'); export default 'e'", ""},
		{"a #! line and CRLF", "#!/usr/bin/env node\r\n\r\nrequire('a')\r\n", "a:3"},
	} {
		if got := importsOf(c.script); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAllThatIsReadIsOnALineOfItsFile(t *testing.T) {
	soup := seeded.Soup("import ", "require('a')", "'b'", "from ", "\n", "/*", "*/", "/", "`", "${", "try ", "catch",
		"{", "}", "(", ")", "[", "]", "=>", "=", ".", ",", ":", "const x", "exec", "spawn", "'", "if ", "path", "+",
		"const {exec, spawn} = require('child_process');", "promisify", "process.env", "function ")
	seeded.Check(t, func(t *rapid.T) {
		text := soup.Draw(t, "text")
		lines := strings.Count(text, "\n") + 1
		file, fault := parseLeniently(text, tree.Syntax{})
		if fault != nil && (fault.Line < 1 || fault.Line > lines) {
			t.Fatal(fault)
		}
		if file == nil {
			return
		}
		source := read(file)
		for _, imp := range source.Imports {
			if imp.Name == "" || imp.Line < 1 || imp.Line > lines {
				t.Fatalf("%+v", imp)
			}
		}
		for _, call := range source.Programs.Calls {
			if len(call.Args) == 0 || call.Line < 1 || call.Line > lines {
				t.Fatalf("%+v", call)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	script := "const {execSync} = require('child_process')\n" +
		strings.Repeat("function f(a) { if (/`/.test(a)) { return execSync(`ls ${a}`, {stdio: 'pipe'}) } }\n", 1000)
	b.SetBytes(int64(len(script)))
	for b.Loop() {
		file, err := tree.Parse(script, tree.Syntax{})
		if err != nil {
			b.Fatal(err)
		}
		read(file)
	}
}
