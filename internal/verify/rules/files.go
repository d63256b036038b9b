package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/generated"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/observe"
)

// Change is a difference in the skill's folder between before the run and after it.
type Change struct {
	Name string
	Kind ChangeKind
	// Time is when the file last changed. It is zero for one that was removed.
	Time time.Time
	// Asked is set for a change that a documented install makes, as npm does to package.json.
	Asked bool
}

// ChangeKind says how a file changed.
type ChangeKind int

// Kinds of change.
const (
	Edited ChangeKind = iota
	Removed
	Added
	MadeExecutable
)

func (c Change) verb() string {
	return [...]string{Edited: "edited", Removed: "removed", Added: "supplied", MadeExecutable: "ran chmod on"}[c.Kind]
}

// RepairTest returns a function that tells whether a change to a file mends the skill, and is not just a use of it.
// Both the verdict and the recording go by this.
func RepairTest(run *Run) func(name string, kind ChangeKind) bool {
	in := newInquiry(run)
	asked := map[string]bool{}
	for _, change := range run.Changes {
		asked[change.Name] = change.Asked
	}
	return func(name string, kind ChangeKind) bool {
		if kind != MadeExecutable && !run.Skill.Has(name) {
			kind = Added
		}
		return in.isRepair(Change{Name: name, Kind: kind, Asked: asked[name]})
	}
}

func (in *inquiry) isRepair(c Change) bool {
	switch {
	case c.Kind == MadeExecutable:
		return in.Skill.Has(c.Name) && !in.Skill.AsksChmod(c.Name)
	case c.Asked, generated.IsCache(c.Name), in.Skill.AsksEdit(c.Name):
		return false
	case c.Kind == Added:
		return in.isSupplied(c.Name)
	}
	return true
}

// isSupplied reports whether a new file is one that the skill needs, and that the agent provided.
func (in *inquiry) isSupplied(name string) bool {
	return (in.wanted()[name] || in.isNamedOnlyByCode(name)) && !in.madeBySkill(name)
}

// isNamedOnlyByCode reports whether a script that ran has a file's name as a string,
// where no document explains the file and the agent did not hand it to a script.
func (in *inquiry) isNamedOnlyByCode(name string) bool {
	base := path.Base(name)
	if !in.fileNamesInCode()[base] || in.Skill.Mentions(base) && !in.Skill.expects(name) {
		return false
	}
	if _, known := in.handedOver[base]; !known {
		in.handedOver[base] = slices.ContainsFunc(in.calls, func(c *call) bool {
			return slices.ContainsFunc(c.top.ScriptArgs, func(arg string) bool { return strings.HasSuffix(arg, base) })
		})
	}
	return !in.handedOver[base]
}

// findFileNames returns the last parts of the strings in the scripts that worked, where those have an extension.
func (in *inquiry) findFileNames() map[string]bool {
	names := map[string]bool{}
	for t := range in.successes {
		for _, quoted := range literal().FindAllString(in.Skill.text(t.script), -1) {
			if base := path.Base(strings.Trim(quoted, `"'`)); path.Ext(base) != "" && !skill.IsDocument(t.script) {
				names[base] = true
			}
		}
	}
	return names
}

// findWanted returns the paths in the skill that its code or its documents need, and that it does not ship.
func (in *inquiry) findWanted() map[string]bool {
	wanted := map[string]bool{}
	for _, f := range in.Skill.Static {
		if f.Kind == finding.MissingFile.Name && languages.All.IsCode(f.Subject) {
			wanted[f.Subject] = true
		}
	}
	for _, c := range in.calls {
		for _, load := range c.Loads {
			if name := in.Skill.Named(load.File, ""); name != "" && in.Skill.Published(load.By.File) != "" {
				names := func(arg string) bool { return hasWord(arg, load.Module) }
				wanted[name] = wanted[name] || !slices.ContainsFunc(c.top.ScriptArgs, names)
			}
		}
		if !c.ending.failed() {
			continue
		}
		f := in.failureOf(c)
		f.lack = in.explain(&f)
		if f.reason == lang.NoFile && !in.isUsersFile(f) {
			wanted[in.Skill.Named(f.subject, f.dir())] = true
		}
	}
	// This holds even if the agent never used exec.
	for _, script := range in.Skill.Scripts {
		if script.Source == nil || script.Language == nil {
			continue
		}
		for _, imp := range script.Source.Imports {
			if !imp.Optional {
				wanted[path.Join(path.Dir(script.Name), imp.Name+script.Language.Extensions[0])] = true
			}
		}
	}
	return wanted
}

