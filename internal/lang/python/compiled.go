package python

import (
	"fmt"
	"os"
	"path/filepath"

	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/self"
)

// importReadScript returns code that runs read.py as a module in the user's cache, where Python keeps its bytecode.
// Compiling it takes as long as all the rest of reading a small skill.
func importReadScript() (code string, ok bool) {
	cache := self.CacheDir()
	if cache == "" {
		return "", false
	}
	dir := filepath.Join(cache, "readers", digest.Of(readScript)[:20])
	path := filepath.Join(dir, "read.py")
	if kept, _ := os.ReadFile(path); string(kept) != readScript {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return "", false
		}
		if err := disk.WriteFile(path, []byte(readScript), 0o600); err != nil {
			return "", false
		}
	}
	return fmt.Sprintf("import sys; sys.path.append(%+q); import read", dir), true
}
