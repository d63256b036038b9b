package python

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// detail is what a table of Poetry's dependencies or of uv's sources says of one package.
type detail struct {
	Version  string
	Extras   []string
	Optional bool

	Git, Rev, Tag, Branch, Subdirectory string
	URL, Path, File                     string
	Workspace                           bool
	// Source is Poetry's word for the name of an index, and Index is uv's.
	Source, Index string

	Python, Platform string
	// Markers is Poetry's word, and Marker is uv's.
	Markers, Marker string
	// Extra and Group limit one of uv's sources to what is not installed by default.
	Extra, Group string
}

// detailsOf reads a value that is a version, a table, or a list of tables.
func detailsOf(value any) []detail {
	switch value := value.(type) {
	case string:
		return []detail{{Version: value}}
	case []any:
		var all []detail
		for _, item := range value {
			all = append(all, detailsOf(item)...)
		}
		return all
	}
	// A key of a type that is new to this tool is no reason to drop the package.
	var d detail
	text, _ := toml.Marshal(value)
	_ = toml.Unmarshal(text, &d)
	return []detail{d}
}

// location returns the URL that pip takes for the package, or "" if it comes from an index. Paths start from dir.
func (d detail) location(dir string) string {
	location := d.URL
	switch local := cmp.Or(d.Path, d.File); {
	case d.Git != "":
		location = gitURL(d.Git)
		if revision := cmp.Or(d.Rev, d.Tag, d.Branch); revision != "" {
			location += "@" + revision
		}
	case local != "":
		location = fileURL(dir, local)
	}
	if location != "" && d.Subdirectory != "" {
		location += "#subdirectory=" + d.Subdirectory
	}
	return location
}

func gitURL(repository string) string {
	if !strings.Contains(repository, "://") { // git@host:owner/name
		repository = "ssh://" + strings.Replace(repository, ":", "/", 1)
	}
	return "git+" + strings.TrimPrefix(repository, "git+")
}

// fileURL returns the URL of a path, which may start from dir.
func fileURL(dir, name string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	return (&url.URL{Scheme: "file", Path: name}).String()
}

func (d detail) marker() string {
	return allOf(d.Markers, d.Marker, pythonMarker(d.Python), platformMarker(d.Platform))
}

// allOf joins the markers that are not empty.
func allOf(markers ...string) string {
	markers = slices.DeleteFunc(markers, func(m string) bool { return strings.TrimSpace(m) == "" })
	if len(markers) < 2 {
		return strings.TrimSpace(strings.Join(markers, ""))
	}
	return "(" + strings.Join(markers, ") and (") + ")"
}

// entryText writes a requirement as pip reads it. A location takes the place of the version.
func entryText(name string, extras []string, version, location, marker string) string {
	text := name
	if len(extras) > 0 {
		text += "[" + strings.Join(extras, ",") + "]"
	}
	if location != "" {
		text += " @ " + location
	} else {
		text += version
	}
	if marker != "" {
		text += " ; " + marker
	}
	return text
}
