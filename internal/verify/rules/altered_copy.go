package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/verify/observe"
)

const (
	// minCopyLines is the least that a script needs for a copy of it to be told from other code.
	minCopyLines = 3
	// minShared is how much of a script, and of the copy, the two have in common.
	minShared = 0.6
)

// alteredCopies reports the runs of the agent's own version of a documented script.
func alteredCopies(in *inquiry) (findings []contract.Finding) {
	originals := map[*lang.Script][]string{}
	for _, script := range in.Skill.Scripts {
		if script.Documented && !in.Skill.offersToCopy(script.Name) {
			originals[script] = linesOf(in.Skill.text(script.Name))
		}
	}
	for _, st := range in.steps {
		for i, p := range st.Ran {
			if c := st.within[i]; p.Language == "" || c != nil && !c.imported {
				continue
			}
			if in.Skill.ByHash[p.ScriptHash] != "" {
				continue
			}
			script := in.copiedScript(p, originals)
			if p.Code == "" && p.Reported {
				script = in.filteredScript(st, &p, originals)
			}
			if script != nil {
				findings = append(findings, in.alteredCopy(script.Name, &p))
			}
		}
	}
	return findings
}

// copiedScript returns the script of which a process ran a changed version, or nil.
func (in *inquiry) copiedScript(p observe.Process, originals map[*lang.Script][]string) *lang.Script {
	code := linesOf(p.Code)
	var closest *lang.Script
	best := minShared
	for _, script := range in.Skill.Scripts {
		lines := originals[script]
		if len(lines) == 0 || len(code) == 0 || script.Language == nil || script.Language.Name != p.Language {
			continue
		}
		if slices.Equal(lines, code) {
			return nil // a faithful copy
		}
		if shared := min(share(lines, code), share(code, lines)); shared >= best && len(lines) >= minCopyLines {
			closest = script
			best = shared
		}
	}
	return closest
}

// filteredScript returns the script that sed rewrote in a step, for a process
// whose code could not be read: it came through a pipe, or its file is gone.
func (in *inquiry) filteredScript(st *step, p *observe.Process, originals map[*lang.Script][]string) *lang.Script {
	if p.Script == "" && len(p.Args) > 0 && p.Args[0] != "-" {
		return nil
	}
	substitutes := func(arg string) bool { return len(arg) > 3 && arg[0] == 's' && !unicode.IsLetter(rune(arg[1])) }
	for _, filter := range st.Ran {
		if filter.Name != "sed" || !slices.ContainsFunc(filter.Args, substitutes) {
			continue
		}
		script := in.Skill.Script(in.Skill.Named(filter.Args[len(filter.Args)-1], filter.Dir))
		if originals[script] != nil && script.Language != nil && script.Language.Name == p.Language {
			return script
		}
	}
	return nil
}

func (in *inquiry) alteredCopy(script string, p *observe.Process) contract.Finding {
	own := "inline code"
	if p.Script != "" {
		own = in.Skill.short(p.Script, maxSubject)
	}
	f := newFinding(finding.SkillModified, script, skill.Place{File: script})
	f.Message = fmt.Sprintf("the agent ran an altered copy of %s (%s), and SKILL.md does not ask for that", script, own)
	f.Fix = "Make the same change in the skill (verify with --keep to compare the two), or have SKILL.md ask for it."
	f.Severity = errorIf(endingOf(p) == succeeded && !in.everWorked(script))
	return f
}

// offersToCopy reports whether a script is there to be adapted.
func (s *Skill) offersToCopy(script string) bool {
	if skill.IsMaterial(script) || s.AsksEdit(script) {
		return true
	}
	invites := []string{"copy", "adapt", "template", "customize", "customise", "starting point"}
	return slices.ContainsFunc(skill.Sentences(s.Text), func(sentence string) bool {
		return strings.Contains(sentence, path.Base(script)) && !skill.Negates(sentence) &&
			slices.ContainsFunc(invites, func(word string) bool { return hasWord(sentence, word) })
	})
}
