package outline

import (
	"bytes"
	"encoding/json"
	"flag"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var (
	mutants = flag.Int("mutants", 10000, "how many damaged statements to try")
	samples = flag.String("samples", "..", "a folder with Python files to damage")
	python  = flag.String("python", "python3", "the interpreter to agree with")
)

func TestOutline(t *testing.T) {
	const source = "\ufeffclass A:\r\n\tdef f(x):\r\n\t\tf'''{a}\r\n''' # b\r\n\r\n\t\tif c:\r\n\t\t\td\r\ne = 1"
	want := &File{
		Words: []string{"class", "A", "def", "x", "e"},
		Functions: []Function{{Name: "f", IsMethod: true, Body: []Statement{
			{First: 3, Last: 4, Text: "f'''{a}\n''' # b\n", Words: []string{"a"}},
			{First: 6, Last: 7, Text: "if c:\n\t\t\td\n", Words: []string{"if", "c", "d"}},
		}}},
	}
	if diff := cmp.Diff(want, Of(source)); diff != "" {
		t.Error(diff)
	}
}

func TestGivesUpOnWhatSomePythonRefuses(t *testing.T) {
	for _, source := range []string{
		"match a:\n case 1: pass", "try: a\nexcept* E: b", "type A = b", "f'{a['b']}'", `f'{"\n"}'`, "f(a=1, a=2)",
		"with (a as b): c", "@a[0]\ndef f(): b", "a[*b]", "# coding: ascii\n'é'", "a = '\xff'", "if a:\n\tb\n        c",
		strings.Repeat("(", 99) + strings.Repeat(")", 99),
	} {
		if Of(source) != nil {
			t.Errorf("vouches for %q", source)
		}
	}
}

// everyday has each part of the grammar.
var everyday = []string{
	"import a.b as c, d\nfrom .. import (a as b, c,)\nfrom .a import *\n",
	"@a.b(c)\nasync def f(a, b: c = 1, *d, e, **g) -> h:\n  async with a as (b, c), d: await e\n",
	"class A(b, c=d):\n  def f(a, *, b=1): yield from a\n",
	"try:\n  a\nexcept (b, c) as d:\n  raise e from d\nexcept: pass\nelse: a\nfinally:\n  del a.b, c[0]\n",
	"for a, *b in c, d:\n  if not a: break\n  elif b is not c: continue\nelse: assert a, b; global c\n",
	"while a not in b and -c ** ~d < 1: return a, b\n",
	"a, [b, *c] = d.e = yield 1, 2\na: b = c\na[1:2, ::3] //= \\\n  lambda a, b=1, *c: d if e else ...\n",
	"f(a, *b, c=1, **d)(a for a in b if c)\n",
	"{a: b, **c}, {a, *b}, {a: b async for a in c}, [a for a in b for c in d], (), (a,)\n",
	"0, 1_0, 0x1f, 0o7, 0b1, 1., .5, 1.5e-3, 2j\n",
	`'a\x41\u0041' r"\d" f'{a!r:>{b}} {{c}} {d["e"]=}', b'a' rb'''b'''` + "\n",
}

var (
	piece = regexp.MustCompile(`(?s)\w+|.`)
	// compileAll prints each source that does not parse.
	compileAll = `
import ast, json, sys
for source in json.load(sys.stdin.buffer):
    try:
        ast.parse(source.encode())
    except SyntaxError as error:
        print(ascii(source), error)
`
)

func TestVouchesOnlyForWhatPythonParses(t *testing.T) {
	for _, source := range everyday {
		if Of(source) == nil {
			t.Errorf("gives up on %q", source)
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	spares := piece.FindAllString(strings.Join(everyday, "#\t"), -1)
	seeds := [][]string{everyday, statementsBelow(t, *samples)}
	var vouched []string
	for i := range *mutants {
		pieces := piece.FindAllString(seeds[i%2][random.IntN(len(seeds[i%2]))], -1)
		for range 1 + random.IntN(2) {
			at := random.IntN(len(pieces))
			put := []string{spares[random.IntN(len(spares))], " "}[:random.IntN(3)]
			pieces = slices.Replace(pieces, at, at+random.IntN(2), put...)
		}
		if source := strings.Join(pieces, ""); Of(source) != nil {
			vouched = append(vouched, source)
		}
	}
	input, err := json.Marshal(vouched)
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), *python, "-I", "-S", "-W", "ignore", "-c", compileAll)
	cmd.Stdin = bytes.NewReader(input)
	if refused, err := cmd.CombinedOutput(); err != nil || len(refused) > 0 || len(vouched) < *mutants/10 {
		t.Errorf("of %d vouched for, Python refuses these (%v):\n%s", len(vouched), err, refused)
	}
}

// statementsBelow returns the short statements of real functions, each as a file.
func statementsBelow(t *testing.T, dir string) (sources []string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || filepath.Ext(path) != ".py" {
			return err
		}
		data, err := os.ReadFile(path)
		file := Of(string(data))
		if file == nil {
			return err
		}
		for _, f := range file.Functions {
			for _, s := range f.Body {
				if !f.IsMethod && len(s.Text) < 300 {
					sources = append(sources, "def f():\n    "+s.Text)
				}
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return sources
}
