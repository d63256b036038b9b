package disk

import (
	"os"

	"github.com/gofrs/flock"
)

// DirLock returns a lock on a directory itself, not yet taken. A lock file would reappear after cleanup.
func DirLock(dir string) *flock.Flock { return flock.New(dir, flock.SetFlag(os.O_RDONLY)) }
