package languages

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"skill-publish-verify/internal/lang/python"
)

// argparseOracle prints, for each command line of each script, whether argparse refuses it.
const argparseOracle = `
import argparse, json, sys
argparse.ArgumentParser.error = lambda self, message: sys.exit(2)
argparse.ArgumentParser.print_help = lambda self: None
def refuses(parser, line):
    try:
        parser.parse_args(line)
    except SystemExit as end:
        return bool(end.code)
    return False
def answer(trial):
    names = {"__name__": "trial"}
    exec(trial["Script"], names)
    return [refuses(names["p"], line or []) for line in trial["Lines"]]
json.dump([answer(trial) for trial in json.load(sys.stdin)], sys.stdout)
`

type argparseTrial struct {
	Script string
	Lines  [][]string
}

func pick(r *rand.Rand, among ...string) string { return among[r.IntN(len(among))] }

func drawParameters(r *rand.Rand, script *strings.Builder, parser string) {
	values := []string{
		"", "type=int", "type=float", "choices=['a', 'b']", "type=int, choices=[1, 2]",
		"nargs='?'", "nargs='*'", "nargs='+'", "nargs=2", "nargs='+', choices=['a', 'b']",
	}
	forOptions := []string{"action='store_true'", "action='count'", "required=True", "action='append'"}
	forOptions = append(forOptions, values...)
	for _, names := range []string{"'-o', '--out'", "'--outer'", "'-n'", "'-xy'", "'first'", "'second'"} {
		kinds := values
		if names[1] == '-' {
			kinds = forOptions
		}
		if r.IntN(2) == 0 {
			fmt.Fprintf(script, "%s.add_argument(%s, %s)\n", parser, names, pick(r, kinds...))
		}
	}
}

func drawTrial(r *rand.Rand) argparseTrial {
	var script strings.Builder
	fmt.Fprintf(&script, "import argparse\np = argparse.ArgumentParser(allow_abbrev=%s)\n", pick(r, "True", "False"))
	drawParameters(r, &script, "p")
	if r.IntN(2) == 0 {
		fmt.Fprintf(&script, "s = p.add_subparsers(dest='c', required=%s)\n", pick(r, "True", "False"))
		script.WriteString("s.add_parser('put')\nget = s.add_parser('get', aliases=['g'])\n")
		drawParameters(r, &script, "get")
	}
	script.WriteString("if __name__ == '__main__': p.parse_args()\n")
	words := []string{
		"a", "1", "get", "--out", "-n", "b", "put", "g", "c", "1.5", "-1", "-o", "--outer", "--ou", "--oute", "--out=a",
		"-n1", "-no", "-xy", "-x", "--other", "-z", "--", "-", "-h", "a b", "",
	}
	lines := make([][]string, 100)
	for i := range lines {
		for range r.IntN(6) {
			lines[i] = append(lines[i], pick(r, words...))
		}
	}
	return argparseTrial{Script: script.String(), Lines: lines}
}

func TestOnlyWhatArgparseRefusesIsRefused(t *testing.T) {
	var trials []argparseTrial
	var files []string
	r := rand.New(rand.NewPCG(1, 1))
	for i := range 60 {
		trials = append(trials, drawTrial(r))
		files = append(files, fmt.Sprint(i, ".py"), trials[i].Script)
	}
	sources := parseAll(t, files)
	want := askArgparse(t, sources.Toolchains[python.Language].Interpreter, trials)
	refused := 0
	found := 0
	for i, trial := range trials {
		cli := sources.CLI(fmt.Sprint(i, ".py"))
		for j, line := range trial.Lines {
			got := refuses(cli, line)
			if got && !want[i][j] {
				t.Fatalf("%q is refused, and argparse takes it with\n%s", line, trial.Script)
			}
			if want[i][j] {
				refused++
			}
			if got {
				found++
			}
		}
	}
	t.Logf("found %d of %d refusals", found, refused)
	if found < refused*8/10 {
		t.Error("too few refusals are found")
	}
}

func askArgparse(t *testing.T, interpreter string, trials []argparseTrial) (refused [][]bool) {
	t.Helper()
	input, err := json.Marshal(trials)
	if err != nil {
		t.Fatal(err)
	}
	oracle := exec.CommandContext(t.Context(), interpreter, "-I", "-c", argparseOracle)
	oracle.Stdin = bytes.NewReader(input)
	output, err := oracle.CombinedOutput()
	if err != nil || json.Unmarshal(output, &refused) != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return refused
}
