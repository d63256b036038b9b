//go:build live

package node

import (
	"os/exec"
	"testing"
)

func TestLiveTheHookReadsNoVariableUnderDeno(t *testing.T) {
	const likeDeno = `process.versions.deno = '2';
process.env = new Proxy({}, { get(_, name) { if (/^(SKILL|$)/.test(name)) throw new Error(name); } });
require('./hook/report.cjs');`
	if out, err := exec.CommandContext(t.Context(), "node", "-e", likeDeno).CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, out)
	}
}
