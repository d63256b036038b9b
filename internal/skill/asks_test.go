package skill

import (
	"strings"
	"testing"
)

func TestAsksEdit(t *testing.T) {
	for text, want := range map[string]bool{
		"Set your key in ´scripts/a.py´.":                true,
		"Open ´a.py´ and change the level.":              true,
		"Copy the template to scripts/a.py first.":       true,
		"~~~sh\nsed -i s/x/y/ $DIR/scripts/a.py\n~~~":    true,
		"~~~sh\ncat >> scripts/a.py <<E\nx\nE\n~~~":      true,
		"To update the report, run ´scripts/a.py´.":      false,
		"Create a chart with ´scripts/a.py´.":            false,
		"Do not edit ´scripts/a.py´.":                    false,
		"Edit the data. Then ´scripts/a.py´ draws it.":   false,
		"Edit ´scripts/a.py´ first.":                     true,
		"Customize the file **a.py**.":                   true,
		"Settings live in ´a.py´. Edit it to suit.":      true,
		"Add ´--json´ to ´scripts/a.py´ for JSON.":       false,
		"Create reports quickly — ´a.py´ does it all.":   false,
		"Edit ´scripts/data.py´.":                        false,
		"~~~sh\npython scripts/a.py --set x > out\n~~~":  false,
		"| Add a page | ´scripts/a.py´ |":                false,
		"~~~sh\ncp scripts/a.py mine.py\n~~~":            false,
		"´scripts/a.py´ writes the page and saves it.":   false,
		"Update the page: ´python3 scripts/a.py´, once.": false,
	} {
		if got := ParseDocument(FileName, strings.ReplaceAll(text, "´", "`")).AsksEdit("scripts/a.py"); got != want {
			t.Errorf("%q: %v", text, got)
		}
	}
}

func TestAsksChmod(t *testing.T) {
	for text, want := range map[string]bool{
		"chmod +x scripts/a.sh":                        true,
		"Run `chmod 755 {baseDir}/scripts/*.sh`.":      true,
		"chmod +x a.sh.":                               true,
		"chmod -R +x scripts":                          true,
		"Make scripts/a.sh executable.":                true,
		"chmod +x scripts/b.sh":                        false,
		"chmod +x other/a.sh":                          false,
		"Run scripts/a.sh.":                            false,
		"chmod 600 ~/.config/key && bash scripts/a.sh": false,
		"chmod 600 $KEY_FILE":                          false,
	} {
		if got := AsksChmod(text, "scripts/a.sh"); got != want {
			t.Errorf("%q: %v", text, got)
		}
	}
}
