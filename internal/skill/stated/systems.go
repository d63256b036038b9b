package stated

import (
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/lazy"
)

const (
	system = `(?:mac ?os(?: x)?|os ?x|mac|darwin|linux|ubuntu|debian|wsl2?|unix|posix|windows|win32)\b`
	// systemList is one or more systems, each perhaps with a version.
	systemList = system + `(?: [\d.]+\+?)?(?:(?:,? or |,? and |, | ?[/&] ?)` + system + `(?: [\d.]+\+?)?)*`
	family     = `(?:mac ?os|linux|windows)`
	families   = family + `(?:(?:,? or |,? and |, | ?/ ?)` + family + `)*`
	// endOfClaim keeps out "macOS only: run this", and "requires Windows line ends".
	endOfClaim = `(?:$|[,)]| \(| -| ?—| \||\+| [\d.]+\b| (?:and|or|with|because|since|as|host|machine|system)\b)`
)

var (
	systemName = lazy.Regexp(`(?i)\b` + system)
	// onlyOn says by itself that no other system will do.
	onlyOn = lazy.Regexp(`(?i)^(?:` + subject + `)?` +
		`(?:(?:this|is|a|works|runs|supports|supported|available|for|on) )*(?:` +
		systemList + `[ -]only|only (?:(?:works|runs|supports|supported|available|for|on) )+` + systemList + `)` +
		`(?:` + endOfClaim + `| skill\b)`)
	onlyOnChinese = lazy.Regexp(`(?i)^(?:[本此该]技能)?[仅只](?:支持|适用于|限于?) ?` + systemList + ` ?(?:系统|平台)?。?$`)
	// notOn is a whole sentence that rules systems out. What is said of one distribution is not said of Linux.
	notOn = lazy.Regexp(`(?i)^(?:(?:` + subject + `)?(?:(?:does|do|will|is|are) ?)?n[o']t ` +
		`(?:(?:work|run|supported) on|support) ` + families + `|` + families + ` (?:is|are) (?:not |un)supported|` +
		`不支持 ?` + families + `)[.。]?$`)
	// onlyOnAtEnd closes a description, as in "Reads your notes (macOS only)".
	onlyOnAtEnd = lazy.Regexp(`(?i)(?:\(|, |[-—] ?| on )` + systemList + `[ -]only\)?$`)
	// target shows a list of platforms to be those that the skill builds for, since no agent runs there.
	target = lazy.Regexp(`(?m)^ ?(?:and )?(?:iOS|iPadOS|watchOS|visionOS|tvOS|Android)(?: [\d.+]+)?(?:$| and |/)`)
	// A system that is required opens the list of needs, or is an item of it.
	beforeSystem = lazy.Regexp(`(?i)(?:^|requires |needs |, |and |os: )(?:an? )?$`)
	namedSystems = lazy.Regexp(`(?i)\b(` + systemList + `)(?:` + endOfClaim + `| (?:is )?required)`)
)

// systemsIn returns the systems that prose confines a skill to.
func systemsIn(all []statement) Choice {
	at := slices.IndexFunc(all, confines)
	if at < 0 {
		return systemsLeft(all)
	}
	// Whatever is said of another system, short of a denial, leaves that one in doubt.
	var mentioned strings.Builder
	for _, st := range all {
		for _, clause := range clauseEnd().Split(st.text, -1) {
			if st.general && !denial().MatchString(clause) {
				mentioned.WriteString(clause + "\n")
			}
		}
	}
	if all[at].listed && target().MatchString(mentioned.String()) {
		return Choice{}
	}
	return Choice{AnyOf: systemsNamed(mentioned.String()), Place: all[at].Place}
}

// systemsLeft returns the systems that remain where prose rules some out.
func systemsLeft(all []statement) Choice {
	left := Choice{AnyOf: []string{"darwin", "linux", "windows"}}
	for _, st := range all {
		if st.general && notOn().MatchString(st.text) {
			denied := systemsNamed(st.text)
			left.AnyOf = slices.DeleteFunc(left.AnyOf, func(name string) bool { return slices.Contains(denied, name) })
			left.Place = st.Place
		}
	}
	if left.File == "" || len(left.AnyOf) == 0 {
		return Choice{}
	}
	return left
}

// confines reports whether a statement rules out the systems that it does not name.
func confines(st statement) bool {
	if !st.general || !systemName().MatchString(st.text) {
		return false
	}
	if at := onlyOn().FindStringIndex(st.text); at != nil {
		return !narrowing().MatchString(st.text[at[1]:])
	}
	if onlyOnChinese().MatchString(st.text) || st.summary && onlyOnAtEnd().MatchString(st.text) {
		return true
	}
	at := namedSystems().FindStringSubmatchIndex(st.text)
	return at != nil && beforeSystem().MatchString(st.text[:at[0]]) && st.requires(at[2], at[3])
}

// systemsNamed returns the systems in a text, as GOOS names them.
func systemsNamed(text string) []string {
	var systems []string
	for _, name := range systemName().FindAllString(text, -1) {
		switch name = strings.ToLower(name); {
		case name == "unix", name == "posix":
			systems = append(systems, "darwin", "linux")
		case strings.HasPrefix(name, "win"):
			systems = append(systems, "windows")
		case name == "darwin", strings.HasPrefix(name, "mac"), strings.HasPrefix(name, "os"):
			systems = append(systems, "darwin")
		default:
			systems = append(systems, "linux")
		}
	}
	slices.Sort(systems)
	return slices.Compact(systems)
}
