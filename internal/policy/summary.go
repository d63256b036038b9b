package policy

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
)

// maxNamed bounds the mended faults that the notes name.
const maxNamed = 20

// Checked is a skill to which its policy has been applied.
type Checked struct {
	// Path is as the user would write it. Dir is absolute, or "" if it was checked on another machine.
	Path, Dir string
	Outcome
}

// Summarize returns what the baseline did for some skills, and says so in notes.
func Summarize(skills []Checked, updated bool) (b contract.Baselining, notes []string) {
	for _, s := range skills {
		b.Baselined += s.Baselined
		for _, k := range s.Mended {
			b.Mended = append(b.Mended, contract.MendedFault{Skill: s.Path, Kind: k.Kind, Subject: k.Subject, File: k.File})
		}
		for _, marker := range s.IdleMarkers {
			notes = append(notes, s.Path+"/"+marker)
		}
	}
	for _, m := range b.Mended[:min(len(b.Mended), maxNamed)] {
		notes = append(notes, fmt.Sprintf("mended: %s no longer has %s (%s)", m.Skill, m.Kind, m.Subject))
	}
	if len(b.Mended) > 0 && !updated {
		notes = append(notes, "--update-baseline takes "+faults(len(b.Mended), "mended")+" out of the baseline")
	}
	if b.Baselined > 0 && !updated {
		notes = append(notes, "the baseline excuses "+faults(b.Baselined, "known")+", which --no-baseline shows")
	}
	return b, notes
}

func faults(n int, adjective string) string {
	if n == 1 {
		return "1 " + adjective + " fault"
	}
	return fmt.Sprint(n, " ", adjective, " faults")
}

// Conclude writes the baselines if the flags say so, and returns notes on those and on the configurations.
// whole says that the skills were not picked for having changed, which would leave most ignores idle.
func (f *Finder) Conclude(skills []Checked, whole bool) (notes []string, err error) {
	if f.UpdateBaseline {
		notes, err = f.saveBaselines(skills)
	}
	return append(f.idleIgnores(skills, whole), notes...), err
}

func (f *Finder) idleIgnores(skills []Checked, whole bool) (notes []string) {
	byConfig := map[string][]Checked{}
	for _, s := range skills {
		if top := f.holder(s.Dir, ConfigFile); top != "" && f.configs[top] != nil {
			byConfig[top] = append(byConfig[top], s)
		}
	}
	for _, top := range slices.Sorted(maps.Keys(byConfig)) {
		for i, ignore := range f.configs[top].Ignore {
			isUsed := func(s Checked) bool { return slices.Contains(s.Used, i) }
			isNamed := func(s Checked) bool { return ignore.Path == disk.Rel(top, s.Dir) }
			// Below the configuration's folder, the ignore may be for a skill that was not checked.
			isInSight := whole && (f.Root != "" && disk.Within(f.Root, top) || ignore.Path == "" && len(skills) > 1) ||
				slices.ContainsFunc(byConfig[top], isNamed)
			if isInSight && !slices.ContainsFunc(byConfig[top], isUsed) && (Policy{Command: f.Command}).canFind(ignore.Kind) {
				notes = append(notes, fmt.Sprintf("%s:%d: the ignore of %s matches nothing in the skills that were checked",
					disk.FromHere(filepath.Join(top, ConfigFile)), ignore.Line, ignore.Kind))
			}
		}
	}
	return notes
}

// saveBaselines writes what the skills' outcomes say, and keeps the faults of other skills that still exist.
func (f *Finder) saveBaselines(skills []Checked) (notes []string, err error) {
	changed := map[string]*baseline{}
	for _, s := range skills {
		top := f.baselineDir(s.Dir)
		if changed[top], err = f.baselineIn(top); err != nil {
			return nil, err
		}
		changed[top].Skills[disk.Rel(top, s.Dir)] = s.Known
	}
	for _, top := range slices.Sorted(maps.Keys(changed)) {
		b := changed[top]
		maps.DeleteFunc(b.Skills, func(name string, known []Known) bool {
			return len(known) == 0 || !disk.IsDir(filepath.Join(top, name))
		})
		path := filepath.Join(top, BaselineFile)
		if err := disk.WriteJSON(path, b); err != nil {
			return nil, fmt.Errorf("cannot write the baseline: %w; check that its folder is writable and has room", err)
		}
		total := len(slices.Concat(slices.Collect(maps.Values(b.Skills))...))
		notes = append(notes, fmt.Sprintf("%s now has %s; commit it", disk.FromHere(path), faults(total, "known")))
	}
	return notes, nil
}
