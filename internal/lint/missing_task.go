package lint

import (
	"fmt"
	"slices"
	"strings"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/usage"
	"skill-publish-verify/internal/sys/shell"
)

// taskUse is a documented command that runs an entry of one of the skill's manifests, or else of the user's.
type taskUse struct {
	lang.TaskCall
	line *usage.Line
	list lang.TaskList
	// inSkill is set if the documents say that it runs in the skill's folder.
	inSkill bool
}

func (u taskUse) exists() bool { return slices.Contains(u.list.Names, u.Name) }

var missingTask = rule{name: "missing_task", check: func(f *facts, r *reporter) {
	uses := taskUses(f)
	// With no folder given, a block is about the skill's manifest if it runs an entry that few others would have.
	aboutSkill := map[*skill.Block]bool{}
	for _, use := range uses {
		aboutSkill[use.line.Block] = aboutSkill[use.line.Block] || use.exists() && !use.Common
	}
	isOnlyWay := len(f.Scripts) > 0 && !slices.ContainsFunc(uses, taskUse.exists) &&
		!slices.ContainsFunc(f.Scripts, func(script *lang.Script) bool { return script.Documented })
	for _, use := range uses {
		// If the documents give no other way to run the skill's code, they mean its manifest.
		use.inSkill = use.inSkill || isOnlyWay && f.mayBeOwnTask(use)
		if use.exists() || !use.inSkill && !aboutSkill[use.line.Block] {
			continue
		}
		fix := fmt.Sprintf("Add `%s` to %s, or correct the name.", use.Name, use.list.Manifest)
		if len(use.list.Names) > 0 {
			fix += " It has: " + strings.Join(use.list.Names, ", ") + "."
		}
		r.report(problem{
			kind:    finding.CommandUnavailable,
			at:      use.line.Place,
			subject: use.Name,
			message: fmt.Sprintf("%s has no script called %s", use.list.Manifest, use.Name),
			fix:     fix,
			certain: use.inSkill,
		})
	}
}}

func (f *facts) mayBeOwnTask(use taskUse) bool {
	p := f.passageAt(use.line.Place)
	return !use.Common && len(use.list.Names) > 0 && use.line.File == f.Main && use.line.Dir == nil &&
		!namesProject().MatchString(p.remarks()) && !p.isOptional() && !f.worksOnProject(p.block) &&
		!strings.Contains(f.Text, "git clone") && !strings.Contains(f.Text, `"`+use.Name+`":`)
}

func taskUses(f *facts) (uses []taskUse) {
	for _, l := range languages.All {
		if l.CalledTask == nil {
			continue
		}
		for _, line := range f.Lines {
			call, ok := l.CalledTask(shell.Unwrap(line.Example.Args))
			if !ok || line.Skip != "" {
				continue
			}
			dir, inSkill := taskFolder(f, line, call)
			if dir == "" || skill.IsMaterial(dir+"/") {
				continue
			}
			if list, ok := l.Tasks(f.Skill, dir); ok {
				uses = append(uses, taskUse{TaskCall: call, line: line, list: list, inSkill: inSkill})
			}
		}
	}
	return uses
}

// taskFolder returns the skill's folder in which a command may run, or "", and whether it is sure to.
func taskFolder(f *facts, line *usage.Line, call lang.TaskCall) (dir string, sure bool) {
	named := line.Dir
	dir = line.Folder()
	if call.Folder != "" {
		to := f.Resolve(line, call.Folder)
		named = &to
		dir = to.Name
		if to.Foreign || to.Anchor != usage.Bare && to.Anchor != usage.SkillDir && to.Anchor != usage.Installed {
			return "", false
		}
	}
	if named == nil {
		return ".", false
	}
	// "cd app" may as well lead to a folder of the user's, but "cd scripts" hardly does.
	return dir, named.Anchor != usage.Bare || strings.HasPrefix(dir+"/", "scripts/")
}
