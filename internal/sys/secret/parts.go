package secret

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// part is a piece of a value that a program may print alone.
type part struct {
	// name is what a marker calls it.
	name, text string
	// telling is false for one that could as well be an ordinary word, such as the password "postgres".
	telling bool
}

// loginPart is user:password, which is what a Basic header encodes.
const loginPart = "login"

var (
	// url.Parse is of no use here: it refuses the unescaped passwords that database drivers take.
	userInfo   = regexp.MustCompile(`://([^:/@\s]*)(?::(\S*))?@`)
	portOfHost = regexp.MustCompile(`^\d+/`)
	authScheme = regexp.MustCompile(`(?i)^(?:bearer|basic|token) +(\S+)$`)
	keySetting = regexp.MustCompile(
		`(?i)[?&;]([\w-]*(?:key|token|secret|password|pwd|sig|signature|auth|code))=([^&;#\s]+)`)
	// pathToken is a segment such as ends the address of a webhook. A name has more breaks in it.
	pathToken = regexp.MustCompile(`[A-Za-z0-9]{20}`)
)

// partsOf returns the parts of a value, whether or not they are worth hiding.
func partsOf(value string) []part {
	trimmed := strings.TrimSpace(value)
	parts := []part{{"trimmed", trimmed, len(trimmed) >= MinLength}}
	add := func(name, text string) { parts = append(parts, part{name, text, looksRandom(text)}) }
	if m := authScheme.FindStringSubmatch(trimmed); m != nil {
		add("token", m[1])
	}
	_, address, isURL := strings.Cut(trimmed, "://")
	if !isURL || strings.ContainsAny(trimmed, " \n") {
		return parts
	}
	if m := userInfo.FindStringSubmatch(trimmed); m != nil && !portOfHost.MatchString(m[2]) {
		user := unescaped(m[1])
		password := unescaped(m[2])
		if password == "" || pathToken.MatchString(user) {
			add("user", user)
		}
		if password != "" {
			add("password", password)
			parts = append(parts,
				part{loginPart, user + ":" + password, false},
				part{"userinfo", m[1] + ":" + m[2] + "@", true})
		}
	}
	for _, m := range keySetting.FindAllStringSubmatch(address, -1) {
		add("query-"+m[1], unescaped(m[2]))
	}
	path, _, _ := strings.Cut(address, "?")
	for i, segment := range strings.Split(path, "/") {
		if i > 0 && pathToken.MatchString(segment) {
			add("path-"+strconv.Itoa(i), segment)
		}
	}
	return parts
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
