package policy

import (
	"cmp"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/sys/disk"
)

const baselineFormat = 1

// baseline is a BaselineFile.
type baseline struct {
	FormatVersion int `json:"format_version"`
	// Skills has the faults of each, by its folder's path from the file's.
	Skills map[string][]Known `json:"skills"`
}

// Known is a fault in the baseline. It has no line, so it stays known when its lines move.
type Known struct {
	Kind     contract.Kind     `json:"kind"`
	Subject  string            `json:"subject"`
	File     string            `json:"file,omitempty"`
	Severity contract.Severity `json:"severity"`
	// Message is for the reader. It also tells apart faults that are otherwise alike.
	Message string `json:"message"`
	// By is the command that found it. Lint cannot tell whether one of smoke's is mended.
	By string `json:"by"`
}

// readBaseline returns an empty one if there is no such file.
func readBaseline(path string) (*baseline, error) {
	b := &baseline{FormatVersion: baselineFormat, Skills: map[string][]Known{}}
	if !disk.Exists(path) {
		return b, nil
	}
	const remedy = "restore it, or delete it and run lint and smoke with --update-baseline"
	text, err := contract.ReadText(path, contract.MaxDeliveryBytes)
	if err != nil {
		return nil, contract.Errorf(contract.CodeInput, "%w; %s", err, remedy)
	}
	problems, _ := contract.Decode(text, b)
	if b.FormatVersion > baselineFormat {
		return nil, contract.Errorf(contract.CodeInput, "%s has format %d, and this release reads up to %d; upgrade %s",
			path, b.FormatVersion, baselineFormat, contract.Tool)
	}
	if len(problems) > 0 {
		return nil, contract.Errorf(contract.CodeInput, "%s is damaged (%s); %s", path, problems[0], remedy)
	}
	if b.Skills == nil {
		b.Skills = map[string][]Known{}
	}
	return b, nil
}

// likenesses go from the closest, so that no fault takes an entry that suits another better.
var likenesses = []func(Known, contract.Finding) bool{
	func(k Known, f contract.Finding) bool { return k.File == f.File && k.Message == f.Message },
	func(k Known, f contract.Finding) bool { return k.File == f.File },
	func(Known, contract.Finding) bool { return true },
}

func (k Known) isAbout(f contract.Finding) bool {
	return kindInClone(k.Kind) == kindInClone(f.Kind) && k.Subject == f.Subject
}

// kindInClone returns the kind that a fault has in a fresh clone, where a file that git ignores is simply absent.
func kindInClone(kind contract.Kind) contract.Kind {
	if kind == contract.KindIgnoredFile {
		return contract.KindMissingFile
	}
	return kind
}

// withoutKnown drops the faults that the baseline has. Each entry excuses one, and a warning's excuses no error.
// all also has the findings that are ignored, which are not mended for that.
func (p Policy) withoutKnown(findings, all []contract.Finding, e Evidence, o *Outcome) []contract.Finding {
	if len(p.Known) == 0 && !p.AcceptAll {
		return findings
	}
	faults := faultsIn(findings)
	excused := map[string]bool{}
	unused := slices.Clone(p.Known)
	var kept []Known
	for _, isLike := range likenesses {
		for _, fault := range faults {
			at := slices.IndexFunc(unused, func(k Known) bool {
				isAsGrave := k.Severity == contract.SeverityError || fault[0].Severity != contract.SeverityError
				return isAsGrave && slices.ContainsFunc(fault, func(f contract.Finding) bool {
					return k.isAbout(f) && isLike(k, f)
				})
			})
			if at >= 0 && !excused[fault[0].Cause] {
				excused[fault[0].Cause] = true
				kept = append(kept, unused[at])
				unused = slices.Delete(unused, at, at+1)
			}
		}
	}
	for _, k := range unused {
		isGraverNow := slices.ContainsFunc(findings, func(f contract.Finding) bool { return k.isAbout(f) && !excused[f.Cause] })
		isSilenced := slices.ContainsFunc(all, k.isAbout) && !slices.ContainsFunc(findings, k.isAbout)
		switch {
		case isGraverNow:
		case p.wouldHaveFound(k, e) && !isSilenced:
			o.Mended = append(o.Mended, k)
		default:
			kept = append(kept, k)
		}
	}
	if p.AcceptAll {
		for _, fault := range faults {
			if !excused[fault[0].Cause] {
				excused[fault[0].Cause] = true
				kept = append(kept, p.entryFor(fault))
			}
		}
		slices.SortFunc(kept, func(a, b Known) int {
			return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Kind, b.Kind),
				cmp.Compare(a.Subject, b.Subject), cmp.Compare(a.Message, b.Message))
		})
		o.Known = kept
	}
	o.Baselined = len(excused)
	return slices.DeleteFunc(findings, func(f contract.Finding) bool {
		return excused[f.Cause] && !f.Machine && !isRegression(f)
	})
}

// faultsIn returns the findings of each cause, the gravest first. Notes, and what this machine lacks, are no faults.
func faultsIn(findings []contract.Finding) (faults [][]contract.Finding) {
	at := map[string]int{}
	for _, f := range finding.Settle(findings, nil) {
		if f.Machine || f.Severity == contract.SeverityNote {
			continue
		}
		if _, seen := at[f.Cause]; !seen {
			at[f.Cause] = len(faults)
			faults = append(faults, nil)
		}
		faults[at[f.Cause]] = append(faults[at[f.Cause]], f)
	}
	return faults
}

// entryFor names a fault as lint would, so that one entry serves both commands.
func (p Policy) entryFor(fault []contract.Finding) Known {
	f := fault[max(0, slices.IndexFunc(fault, func(f contract.Finding) bool {
		kind, _ := finding.Lookup(f.Kind)
		return kind.From&finding.FromLint != 0
	}))]
	return Known{
		Kind: f.Kind, Subject: f.Subject, File: f.File, Severity: fault[0].Severity, Message: f.Message, By: p.Command,
	}
}

func (p Policy) wouldHaveFound(k Known, e Evidence) bool {
	wasTried := func(c contract.TriedCondition) bool {
		return c.Name == k.Subject && c.Result != contract.ConditionUntried
	}
	if e.Incomplete || k.Kind == finding.BreaksElsewhere.Name && !slices.ContainsFunc(e.Conditions, wasTried) {
		return false
	}
	return p.Command == "smoke" || p.Command != "" && p.Command == k.By
}
