package recording

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"skill-publish-verify/internal/sys/lazy"
)

// Prefixes of the markers for a path that is not written as it is.
const (
	jsonForm  = "JSON_"
	urlForm   = "URL_"
	queryForm = "QUERY_"
)

// spellings are the ways to write a path. A marker is expanded in the first spelling of its form.
var spellings = []struct {
	form  string
	write func(path string) string
}{
	{"", func(path string) string { return path }},
	{"", func(path string) string { return shellSpecial().ReplaceAllString(path, `\$0`) }},
	{jsonForm, jsonEscaped},
	{jsonForm, func(path string) string { return strings.ReplaceAll(jsonEscaped(path), "/", `\/`) }},
	{urlForm, func(path string) string { return strings.ReplaceAll(percentEncoded(path), "%2F", "/") }},
	{queryForm, percentEncoded},
	{queryForm, url.QueryEscape},
}

var shellSpecial = lazy.Regexp(`[ '"$&()]`)

func inForm(form, marker string) string { return "@@" + form + strings.TrimPrefix(marker, "@@") }

func percentEncoded(path string) string { return strings.ReplaceAll(url.QueryEscape(path), "+", "%20") }

// jsonEscaped returns a path as Python's json module writes it, in ASCII alone.
func jsonEscaped(path string) string {
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune(path)) {
		switch {
		case unit == '"' || unit == '\\':
			fmt.Fprintf(&b, `\%c`, unit)
		case unit < utf8.RuneSelf:
			b.WriteByte(byte(unit))
		default:
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}

// jobPaths finds the paths in a text that lead to the job, by asking the file system where each leads.
// So it knows one that goes through a link, or has "//", "/./" or ".." in it.
type jobPaths struct {
	job string
	// resolved has the real path of each directory that was looked up, and "" for anything else.
	resolved map[string]string
}

var (
	// pathStart ends with the first slash of an absolute path, or with the way up of a relative one.
	pathStart = lazy.Regexp(`(file:(?://(?:localhost)?)?|^|[^\w.@-]|-[A-Za-z]|\\[nrt])(/+|(?:\.\./)+)`)
	lastPart  = lazy.Regexp(`^[\pL\pN_.%-]*[\pL\pN_-]`)
)

// maxNameBytes is the longest name of a file, with each byte percent-encoded.
const maxNameBytes = 3 * 255

// insert puts a marker in place of each path to the job.
func (j *jobPaths) insert(text string) string {
	var out strings.Builder
	done := 0
	for _, span := range pathStart().FindAllStringSubmatchIndex(text, -1) {
		lead := text[span[2]:span[3]]
		start := span[4]
		if text[start] == '/' {
			start = span[5] - 1 // slashes before the last may be a URL's
		}
		if start < done || lead == "/" && text[start] == '.' { // the latter is the middle of a path
			continue
		}
		length, isEncoded := j.lengthAt(text[start:])
		if length == 0 {
			continue
		}
		marker := workDirMarker
		// With a space left as it is, whatever read the URL did not decode it.
		if isEncoded || strings.HasPrefix(lead, "file:") && !strings.Contains(text[start:start+length], " ") {
			marker = inForm(urlForm, marker)
		}
		out.WriteString(text[done:start] + marker)
		done = start + length
	}
	return out.String() + text[done:]
}

// lengthAt returns the length of the path to the job that text starts with, or 0.
func (j *jobPaths) lengthAt(text string) (length int, isEncoded bool) {
	if strings.HasPrefix(text, "../") {
		return j.relativeLength(text), false
	}
	dir := "/"
	for at := 1; at < len(text); {
		part, _, hasMore := strings.Cut(text[at:min(len(text), at+maxNameBytes)], "/")
		last := lastPart().FindString(part)
		if next, decoded := j.enter(dir, last); last != "" && next == j.job {
			return at + len(last), isEncoded || decoded
		}
		next, decoded := j.enter(dir, part)
		if next == "" || !hasMore {
			break
		}
		dir = next
		isEncoded = isEncoded || decoded
		at += len(part) + 1
	}
	return 0, false
}

// relativeLength is lengthAt for a path that climbs above the work root and comes down to the job again.
// The directory that it starts from is not known, but the job's ID at its end leaves no doubt.
func (j *jobPaths) relativeLength(text string) int {
	down := strings.TrimLeft(text, "./")
	for tail := j.job; strings.Count(tail, "/") > 1; {
		tail = strings.TrimLeft(tail, "./")
		if strings.HasPrefix(down, tail) {
			return len(text) - len(down) + len(tail)
		}
		tail = tail[strings.IndexByte(tail, '/'):]
	}
	return 0
}

// enter returns the real path of a directory in dir, or "". Its name may be percent-encoded.
func (j *jobPaths) enter(dir, name string) (next string, decoded bool) {
	next = j.resolve(filepath.Join(dir, name))
	if plain, err := url.PathUnescape(name); next == "" && err == nil && plain != name {
		return j.resolve(filepath.Join(dir, plain)), true
	}
	return next, false
}

func (j *jobPaths) resolve(path string) string {
	target, known := j.resolved[path]
	if known {
		return target
	}
	// What /proc/self/cwd leads to depends on who asks.
	if info, err := os.Stat(path); err == nil && info.IsDir() && path != "/proc" {
		target, _ = filepath.EvalSymlinks(path)
	}
	j.resolved[path] = target
	return target
}
