package agentconfig

import (
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

// maxLinks is how many links are followed in one path before it counts as a loop.
const maxLinks = 40

// resolved is where a path in a source leads.
type resolved struct {
	// path has no links in it. It is "" if the path leads nowhere, or out of the source.
	path string
	mode fs.FileMode
	// links are those that were followed on the way, by their own paths.
	links map[string]File
}

func (r resolved) exists() bool { return r.path != "" }

// resolve follows the links in a path, one part at a time.
func resolve(src source, name string) (resolved, error) {
	links := map[string]File{}
	nowhere := resolved{links: links}
	current := resolved{path: ".", mode: fs.ModeDir, links: links}
	parts := strings.Split(name, "/")
	followed := 0
	for len(parts) > 0 {
		next := path.Join(current.path, parts[0])
		parts = parts[1:]
		if !filepath.IsLocal(next) || followed > maxLinks {
			return nowhere, nil
		}
		mode, exists := src.mode(next)
		if !exists {
			return nowhere, nil
		}
		if mode&fs.ModeSymlink == 0 {
			current.path = next
			current.mode = mode
			continue
		}
		target, err := src.read(next)
		if err != nil {
			return resolved{}, err
		}
		links[next] = File{Data: target, Mode: fs.ModeSymlink}
		if path.IsAbs(string(target)) {
			return nowhere, nil
		}
		parts = append(strings.Split(string(target), "/"), parts...)
		followed++
	}
	return current, nil
}