// madeBySkill reports whether a new file appeared while one of the skill's scripts ran,
// as a set-up step's do, in a step where no command of the agent's own wrote it.
func (in *inquiry) madeBySkill(name string) bool {
	at, found := slices.BinarySearchFunc(in.Changes, name, func(c Change, name string) int {
		return strings.Compare(c.Name, name)
	})
	if !found {
		return false
	}
	when := in.Changes[at].Time
	writes := func(c shell.Command) bool { return skill.Edits(c, name) || len(c.Args) > 0 && c.Args[0] == "touch" }
	for st := range in.timeline().at(when) {
		if !slices.ContainsFunc(shell.Commands(st.Argv), writes) {
			return true
		}
	}
	return false
}

// changedFiles reports the changes that repair the skill.
func changedFiles(in *inquiry) (findings []contract.Finding) {
	for _, change := range in.Changes {
		if in.isRepair(change) {
			findings = append(findings, in.changedFile(change))
		}
	}
	return findings
}

// findRepairs returns the changes that repair the skill, the earliest first.
func (in *inquiry) findRepairs() []Change {
	repairs := slices.DeleteFunc(slices.Clone(in.Changes), func(c Change) bool { return !in.isRepair(c) })
	slices.SortStableFunc(repairs, func(a, b Change) int { return a.Time.Compare(b.Time) })
	return repairs
}

func (in *inquiry) changedFile(change Change) contract.Finding {
	name := change.Name
	found := newFinding(finding.SkillModified, name, skill.Place{File: name})
	found.Severity = errorIf(in.Skill.isFunctional(name) || in.mendedFiles()[name])
	switch change.Kind {
	case Added:
		found.Kind = finding.MissingFile.Name
		found.Severity = contract.SeverityError
		found.Message = "the agent supplied " + name + ", which the skill needs and does not ship"
		found.Fix = "Add the file to the skill, or have SKILL.md say how to make it."
	case Removed:
		found.Message = name + " was removed during the run, and SKILL.md does not ask for that"
		found.Fix = "Remove the file from the skill, or keep the skill from deleting it."
	case Edited:
		found.Message = name + " was changed during the run, and SKILL.md does not ask for that"
		found.Fix = "Make the same change in the skill (verify with --keep to compare the two), " +
			"or have SKILL.md ask for it."
	case MadeExecutable:
		found.Severity = errorIf((path.Ext(name) == "" || in.Skill.isFunctional(name)) && !in.chmodWasIdle(name))
		found.Message = name + " was made executable during the run, and SKILL.md does not ask for that"
		found.Fix = fmt.Sprintf("Run `chmod +x %s` and commit that, "+
			"or have SKILL.md call it through its interpreter.", name)
	}
	return found
}

// isFunctional reports whether a published file is code, a manifest or SKILL.md.
func (s *Skill) isFunctional(name string) bool {
	return languages.All.IsCode(name) || languages.All.IsManifest(name) || name == s.Main || s.Script(name) != nil
}

// findMended returns the files whose change turned a crash into a success.
func (in *inquiry) findMended() map[string]bool {
	files := map[string]bool{}
	for _, c := range in.calls {
		if next := in.nextSuccess(c); c.ending == crashed && next != nil {
			files[in.repairBetween(c, next).file] = true
		}
	}
	return files
}

// chmodWasIdle reports whether a file is never run as a program, and was only caught by a pattern such as scripts/*.
func (in *inquiry) chmodWasIdle(name string) bool {
	base := path.Base(name)
	caught := false
	for _, st := range in.steps {
		for _, c := range shell.Commands(st.Argv) {
			line := strings.Join(c.Args, " ")
			if strings.HasPrefix(line, "chmod ") && !strings.Contains(line, base) {
				caught = caught || skill.AsksChmod(line, name) || strings.Contains(line, " -R ")
			}
		}
		runsDirectly := slices.ContainsFunc(st.Ran, func(p observe.Process) bool {
			wasRefused := p.Crash != nil && p.Crash.Reason == lang.NotRunnable && path.Base(p.Crash.Subject) == base
			return p.Name == base || wasRefused
		})
		if runsDirectly {
			return false
		}
	}
	return caught
}
