package task

import (
	"cmp"
	"os"

	"github.com/otiai10/copy"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
)

// asLeft returns where a workspace is kept as its agent left it, once commands have been run in it.
func asLeft(workspace string) string { return workspace + ".as-left" }

// preserve makes that copy; or, if checks were cut short before, undoes what they did.
// The checks get the original, since what an agent builds may hold its own path.
func preserve(workspace string) error {
	from, to := workspace, asLeft(workspace)
	if disk.Exists(to) {
		from, to = to, from
	}
	partial := workspace + ".partial"
	if err := disk.RemoveAll(partial); err != nil {
		return err
	}
	if err := copy.Copy(from, partial, copy.Options{
		PreserveTimes: true, PermissionControl: skill.WritableDirs,
		Skip: func(info os.FileInfo, _, _ string) (bool, error) {
			return info.Mode()&(os.ModeSocket|os.ModeNamedPipe) != 0 || info.Mode()&0o400 == 0, nil
		},
	}); err != nil {
		return err
	}
	return cmp.Or(disk.RemoveAll(to), os.Rename(partial, to))
}
