package finding

import (
	"slices"
	"testing"

	"skill-publish-verify/contract"
)

var (
	fault    = contract.Finding{Kind: contract.KindMissingModule, Severity: contract.SeverityError, Subject: "yaml"}
	doubt    = contract.Finding{Kind: contract.KindMissingModule, Severity: contract.SeverityWarning, Subject: "yaml"}
	obstacle = contract.Finding{Kind: contract.KindInstallFailed, Severity: contract.SeverityWarning, Machine: true}
	mismatch = contract.Finding{Kind: contract.KindClaimMismatch, Severity: contract.SeverityWarning}
)

func TestPrecedence(t *testing.T) {
	for _, c := range []struct {
		findings []contract.Finding
		outcome  contract.Outcome
		worked   bool
		want     contract.Verdict
	}{
		{[]contract.Finding{obstacle, fault}, contract.OutcomeBlocked, true, contract.VerdictFail},
		{[]contract.Finding{obstacle}, contract.OutcomeFailed, true, contract.VerdictInconclusive},
		{[]contract.Finding{mismatch}, contract.OutcomeFailed, false, contract.VerdictFail},
		{[]contract.Finding{mismatch}, contract.OutcomeDone, true, contract.VerdictInconclusive},
		{nil, contract.OutcomeBlocked, true, contract.VerdictInconclusive},
		{nil, contract.OutcomeDone, false, contract.VerdictInconclusive},
		{[]contract.Finding{doubt}, contract.OutcomeDone, true, contract.VerdictPass},
	} {
		if got, reason := Verdict(c.findings, c.outcome, c.worked); got != c.want || reason == "" {
			t.Errorf("%+v: %s (%s)", c, got, reason)
		}
	}
}

func TestSettleKeepsTheGravest(t *testing.T) {
	got := Settle([]contract.Finding{doubt, mismatch, obstacle, fault}, []string{"claim_mismatch", "missing_module:other"})
	if !slices.Equal(got, []contract.Finding{fault, obstacle}) {
		t.Errorf("%+v", got)
	}
}
