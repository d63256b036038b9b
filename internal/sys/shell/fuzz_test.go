package shell

import "testing"

func FuzzCommands(f *testing.F) {
	f.Add("cd a && sudo pip install -r r.txt 'x>=1' | tee log; python3 -m a.b --flag <FILE> [--opt]")
	f.Add("$ cat <<EOF > a\n$(npm i x)\nEOF\nbash -lc \"uv run --with y s.py\"")
	f.Fuzz(func(t *testing.T, line string) {
		for _, c := range append(Commands([]string{"sh", "-c", line}), ParseExample(line)...) {
			if len(c.Args) == 0 {
				t.Errorf("%q has a command with no words", line)
			}
		}
	})
}
