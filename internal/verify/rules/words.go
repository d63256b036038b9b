package rules

import (
	"cmp"
	"path"
	"strconv"
	"strings"
	"unicode"

	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/wordsearch"
	"skill-publish-verify/internal/verify/observe"
)

// The patterns in this file only explain a failure that was observed, where no interpreter has.
var (
	noNetwork = lazy.Regexp(`(?m)^.*(?:Temporary failure in name resolution|Name or service not known|` +
		`nodename nor servname|Could not resolve host|Network is unreachable|getaddrinfo E(?:NOTFOUND|AI_AGAIN)|` +
		`Tunnel connection failed|CONNECT tunnel failed|ERR_NAME_NOT_RESOLVED|ERR_INTERNET_DISCONNECTED|` +
		`ENOTCACHED|network was disabled|provided package locations).*$`)
	// obstacle is for a full disk, and for a snap, which needs privileges that no sandbox gives.
	obstacle = lazy.Regexp(`(?m)^.*(?:No space left on device|snap-confine (?:is packaged without|has elevated)).*$`)
	// refusedBind is what a server gets under the seal of Landlock, which has no loopback to offer.
	refusedBind  = lazy.Regexp(`listen EACCES|bind\(.*\n(?:.*\n)?PermissionError|PermissionError.*bind on address`)
	noFile       = lazy.Regexp(`(?mi)^.*(?:no such file|can't open|cannot open|cannot find module|not found|not exist).*$`)
	refusedWrite = lazy.Regexp(`(?mi)^.*(?:read-only file system|permission denied).*$`)
	pathInLine   = lazy.Regexp(`['"‘]([^'"‘’]+)['"’](?:$|[:\s,)])|([^\s'"‘’:,()]+)`)
	refusalLine  = lazy.Regexp(`(?mi)^.*\b(?:unknown|unrecogni[sz]ed|invalid|unexpected|illegal|no such) ` +
		`(?:sub)?(?:option|flag|argument|arg|command|parameter|choice|action).*$|^\W*usage:.*$`)
	variableName = lazy.Regexp(`\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b`)
	wantsKey     = lazy.Regexp(`(?i)\b(?:api[ _-]?key|access[ _-]?(?:key|token)|(?:auth\w*|api|bot|bearer) token|` +
		`credentials|unauthori[sz]ed)\b`)
	complaint = lazy.Regexp(`(?mi)^.*(?:(?:error|exception)\b.*:|\b(?:fatal|failed to|cannot|could not|unable to)\b).*$`)
	// npmCause matches npm's first account of a failure. What follows is advice, and the path of its log.
	npmCause = lazy.Regexp(`(?m)^npm (?:error|ERR!) .*(?::|could not).*$`)
)

// blamesMachine reports whether a line says that the network, the disk or the sandbox was in the way.
func blamesMachine(line string) bool {
	return noNetwork().MatchString(line) || obstacle().MatchString(line)
}

// maxLinesRead bounds the lines of one kind that are looked into.
const maxLinesRead = 20

// lastLines returns the end of a step's two outputs.
func lastLines(st observe.Step) string {
	return excerpt.LastLines(st.Stdout, 5) + "\n" + excerpt.LastLines(st.Stderr, 5)
}

// lastComplaint returns the last line of a step's output that reads like an error, or else its last line if
// that has words.
func lastComplaint(st observe.Step) string {
	output := excerpt.LastLines(cmp.Or(strings.TrimSpace(st.Stderr), st.Stdout), 30)
	if line := installRefusal().FindString(output); line != "" {
		return line
	}
	if at := npmCause().FindStringIndex(output); at != nil {
		output = output[:at[1]]
	}
	if lines := complaint().FindAllString(output, -1); lines != nil {
		return lines[len(lines)-1]
	}
	if last := excerpt.LastLines(output, 1); strings.ContainsFunc(last, unicode.IsLetter) {
		return last
	}
	return "" // such as the last brace of JSON
}

// HasErrorLine reports whether a step's output has a line that reads like an error.
func HasErrorLine(st observe.Step) bool { return complaint().MatchString(st.Output()) }

// pathsIn returns the words of the lines that match a pattern, any of which may be a path.
// The program that complains, whose name starts the line, is left out.
func pathsIn(output string, pattern *lazy.Pattern) (paths []string) {
	for _, line := range pattern.FindAllString(output, maxLinesRead) {
		for _, match := range pathInLine().FindAllStringSubmatch(strings.ReplaceAll(line, "can't", "cannot"), -1) {
			word := match[1] + match[2]
			if strings.ContainsAny(word, "/.") && !strings.HasPrefix(line, word+": ") {
				paths = append(paths, word)
			}
		}
	}
	return paths
}

// hasWord reports whether text has a word in any letter case, with no letter, digit or hyphen next to it.
func hasWord(text, word string) bool { return wordsearch.Flag.Has(text, word) }

// saysNotFound reports whether output has a shell's words for a command that it did not find.
func saysNotFound(output, program string) bool {
	return strings.Contains(output, " "+program+": not found") ||
		strings.Contains(output, " "+program+": command not found")
}

// hasShellError reports whether output has a shell's complaint about a line of a script: "go.sh: line 3: ...".
func hasShellError(output, script string) bool {
	for _, rest := range strings.Split(output, path.Base(script)+": ")[1:] {
		line, _, found := strings.Cut(strings.TrimPrefix(rest, "line "), ": ")
		if _, err := strconv.Atoi(line); found && err == nil {
			return true
		}
	}
	return false
}

// hasName reports whether text has a variable's name.
func hasName(text, name string) bool { return wordsearch.Exact.Has(text, name) }
