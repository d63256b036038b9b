package python

import (
	"context"
	"maps"
	"os"
	"path/filepath"

	"github.com/rs/zerolog"
)

// readLater returns the reading of a file, or nil. One that is not among the skills' own, such as a script that
// their plugin shares, is read when it is first asked for. So are its neighbours, which it is likely to import.
func readLater(ctx context.Context, interpreter, path string, readings map[string]*reading) *reading {
	if r, known := readings[path]; known {
		return r
	}
	paths := []string{path}
	neighbours, _ := os.ReadDir(filepath.Dir(path))
	for _, entry := range neighbours {
		other := filepath.Join(filepath.Dir(path), entry.Name())
		if _, known := readings[other]; !known && other != path && entry.Type().IsRegular() && hasExtension(other) {
			paths = append(paths, other)
		}
	}
	for _, tried := range paths {
		readings[tried] = nil
	}
	more, err := readFiles(ctx, interpreter, paths)
	if err != nil && ctx.Err() == nil {
		zerolog.Ctx(ctx).Warn().Msgf("%s is not checked: %v", path, err)
	}
	maps.Copy(readings, more)
	return readings[path]
}
