package lint

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
)

const maxKeyFile = 32 << 10

var (
	envFile     = lazy.Regexp(`^\.env(?:\.(?:local|prod|production|dev|development|staging))*$|^(?:secrets?|prod|local)\.env$`)
	envValue    = lazy.Regexp(`(?m)^[ \t]*(?:export +)?(\w+)[ \t]*=[ \t]*["']?([^\s"'#]+)`)
	toBeFilled  = lazy.Regexp(`(?i)^[<$\[{]|your|here|change_?-?me|replace|placeholder|xxx|todo|\.\.\.|^\*+$|\p{Han}`)
	keyHeader   = lazy.Regexp(`-----BEGIN (?:[A-Z]+ )?PRIVATE KEY(?: BLOCK)?-----`)
	keyWithBody = lazy.Regexp(`-----BEGIN (?:[A-Z]+ )?PRIVATE KEY-----(?:\\n|\s)+(?:[A-Za-z0-9+/]{60,}(?:\\n|\s)+){2}`)
)

// shippedSecret never quotes a value, as its findings end up in logs.
func shippedSecret(c *checker) {
	const fix = "Remove it from the skill, have git ignore it, and replace the secret if it was ever pushed."
	for _, name := range c.own {
		base, ext := path.Base(name), path.Ext(name)
		switch {
		case skill.IsSample(name):
		case envFile().MatchString(base):
			text, _ := c.Read(name)
			values := slices.DeleteFunc(envValue().FindAllStringSubmatchIndex(text, -1), func(at []int) bool { return toBeFilled().MatchString(text[at[4]:at[5]]) })
			if len(values) > 0 {
				at := values[max(0, slices.IndexFunc(values, func(at []int) bool { return secretName().MatchString(text[at[2]:at[3]]) }))]
				c.report(contract.KindShippedSecret, true, place{name, excerpt.LineAt(text, at[2])}, name, name+" would be published with a value for "+text[at[2]:at[3]],
					fix+" Harmless defaults belong in .env.example.")
			}
		case name == c.Main || skill.IsCode(name) || slices.Contains([]string{"", ".pem", ".key", ".p8", ".asc", ".json", ".txt", ".yaml", ".yml"}, ext):
			// A file that begins as a key is one. Elsewhere, the header alone is an example or a pattern to look for.
			text := c.Head(name, maxKeyFile)
			if !strings.Contains(text, "PRIVATE KEY") {
				continue
			}
			if at := keyHeader().FindStringIndex(text); at != nil && (at[0] == 0 && !strings.Contains(text, "...") || keyWithBody().MatchString(text)) {
				c.report(contract.KindShippedSecret, true, place{name, excerpt.LineAt(text, at[0])}, name, name+" would be published with a private key in it", fix)
			}
		}
	}
}
