package lint

import (
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
)

const maxKeyFile = 32 << 10

var (
	envFile = lazy.Regexp(`^\.env(?:\.(?:local|prod|production|dev|development|staging))*$|` +
		`^(?:secrets?|prod|local)\.env$`)
	envValue   = lazy.Regexp(`(?m)^[ \t]*(?:export +)?(\w+)[ \t]*=[ \t]*["']?([^\s"'#]+)`)
	toBeFilled = lazy.Regexp(`(?i)^[<$\[{]|your|here|change_?-?me|replace|placeholder|xxx|todo|\.\.\.|^\*+$|\p{Han}`)

	mayHoldKey  = lang.OneOf("", ".pem", ".key", ".p8", ".asc", ".json", ".txt", ".yaml", ".yml")
	keyHeader   = lazy.Regexp(`-----BEGIN (?:[A-Z]+ )?PRIVATE KEY(?: BLOCK)?-----`)
	keyWithBody = lazy.Regexp(`-----BEGIN (?:[A-Z]+ )?PRIVATE KEY-----(?:\\n|\s)+` +
		`(?:[A-Za-z0-9+/]{60,}(?:\\n|\s)+){2}`)
)

const removeSecret = "Remove it from the skill, have git ignore it, and replace the secret if it was ever pushed."

// shippedSecret never quotes a value, as its findings end up in logs.
var shippedSecret = rule{name: "shipped_secret", check: func(f *facts, r *reporter) {
	for _, name := range f.OwnFiles() {
		switch {
		case skill.IsSample(name):
		case envFile().MatchString(path.Base(name)):
			checkEnvFile(f, r, name)
		case name == f.Main, languages.All.IsCode(name), mayHoldKey(path.Ext(name)):
			checkForKey(f, r, name)
		}
	}
}}

// checkEnvFile reports one variable that has a value: the first that is named like a secret, or else the first.
func checkEnvFile(f *facts, r *reporter, name string) {
	text, _ := f.Read(name)
	variable := func(at []int) string { return text[at[2]:at[3]] }
	filled := slices.DeleteFunc(envValue().FindAllStringSubmatchIndex(text, -1), func(at []int) bool {
		return toBeFilled().MatchString(text[at[4]:at[5]])
	})
	if len(filled) == 0 {
		return
	}
	secret := slices.IndexFunc(filled, func(at []int) bool { return lang.IsSecretName(variable(at)) })
	at := filled[max(0, secret)]
	r.report(problem{
		kind:    finding.ShippedSecret,
		at:      lineIn(name, excerpt.LineAt(text, at[2])),
		subject: name,
		message: name + " would be published with a value for " + variable(at),
		fix:     removeSecret + " Harmless defaults belong in .env.example.",
	})
}

func checkForKey(f *facts, r *reporter, name string) {
	text := f.Head(name, maxKeyFile)
	if !strings.Contains(text, "PRIVATE KEY") {
		return
	}
	header := keyHeader().FindStringIndex(text)
	if header == nil {
		return
	}
	// A file that begins as a key is one. Elsewhere, the header alone is an example or a pattern to look for.
	isKeyFile := header[0] == 0 && !strings.Contains(text, "...")
	if isKeyFile || keyWithBody().MatchString(text) {
		r.report(problem{
			kind:    finding.ShippedSecret,
			at:      lineIn(name, excerpt.LineAt(text, header[0])),
			subject: name,
			message: name + " would be published with a private key in it",
			fix:     removeSecret,
		})
	}
}
