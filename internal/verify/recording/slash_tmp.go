package recording

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/otiai10/copy"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/verify/observe"
)

// Under bubblewrap, /tmp and the job's slash_tmp are one folder, and a recording may call it by both names.
// In a replay with another sandbox they are two.

var slashTmp = lazy.Regexp(`((?:^|[\s=:,(\[<>])['"]?|file://)/tmp($|[^\w.-])`)

// stepsUseSlashTmp reports whether the agent's commands or files name a path in slash_tmp.
func (r *Recording) stepsUseSlashTmp() bool {
	uses := func(step Step) bool { return strings.Contains(step.text(), jobenv.SlashTmpDir) }
	return slices.ContainsFunc(r.Steps, uses) || uses(Step{Before: r.After})
}

// tmpEntries returns the names in /tmp that are artifacts, or hold some.
func (p *player) tmpEntries() []string {
	entries := map[string]bool{}
	for _, a := range p.recorded.Artifacts {
		if name, inTmp := strings.CutPrefix(p.expand(a.Path), jobenv.SlashTmpDir+"/"); inTmp && filepath.IsLocal(name) {
			top, _, _ := strings.Cut(filepath.Clean(name), "/")
			entries[top] = true
		}
	}
	return slices.Sorted(maps.Keys(entries))
}

// prepareSlashTmp has the recorded commands use the job's folder for /tmp, if the sandbox does not see to that.
// If the skill's code names /tmp too, they have to keep meeting it there.
func (p *player) prepareSlashTmp() error {
	if p.stage.Env.Sandbox.Tmp != "" || !p.recorded.stepsUseSlashTmp() && len(p.tmpEntries()) == 0 {
		return nil
	}
	p.sharesTmp = slices.ContainsFunc(p.skill.Scripts, func(script *lang.Script) bool {
		text, _ := p.skill.Read(script.Name)
		return slashTmp().MatchString(text)
	})
	p.redirectsTmp = !p.sharesTmp
	return os.MkdirAll(filepath.Join(p.stage.Env.Dir, jobenv.SlashTmpDir), 0o700)
}

func redirectTmp(text string) string {
	// Twice, as two matches can share the character between them.
	for range 2 {
		text = slashTmp().ReplaceAllString(text, "${1}"+workDirMarker+"/"+jobenv.SlashTmpDir+"${2}")
	}
	return text
}

// scanSharedTmp takes a snapshot of the places in the machine's /tmp where the skill is known to write.
func (p *player) scanSharedTmp() observe.Snapshot {
	found := observe.Snapshot{}
	if !p.sharesTmp {
		return found
	}
	for _, top := range p.tmpEntries() {
		found.Add("/tmp", top)
		if !found[top].Mode.IsDir() {
			continue
		}
		for name, file := range observe.Scan(filepath.Join("/tmp", top)) {
			found[top+"/"+name] = file
		}
	}
	return found
}

// collectSharedTmp copies the files that the replay wrote in those places to where the recording has them.
func (p *player) collectSharedTmp(before observe.Snapshot) error {
	now := p.scanSharedTmp()
	for _, name := range now.ChangedSince(before) {
		if !now[name].Mode.IsRegular() {
			continue
		}
		err := copy.Copy(filepath.Join("/tmp", name), filepath.Join(p.stage.Env.Dir, jobenv.SlashTmpDir, name))
		if disk.Full(err) { // any other failure shows as a lost artifact
			return err
		}
	}
	return nil
}

// excuseSharedTmp keeps the skill from being blamed for a divergence that the sandbox may have caused.
func (p *player) excuseSharedTmp() {
	if !p.sharesTmp || !p.recorded.stepsUseSlashTmp() && !slices.ContainsFunc(p.tmpEntries(), p.words.hasGeneratedName) {
		return
	}
	for i := range p.findings {
		if f := &p.findings[i]; f.Kind == contract.KindReplayDiverged {
			f.Machine = true
			f.Message += "; the recording uses the job's own /tmp, which only bubblewrap provides"
			f.Fix = "Replay it with --sandbox bwrap, or verify it again with --record under this sandbox."
		}
	}
}
