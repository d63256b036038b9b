package disk

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"sync"
)

// disposable has the directories that were given to Disposable.
var disposable sync.Map

// Disposable says that nothing below dir has to survive a power cut. This process's writes
// there stay atomic, so a kill is as harmless as before, and no longer wait for the disk.
func Disposable(dir string) { disposable.Store(filepath.Clean(dir), true) }

func isDisposable(dir string) bool {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, found := disposable.Load(dir); found {
			return true
		}
	}
	return false
}

// replaceUnsynced is WriteFile without the waiting, which renameio cannot leave out.
func replaceUnsynced(path string, data []byte, perm os.FileMode) error {
	scratch := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+rand.Text())
	err := os.WriteFile(scratch, data, perm)
	if err == nil {
		err = os.Rename(scratch, path)
	}
	if err != nil {
		_ = os.Remove(scratch)
	}
	return err
}
