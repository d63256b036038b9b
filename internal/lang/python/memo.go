package python

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/disk"
)

// readOnce is readFiles, but starts no interpreter if the job has already read these files as they now are.
func readOnce(ctx context.Context, toolchain lang.Toolchain, paths []string) (map[string]*reading, error) {
	memo := memoFile(toolchain, paths)
	if memo == "" {
		return readFiles(ctx, toolchain.Interpreter, paths)
	}
	var kept map[string]*reading
	if disk.ReadJSON(memo, &kept) == nil && kept != nil {
		return kept, nil
	}
	readings, err := readFiles(ctx, toolchain.Interpreter, paths)
	if err != nil {
		return nil, err
	}
	if data, err := json.Marshal(readings); err == nil {
		_ = disk.Beneath(toolchain.MemoDir).WriteFile(memo, data, 0o600) // or else it is made again
	}
	return readings, nil
}

// memoFile names the readings of paths by all that they depend on. It returns "" if they are not to be kept.
func memoFile(toolchain lang.Toolchain, paths []string) string {
	if toolchain.MemoDir == "" || len(paths) == 0 {
		return ""
	}
	var contents []string
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			return ""
		}
		content, err := digest.File(path)
		if err != nil {
			return ""
		}
		contents = append(contents, content)
	}
	key := digest.Of(readModules, toolchain.Interpreter, paths, contents)
	return filepath.Join(toolchain.MemoDir, "python-"+key[:20]+".json")
}
