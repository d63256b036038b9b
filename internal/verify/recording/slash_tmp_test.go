package recording

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"skill-publish-verify/contract"
)

func TestOwnTmpIsReplayedWithoutBubblewrap(t *testing.T) {
	r := &Recording{
		SkillMD: textDigest(skillText),
		Steps: []Step{{
			Before: Changes{Files: []File{{Path: "slash_tmp/in.txt", Text: "text"}}},
			Argv:   []string{"sh", "-c", `mkdir "$PWD"/tmp && cp /tmp/in.txt "$PWD"/tmp && cp tmp/in.txt '/tmp/day-2.txt'`},
		}},
		Artifacts: []Artifact{{Path: "slash_tmp/day-1.txt", Type: "text/plain"}},
	}
	record, findings, err := replay(t, r, newStage(t))
	must(t, err)
	if len(findings) > 0 || !slices.Equal(record.Artifacts, []string{"slash_tmp/day-2.txt"}) {
		t.Errorf("got artifacts %q and findings %+v", record.Artifacts, findings)
	}
}

func TestWhatASkillWritesToTheSharedTmpCountsOnlyIfItIsNew(t *testing.T) {
	dir, err := os.MkdirTemp("/tmp", "verify-")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	replay := func(script string) []contract.Finding {
		r := &Recording{
			SkillMD:   textDigest(skillText),
			Steps:     []Step{{Argv: []string{"sh", "skill/make.sh"}}},
			Artifacts: []Artifact{{Path: "slash_tmp/" + filepath.Base(dir) + "/a.txt", Type: "text/plain"}},
		}
		_, findings, err := replay(t, r, newStage(t, "make.sh", script))
		must(t, err)
		return findings
	}
	if findings := replay("echo text >" + dir + "/a.txt"); len(findings) > 0 {
		t.Errorf("got %+v", findings)
	}
	if findings := replay("ls " + dir); len(findings) != 1 || findings[0].Kind != contract.KindReplayDiverged {
		t.Errorf("got %+v", findings)
	}
}
