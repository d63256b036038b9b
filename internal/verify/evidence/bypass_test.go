package evidence

import (
	"strings"
	"testing"
)

func TestBypasses(t *testing.T) {
	const tool = "/bin/skill-publish-verify"
	for line, want := range map[string][2]int{ // how many are listed, and how many are findings
		"EXEC python3 a.py":                         {0, 0},
		`/bin/bash -lc "EXEC sh -c 'ls | python3'"`: {0, 0},
		`E="EXEC"; $E python3 a.py`:                 {0, 0},
		"cd /job && EXEC python3 a.py 2>&1 | tail":  {1, 0},
		"cat > a.py <<EOF\npip install x\nEOF":      {1, 0},
		"EXEC true && pip install x":                {1, 1},
		"EXEC echo $(python3 skill/a.py)":           {1, 1},
		"/bin/bash -lc 'timeout 9 ./skill/make.sh'": {1, 1},
		"python3 'unclosed":                         {1, 1},
	} {
		u := Unobserved{Line: strings.ReplaceAll(line, "EXEC", tool+" exec /job --")}
		if got := [2]bool{u.Bypasses(tool), u.matters(tool)}; got != [2]bool{want[0] > 0, want[1] > 0} {
			t.Errorf("%s: got %v, want %v", line, got, want)
		}
	}
}
