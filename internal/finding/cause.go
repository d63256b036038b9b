package finding

import (
	"cmp"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/digest"
)

// CauseOf returns a finding's cause: its own, or else the one that its kind and subject imply.
// A cause tells faults apart within one skill only.
func CauseOf(f contract.Finding) string {
	switch kind := kindOf(f); {
	case f.Cause != "":
		return f.Cause
	case kind.About != "":
		return kind.About.Cause(f.Subject)
	case kind.Separate:
		return string(f.Kind) + ":" + f.Subject + ":" + digest.Of(f.Message, f.Fix)[:6]
	}
	return string(f.Kind) + ":" + f.Subject
}

// Fault is what people are shown of the findings that share a cause.
type Fault struct {
	// Finding leads the others: it is the gravest, and among those the one that tells most. Its fix is the fault's.
	contract.Finding
	// Places are those of all the findings, each once, and the lead's first.
	Places []Place
	// OtherKinds are what else the fault was reported as.
	OtherKinds []contract.Kind
}

// Place is a line of a file, or the whole file if Line is 0.
type Place struct {
	File string
	Line int
}

func placeOf(f contract.Finding) Place { return Place{f.File, f.Line} }

// Group returns a Fault for each cause, in the order that the causes first appear.
func Group(findings []contract.Finding) []Fault {
	var faults []Fault
	for _, members := range byCause(findings) {
		fault := Fault{Finding: findings[members[0]]}
		var places []Place
		for _, i := range members {
			f := findings[i]
			places = append(places, placeOf(f))
			if f.Kind != fault.Kind && !slices.Contains(fault.OtherKinds, f.Kind) {
				fault.OtherKinds = append(fault.OtherKinds, f.Kind)
			}
		}
		fault.Places = distinct(places)
		faults = append(faults, fault)
	}
	return faults
}

// byCause returns the indexes of each cause's findings, its lead first.
func byCause(findings []contract.Finding) (groups [][]int) {
	groupOf := map[string]int{}
	for i, f := range findings {
		// A list with no causes holds no repeats, except that several kinds may tell of one package.
		if f.Cause == "" && kindOf(f).About != Package {
			groups = append(groups, []int{i})
			continue
		}
		cause := CauseOf(f)
		if _, seen := groupOf[cause]; !seen {
			groupOf[cause] = len(groups)
			groups = append(groups, nil)
		}
		groups[groupOf[cause]] = append(groups[groupOf[cause]], i)
	}
	for _, members := range groups {
		slices.SortStableFunc(members, func(i, j int) int {
			a := findings[i]
			b := findings[j]
			return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(insightOf(b), insightOf(a)))
		})
	}
	return groups
}

// insight is how much a finding tells of its cause.
type insight int

const (
	// symptom says that something went wrong or was mended, and not what.
	symptom insight = iota
	suspected
	// seenFailing says where the skill failed, and not for want of what.
	seenFailing
	seenSupplied
	seenLacking
)

func insightOf(f contract.Finding) insight {
	switch kind := kindOf(f); {
	case kind == SkillModified, kind == StepFailed, kind == AgentReported, kind.From == FromReplay:
		return symptom
	case kind.From&FromLint != 0:
		return suspected
	case kind == ScriptFailed:
		return seenFailing
	case kind == PackageAdded, kind == PackageChanged:
		return seenSupplied
	}
	return seenLacking
}

// distinct drops the places that are blank or repeated, and a whole file if one of its lines is there.
// The first stays first, and the rest are sorted.
func distinct(places []Place) []Place {
	hasLine := map[string]bool{}
	for _, p := range places {
		hasLine[p.File] = hasLine[p.File] || p.Line > 0
	}
	seen := map[Place]bool{}
	places = slices.DeleteFunc(places, func(p Place) bool {
		repeat := seen[p]
		seen[p] = true
		return repeat || p.File == "" || p.Line == 0 && hasLine[p.File]
	})
	if len(places) == 0 {
		return nil
	}
	slices.SortFunc(places[1:], func(a, b Place) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return places
}

// Bound returns at most limit findings, in their order, and how many it left out.
// Every cause gets its lead in before any gets a second finding.
func Bound(findings []contract.Finding, limit int) (kept []contract.Finding, omitted int) {
	if len(findings) <= limit {
		return findings, 0
	}
	turn := make([]int, len(findings))
	var order []int
	for _, members := range byCause(findings) {
		for n, i := range members {
			turn[i] = n
		}
		order = append(order, members...)
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(turn[i], turn[j]) })
	for _, i := range slices.Sorted(slices.Values(order[:limit])) {
		kept = append(kept, findings[i])
	}
	return kept, len(findings) - limit
}

// assignCauses sets the cause of each finding.
//
// Imports of one name are different faults if they need different fixes: one script may read requirements.txt and
// another its own block, and both Python and Node have a "yaml". Reading finds every import, so its fixes divide the
// cause. What a run saw goes with the import on its line, or else in its file, or else with the first.
func assignCauses(findings []contract.Finding) {
	type site struct {
		cause string
		Place
	}
	sitesOf := func(f contract.Finding) []site {
		return []site{{f.Cause, placeOf(f)}, {f.Cause, Place{File: f.File}}, {f.Cause, Place{}}}
	}
	fixAt := map[site]string{}
	divided := map[string]bool{}
	for i := range findings {
		f := &findings[i]
		f.Cause = CauseOf(*f)
		if !isUnmetImport(*f) {
			continue
		}
		for _, s := range sitesOf(*f) {
			fixAt[s] = cmp.Or(fixAt[s], f.Fix)
			divided[f.Cause] = divided[f.Cause] || fixAt[s] != f.Fix
		}
	}
	for i, f := range findings {
		if !divided[f.Cause] {
			continue
		}
		fix := ""
		if isUnmetImport(f) {
			fix = f.Fix
		}
		for _, s := range sitesOf(f) {
			fix = cmp.Or(fix, fixAt[s])
		}
		findings[i].Cause += ":" + digest.Of(fix)[:6]
	}
}

// isUnmetImport reports whether reading found an import that nothing supplies.
func isUnmetImport(f contract.Finding) bool {
	kind := kindOf(f)
	return kind.About == Package && kind.From == FromLint
}
