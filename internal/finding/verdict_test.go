package finding

import (
	"slices"
	"testing"

	"skill-publish-verify/contract"
)

var (
	fault    = contract.Finding{Kind: contract.KindMissingModule, Severity: contract.SeverityError, Subject: "yaml"}
	doubt    = contract.Finding{Kind: contract.KindMissingModule, Severity: contract.SeverityWarning, Subject: "yaml"}
	machine  = contract.Finding{Kind: contract.KindInstallFailed, Severity: contract.SeverityWarning, Machine: true}
	mismatch = contract.Finding{Kind: contract.KindClaimMismatch, Severity: contract.SeverityWarning}
)

func TestPrecedence(t *testing.T) {
	for _, c := range []struct {
		findings []contract.Finding
		outcome  contract.Outcome
		doubt    string
		want     contract.Verdict
	}{
		{[]contract.Finding{machine, fault}, contract.OutcomeBlocked, "", contract.VerdictFail},
		{[]contract.Finding{machine}, contract.OutcomeFailed, "", contract.VerdictInconclusive},
		{[]contract.Finding{mismatch}, contract.OutcomeFailed, "nothing ran", contract.VerdictFail},
		{[]contract.Finding{mismatch}, contract.OutcomeDone, "", contract.VerdictInconclusive},
		{nil, contract.OutcomeBlocked, "", contract.VerdictInconclusive},
		{nil, contract.OutcomeDone, "nothing ran", contract.VerdictInconclusive},
		{[]contract.Finding{doubt}, contract.OutcomeDone, "", contract.VerdictPass},
	} {
		if got, reason := Verdict(c.findings, c.outcome, c.doubt); got != c.want || reason == "" {
			t.Errorf("%+v: %s (%s)", c, got, reason)
		}
	}
}

func TestSettleKeepsTheGravest(t *testing.T) {
	got := Settle([]contract.Finding{doubt, mismatch, machine, fault}, []string{"claim_mismatch", "missing_module:other"})
	if !slices.Equal(got, Settle([]contract.Finding{fault, machine}, nil)) || len(got) != 2 {
		t.Errorf("%+v", got)
	}
}

func TestTheCatalogueWordsTheReason(t *testing.T) {
	for kind, want := range map[contract.Kind]string{
		contract.KindRecordingStale: "it changed",
		contract.KindMissingProgram: "this machine got in the way: it changed",
		"from_a_later_release":      "this machine got in the way: it changed",
	} {
		findings := []contract.Finding{{Kind: kind, Message: "it changed", Machine: true}}
		if _, got := Verdict(findings, contract.OutcomeDone, ""); got != want {
			t.Errorf("%s: got %q, want %q", kind, got, want)
		}
	}
}

func TestSettleKeepsFindingsThatNeedSeparateFixes(t *testing.T) {
	for kind, want := range map[contract.Kind]int{contract.KindUnknownFlag: 2, contract.KindMissingFile: 1} {
		findings := []contract.Finding{
			{Kind: kind, Subject: "x", Message: "in a.py"},
			{Kind: kind, Subject: "x", Message: "in b.py"},
		}
		if got := Settle(findings, nil); len(got) != want {
			t.Errorf("%s: got %+v, want %d", kind, got, want)
		}
	}
}

func TestTheReasonNamesTheKindThatIsShown(t *testing.T) {
	findings := Settle([]contract.Finding{found(UndeclaredImport, "yaml", "a.py", 1), fault}, nil)
	if _, got := Verdict(findings, contract.OutcomeDone, ""); got != "a new user would meet: missing_module" {
		t.Errorf("got %q", got)
	}
}
