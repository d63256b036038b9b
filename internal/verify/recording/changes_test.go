package recording

import (
	"io/fs"
	"testing"

	"github.com/google/go-cmp/cmp"

	"skill-publish-verify/internal/verify/observe"
)

func TestDiff(t *testing.T) {
	before := observe.Snapshot{
		"chmodded": {Time: 1, Mode: 0o644},
		"deleted":  {Time: 2, Mode: 0o644},
		"edited":   {Time: 3, Mode: 0o644},
		"moved":    {Time: 4, Mode: 0o644},
		"same":     {Time: 5, Mode: 0o755},
	}
	now := observe.Snapshot{
		"chmodded":  {Time: 1, Mode: 0o755},
		"dir":       {Mode: fs.ModeDir},
		"dir/moved": before["moved"],
		"edited":    {Time: 6, Mode: 0o644},
		"same":      before["same"],
	}
	want := Changes{
		Removed:     []string{"deleted", "moved"},
		Directories: []string{"dir"},
		Executables: []string{"chmodded"},
		Reworked:    []string{"edited", "moved"},
		Unsaved:     []string{"dir/moved", "edited"},
	}
	if d := cmp.Diff(want, diff(before, now)); d != "" {
		t.Error(d)
	}
}
