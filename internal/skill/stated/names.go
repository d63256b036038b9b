package stated

import (
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/lazy"
)

var (
	word         = lazy.Regexp(`\x60?\b[A-Za-z][\w.+-]*\w\x60?`)
	variableName = lazy.Regexp(`^[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$`)
	// aboutVariables tells them from constants and the tools of an MCP server, which are spelt alike.
	aboutVariables = lazy.Regexp(`(?i)\b(?:env|environment|variables?|be set)\b|环境变量`)
	// calledProgram follows a name in code markup that is no package's.
	calledProgram = lazy.Regexp(`(?i)^ (?:CLI|binary|program|command|executable|(?:\w+ )?(?:on|in) (?:\w+ )?\W*PATH)\b`)
	// A known program's name is an ordinary word, or another thing's, unless it is an item of a list.
	beforeItem = lazy.Regexp(`(?i)(?:^|requires |needs |, |\band |\bor |\bthe |\beither |\+ )$`)
	afterItem  = lazy.Regexp(`(?i)^(?:$|[,:]| [(|—<>+-]| v?\d| ` +
		`(?:and|or|is|are|installed|required|CLI|on|in|must)\b)`)
	orWord = lazy.Regexp(`(?i)\bor\b|/`)
)

// programsIn returns the programs that a statement requires, each with its alternatives.
func programsIn(st statement) [][]string {
	return required(st, func(name string, start, end int) string {
		after := st.text[end:]
		isItem := beforeItem().MatchString(st.text[:start]) && afterItem().MatchString(after)
		if known := lang.ProgramFor(lang.Normalize(name)); known != "" && isItem {
			return known
		}
		if st.text[start] == '`' && st.text[end-1] == '`' && calledProgram().MatchString(after) {
			return name
		}
		return ""
	})
}

// variablesIn returns the variables that a statement requires, each with its alternatives.
func variablesIn(st statement) [][]string {
	return required(st, func(name string, _, end int) string {
		// One that is given a value there is a setting, which anyone can make.
		if !variableName().MatchString(name) || strings.HasPrefix(st.text[end:], "=") {
			return ""
		}
		if !lang.IsSecretName(name) && !aboutVariables().MatchString(st.text) {
			return ""
		}
		return name
	})
}

// orNewer is no alternative to what stands before it.
var orNewer = lazy.Regexp(`(?i)\bor (?:newer|later|higher|above)\b`)

// required returns the things that a statement requires. recognize returns the thing that a word names, or "".
func required(st statement, recognize func(name string, start, end int) string) [][]string {
	if !st.general {
		return nil
	}
	var names []string
	for _, at := range word().FindAllStringIndex(st.text, -1) {
		name := recognize(strings.Trim(st.text[at[0]:at[1]], "`"), at[0], at[1])
		if name != "" && st.requires(at[0], at[1]) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	switch {
	case len(names) == 0:
		return nil
	case !orWord().MatchString(orNewer().ReplaceAllString(st.text, "")):
		return slices.Collect(slices.Chunk(names, 1))
	case len(names) > 1:
		return [][]string{names}
	}
	return nil // its alternative is something that is not known here
}
