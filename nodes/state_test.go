package nodes

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
)

func TestTheSkillIsNotReadThroughALinkOutOfTheJob(t *testing.T) {
	s := &state{Env: &jobenv.Env{Dir: t.TempDir()}}
	notes := filepath.Join(t.TempDir(), "notes")
	err := errors.Join(
		os.WriteFile(notes, []byte("private"), 0o600),
		os.Mkdir(s.path(jobenv.SkillDir), 0o700),
		os.Mkdir(s.private(""), 0o700),
		os.Symlink(notes, s.path(jobenv.SkillDir, skill.FileName)),
		disk.WriteJSON(s.private(treeFile), &skill.Tree{Files: []string{skill.FileName}}))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := s.skill(); err == nil || !strings.Contains(err.Error(), "leads out of the job") {
		t.Error(err)
	}
}
