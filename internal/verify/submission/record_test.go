package submission

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"skill-publish-verify/contract"
)

func TestARejectionHasOneTextForTheCallerAndOneForADrivenAgent(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run_record.json")
	if _, err := ReadRun(t.Context(), path, nil); !errors.Is(err, ErrAbsent) {
		t.Fatalf("with no file, got %v", err)
	}
	if err := os.WriteFile(path, []byte(`{"artifacts": [3, null, ""]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := ReadRun(t.Context(), path, nil)
	rejection, ok := errors.AsType[*Rejection](err)
	if !ok {
		t.Fatalf("got %v", err)
	}
	if strings.Contains(rejection.Faults, "resume") || strings.Count(rejection.Faults, "\n- ") != 3 {
		t.Errorf("a driven agent should be told of each entry once, and not to resume: %s", rejection.Faults)
	}
	shown := contract.AsError(err)
	if shown.Code != contract.CodeDeliver || !shown.Retryable || !strings.Contains(shown.Message, "resume again") {
		t.Errorf("the caller gets %+v", shown)
	}
}
