package languages

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/shell"
)

func TestInstall(t *testing.T) {
	for line, want := range map[string]string{
		"sudo -H pip3 install -U -i https://example.com a 'b[x]>=1'": "a b[x]",
		"venv/bin/python -I -m pip -q install a":                     "a",
		"uv uv pip install --python 3.12 a":                          "a",
		"uv run --with a,b --with=c run.py --with d":                 "a b c",
		"npm i -g @scope/a@2 b":                                      "@scope/a b",
		"pip install git+https://example.com/a.git":                  "",
		"pip show a":       "no",
		"uv run run.py":    "no",
		"echo pip install": "no",
	} {
		commands, _ := shell.Parse(line)
		names := []string{"no"}
		if in, ok := All.Install(commands[0]); ok {
			names = nil
			for _, i := range in.Packages {
				names = append(names, lang.PackageNames(commands[0].Args[i])...)
			}
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s: %q", line, got)
		}
	}
}

func TestInvocation(t *testing.T) {
	for line, want := range map[string]string{
		"scripts/a.sh x":                        " scripts/a.sh [x]",
		"sudo python3.12 -X utf8 a.py --n 1":    "python3.12 a.py [--n 1]",
		"uv run --with rich python -m a.b --go": "python a/b.py [--go]",
		"bun run a.ts":                          "bun a.ts []",
		"npx -y tsx@4.2 a.ts b":                 "tsx a.ts [b]",
		"npx bun@latest run a.ts":               "bun a.ts []",
		"npx -y tsx a.ts b":                     "tsx a.ts [b]",
		". lib/common.sh":                       ". lib/common.sh []",
		"ruby a.rb":                             "ruby a.rb []",
		"python -c 'import a.b'":                "no",
		"node -e a.b":                           "no",
		"bash -n a.sh":                          "no",
		"ls -l":                                 "no",
	} {
		commands, _ := shell.Parse(line)
		got := "no"
		if call, ok := All.Invocation(commands[0]); ok {
			got = fmt.Sprintf("%s %s %v", call.Launcher, call.Script, call.Args)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func FuzzCommands(f *testing.F) {
	f.Add("cd a && sudo pip install -r r.txt 'x>=1' | tee log; python3 -m a.b --flag <FILE> [--opt]")
	f.Add("$ cat <<EOF > a\n$(npm i x)\nEOF\nbash -lc \"uv run --with y s.py\"")
	f.Fuzz(func(t *testing.T, line string) {
		for _, c := range append(shell.Commands([]string{"sh", "-c", line}), shell.ParseExample(line)...) {
			install, _ := All.Install(c)
			All.Invocation(c)
			for _, i := range slices.Concat(install.Packages, install.Files) {
				if i < 1 || i >= len(c.Args) {
					t.Errorf("%q: word %d is no argument of %q", line, i, c.Args)
				}
			}
		}
	})
}
