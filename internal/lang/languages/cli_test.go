package languages

import (
	"strings"
	"testing"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/python"
	"skill-publish-verify/internal/testutil/skilltest"
)

// cliCases have command lines that are sure to be refused, and others that are taken or of which that cannot be told.
// Semicolons part them, and a lone "-" stands for none.
var cliCases = []struct{ name, script, refused, passed string }{
	{"helpers.py", `
import argparse, sys
KINDS = {"a": 1, "b": 2}
def common(p, required=False):
    p.add_argument("--kind", choices=list(KINDS), required=required)
def build():
    base = argparse.ArgumentParser(add_help=False)
    base.add_argument("-v", action="count")
    p = argparse.ArgumentParser()
    subs = p.add_subparsers()
    subs.required = True
    for name in ("get", "put"):
        common(subs.add_parser(name, parents=[base]), required=name == "put")
    return p
def main(argv=None):
    build().parse_args(argv if argv is not None else sys.argv[1:])
if __name__ == "__main__":
    sys.exit(main())`, "; put; get --kind c; -v get; drop", "get -vv; put --ki a; put -h"},
	{"one_of.py", `
import argparse
p = argparse.ArgumentParser()
g = p.add_mutually_exclusive_group(required=True)
g.add_argument("-u", "--url")
g.add_argument("--file")
p.parse_args()`, "", "--url x; --file y"},
	{"changed_choices.py", `
import argparse
KINDS = ["a"]
KINDS.append("b")
p = argparse.ArgumentParser()
p.add_argument("--kind", choices=KINDS)
p.add_argument("--case", choices=["a"], type=str.lower)
p.parse_args()`, "--other", "--kind b; --case A"},
	{"conditional.py", `
import argparse, os
p = argparse.ArgumentParser()
if not os.getenv("KEY"):
    p.add_argument("--key", required=True)
p.parse_args()`, "--other", "; --key x"},
	{"looks_first.py", `
import argparse, sys
if "--demo" in sys.argv:
    sys.exit()
p = argparse.ArgumentParser()
p.add_argument("file")
p.parse_args()`, "--other", "--demo"},
	{"counts_first.py", `
import argparse, sys
p = argparse.ArgumentParser()
p.add_argument("--file", required=True)
if len(sys.argv) > 1:
    p.parse_args()`, "--other", ""},
	{"known_args.py", `
import argparse
p = argparse.ArgumentParser()
p.add_argument("--n", type=int)
p.parse_known_args()`, "--n x", "--other a b"},
	{"clicks.py", `
import click
@click.group()
@click.option("--debug/--no-debug")
def cli(debug): pass
@cli.command()
@click.argument("name")
@click.option("-f", "--format", type=click.Choice(["a", "b"]))
@click.option("--key", required=True, envvar="KEY")
def add_user(name, format, key): pass
cli()`, "add-user; add-user a b; add-user a -f c; add-user a --form a; drop", "--no-debug add-user a -f b"},
	{"typers.py", `
import typer
from typing import Annotated, Optional
app = typer.Typer()
@app.command()
def show(name: str, max_rows: int = 5, loud: bool = False): pass
@app.command("rm")
def remove(key: Annotated[str, typer.Option("--id", "-i")], note: Optional[str] = typer.Argument(None)): pass
app()`, "show; show a --max-rows x; rm; remove -i a; rm -i a b c", "show a --no-loud --max-rows 1; rm -i a b"},
	{"one_typer.py", `
import typer
app = typer.Typer()
@app.command()
def show(name: str): pass
app()`, "show a", "a"},
	{"by_hand.py", `
import sys
def main():
    if len(sys.argv) < 2:
        sys.exit("usage: a.py get KEY | list")
    command = sys.argv[1]
    if command == "get":
        if len(sys.argv) != 3:
            sys.exit(2)
    elif command in ("list", "--list"):
        pass
    else:
        print("Unknown command")
main()`, "; get; put a", "get a; --list; --help"},
	{"by_hand_with_default.py", `
import sys
if sys.argv[1] == "get":
    pass
else:
    open(sys.argv[1])`, "-", "a.txt"},
	{"dispatch.sh", `
usage() { echo "usage"; exit 1; }
add() {
  while [[ $# -gt 0 ]]; do
    case $1 in
      -n|--name) name="$2"; shift 2 ;;
      --tag=*) tag=${1#*=}; shift ;;
      -*) usage ;;
      *) file=$1; shift ;;
    esac
  done
}
main() {
  [ $# -lt 1 ] && usage
  local command="$1"
  shift
  case "$command" in
    add) add "$@" ;;
    ls|list) ls "$@" ;;
    *) usage ;;
  esac
}
main "$@"`, "; rm; add --other; add --name", "add f -n --x --tag=a; list --other; --help"},
	{"getopts.sh", `
while getopts ":vo:" flag; do
  case $flag in v) ;; o) ;; \?) exit 2 ;; esac
done`, "-x; --out a; -o", "-vo a b"},
	{"default_runs.sh", `case "$1" in a) ;; *) git "$@" ;; esac`, "-", "b"},
	{"default_carries_on.sh", "case $1 in a) ;; *) echo 'unknown, so a' ;; esac\ndate", "-", "b"},
	{"pattern.sh", `case "$1" in *.md) ;; *) exit 1 ;; esac`, "-", "a.md"},
	{"handled_earlier.sh", `
if [ "$1" = version ]; then echo 1; exit; fi
case "$1" in a) ;; *) exit 1 ;; esac`, "-", "version"},
	{"tested_earlier.sh", `
if [[ $1 == v* ]]; then echo 1; exit; fi
if [ -f "$1" ]; then cat "$1"; exit; fi
case "$1" in a) ;; *) exit 1 ;; esac`, "-", "version"},
	{"file_earlier.sh", `
if [ -f "$1" ]; then cat "$1"; exit; fi
case "$1" in a) ;; *) exit 1 ;; esac`, "-", "a.txt"},
	{"empty.sh", `
cd -- "$(dirname "$0")"
name="${1:-}"
kind="${2:-a}"
if [ -z "$name" ]; then echo usage; exit 1; fi
[[ -z $kind ]] && exit 1`, "", "a"},
	{"required.sh", `
[ $# -ge 1 ] || { echo usage; exit 1; }
: "${2:?target}"`, "; a", "a b; a b c"},
}

func TestCLIs(t *testing.T) {
	var files []string
	for _, c := range cliCases {
		files = append(files, c.name, c.script)
	}
	sources := parseAll(t, files)
	for _, c := range cliCases {
		for want, lines := range map[bool]string{true: c.refused, false: c.passed} {
			for line := range strings.SplitSeq(lines, ";") {
				if line != "-" && refuses(sources.CLI(c.name), strings.Fields(line)) != want {
					t.Errorf("%s %s: refused is not %v", c.name, line, want)
				}
			}
		}
	}
}

func parseAll(t *testing.T, files []string) *lang.Sources {
	t.Helper()
	toolchain, err := python.Language.Locate(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	sources, err := All.Parse(t.Context(), lang.Toolchains{python.Language: toolchain}, skilltest.Load(t, "", files...))
	if err != nil {
		t.Fatal(err)
	}
	return sources[0]
}

func refuses(cli *lang.CLI, args []string) bool {
	var words []lang.Word
	for _, arg := range args {
		words = append(words, lang.Word{Text: arg})
	}
	return cli != nil && len(cli.Match(words).Mismatches) > 0
}
