package finding

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"skill-publish-verify/contract"
)

// found returns an error of a kind, whose fix is the kind's name.
func found(kind *Kind, subject, file string, line int) contract.Finding {
	return contract.Finding{
		Kind:     kind.Name,
		Severity: contract.SeverityError,
		Subject:  subject,
		Fix:      string(kind.Name),
		File:     file,
		Line:     line,
	}
}

func asWarning(f contract.Finding) contract.Finding {
	f.Severity = contract.SeverityWarning
	return f
}

func withCause(f contract.Finding, cause string) contract.Finding {
	f.Cause = cause
	return f
}

func withFix(f contract.Finding, fix string) contract.Finding {
	f.Fix = fix
	return f
}

func withMessage(f contract.Finding, message string) contract.Finding {
	f.Message = message
	return f
}

func describeFaults(findings []contract.Finding) (lines []string) {
	for _, f := range Group(findings) {
		lines = append(lines, fmt.Sprint(f.Kind, " ", f.Places, f.OtherKinds))
	}
	return lines
}

func TestOneFaultForEachCause(t *testing.T) {
	for name, c := range map[string]struct {
		findings []contract.Finding
		ignore   []string
		want     []string
	}{
		"what a run saw leads": {
			findings: []contract.Finding{
				found(UndeclaredImport, "yaml", "a.py", 1),
				found(UndeclaredImport, "yaml", "b.py", 2),
				withCause(found(PackageAdded, "PyYAML", "", 0), Package.Cause("yaml")),
				found(MissingModule, "yaml", "b.py", 2),
			},
			want: []string{"missing_module [{b.py 2} {a.py 1}] [package_added undeclared_import]"},
		},
		"the gravest leads": {
			findings: []contract.Finding{
				asWarning(found(MissingModule, "yaml", "", 0)),
				found(UndeclaredImport, "yaml", "a.py", 1),
			},
			want: []string{"undeclared_import [{a.py 1}] [missing_module]"},
		},
		"a symptom does not lead": {
			findings: []contract.Finding{
				withCause(found(SkillModified, "a.py", "a.py", 0), "syntax_error:a.py"),
				withCause(found(ReplayDiverged, "step 1", "", 0), "syntax_error:a.py"),
				found(SyntaxError, "a.py", "a.py", 4),
			},
			want: []string{"syntax_error [{a.py 4}] [skill_modified replay_diverged]"},
		},
		"two files with a syntax error": {
			findings: []contract.Finding{found(SyntaxError, "a.py", "a.py", 1), found(SyntaxError, "b.py", "b.py", 1)},
			want:     []string{"syntax_error [{a.py 1}] []", "syntax_error [{b.py 1}] []"},
		},
		"one flag of two scripts": {
			findings: []contract.Finding{
				withMessage(found(UnknownFlag, "--x", "SKILL.md", 1), "a.py has no flag --x"),
				withMessage(found(UnknownFlag, "--x", "SKILL.md", 2), "b.py has no flag --x"),
				withMessage(found(UnknownFlag, "--x", "guide.md", 3), "a.py has no flag --x"),
			},
			want: []string{"unknown_flag [{SKILL.md 1} {guide.md 3}] []", "unknown_flag [{SKILL.md 2}] []"},
		},
		"one import that needs two fixes": {
			findings: []contract.Finding{
				withFix(found(UndeclaredImport, "yaml", "a.py", 1), "in requirements.txt"),
				withFix(found(UndeclaredImport, "yaml", "b.py", 5), "in the block of b.py"),
				withFix(found(UndeclaredImport, "yaml", "c.py", 1), "in requirements.txt"),
				found(MissingModule, "yaml", "b.py", 5),
				found(PackageAdded, "yaml", "", 0),
			},
			want: []string{
				"package_added [{a.py 1} {c.py 1}] [undeclared_import]",
				"missing_module [{b.py 5}] [undeclared_import]",
			},
		},
		"one name in two languages": {
			findings: []contract.Finding{
				found(UndeclaredImport, "yaml", "a.py", 1),
				found(UndeclaredNodePackage, "yaml", "a.js", 1),
			},
			want: []string{"undeclared_import [{a.py 1}] []", "undeclared_node_package [{a.js 1}] []"},
		},
		"a pattern drops its own kind, at every place": {
			findings: []contract.Finding{
				found(UndeclaredImport, "yaml", "a.py", 1),
				found(UndeclaredImport, "yaml", "b.py", 1),
				found(MissingModule, "yaml", "a.py", 1),
			},
			ignore: []string{"Undeclared_Import:YAML"},
			want:   []string{"missing_module [{a.py 1}] []"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			settled := Settle(c.findings, c.ignore)
			if diff := cmp.Diff(c.want, describeFaults(settled)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if again := Settle(settled, nil); !slices.Equal(again, settled) {
				t.Errorf("settled twice: %+v\nonce: %+v", again, settled)
			}
		})
	}
}

func TestFindingsStoredWithoutCauses(t *testing.T) {
	got := describeFaults([]contract.Finding{
		found(UndeclaredImport, "yaml", "a.py", 1),
		found(MissingFile, "a.md", "one/SKILL.md", 1),
		found(MissingFile, "a.md", "two/SKILL.md", 1),
		found(MissingModule, "yaml", "a.py", 1),
		found(ConfigInvalid, "settings.json", "settings.json", 0),
		found(ConfigInvalid, "settings.json", "settings.json", 0),
	})
	want := []string{
		"missing_module [{a.py 1}] [undeclared_import]",
		"missing_file [{one/SKILL.md 1}] []",
		"missing_file [{two/SKILL.md 1}] []",
		"config_invalid [{settings.json 0}] []",
		"config_invalid [{settings.json 0}] []",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestSettleKeepsEveryPlaceOnce(t *testing.T) {
	var got []Place
	for _, f := range Settle([]contract.Finding{
		asWarning(found(MissingFile, "x", "a.md", 1)),
		asWarning(found(MissingFile, "x", "b.md", 7)),
		found(MissingFile, "x", "a.md", 1),
		found(MissingFile, "x", "a.md", 2),
		found(MissingFile, "x", "a.md", 0),
		found(MissingFile, "x", "", 0),
	}, nil) {
		got = append(got, placeOf(f))
	}
	if want := []Place{{"a.md", 1}, {"a.md", 2}, {"b.md", 7}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBoundLosesNoCauseToTheRepeatsOfAnother(t *testing.T) {
	var findings []contract.Finding
	for line := 1; line <= 30; line++ {
		findings = append(findings, found(UndeclaredImport, "yaml", "a.py", line))
	}
	findings = append(findings, found(MissingModule, "yaml", "a.py", 30), asWarning(found(BOM, "b.py", "b.py", 1)))
	kept, omitted := Bound(Settle(findings, nil), 3)
	want := []string{"missing_module [{a.py 30} {a.py 1}] [undeclared_import]", "bom [{b.py 1}] []"}
	if got := describeFaults(kept); !slices.Equal(got, want) || len(kept) != 3 || omitted != 29 {
		t.Errorf("got %q of %d findings, with %d omitted", got, len(kept), omitted)
	}
}
