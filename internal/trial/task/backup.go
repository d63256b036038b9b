package task

import (
	"os"

	"github.com/otiai10/copy"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
)

// backupDir returns the place of the copy of a workspace as the agent left it, before any check ran a command in it.
func backupDir(workspace string) string { return workspace + ".as-left" }

// backUpOrRestore backs a workspace up. If there is a backup already, earlier checks were interrupted,
// and the workspace is restored from it instead.
// Checks run in the original and not in the copy, since what an agent builds may contain its own path.
func backUpOrRestore(workspace string) error {
	backup := backupDir(workspace)
	partial := workspace + ".partial"
	if disk.Exists(backup) {
		return replaceTree(backup, workspace, partial)
	}
	return replaceTree(workspace, backup, partial)
}

// replaceTree replaces dst with a copy of src. The copy is made at partial, so that dst is never half a copy.
func replaceTree(src, dst, partial string) error {
	if err := disk.RemoveAll(partial); err != nil {
		return err
	}
	err := copy.Copy(src, partial, copy.Options{
		PreserveTimes:     true,
		PermissionControl: skill.WritableDirs,
		Skip: func(info os.FileInfo, _, _ string) (bool, error) {
			isSocketOrPipe := info.Mode()&(os.ModeSocket|os.ModeNamedPipe) != 0
			return isSocketOrPipe || !ownerCanRead(info), nil
		},
	})
	if err != nil {
		return err
	}
	if err := disk.RemoveAll(dst); err != nil {
		return err
	}
	return os.Rename(partial, dst)
}

func ownerCanRead(info os.FileInfo) bool { return info.Mode()&0o400 != 0 }
