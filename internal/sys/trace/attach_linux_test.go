package trace

import (
	"strings"
	"syscall"
	"testing"
)

// Package proc tests the refusals that a process can bring on itself. Yama is a setting of the whole machine.
func TestYamaIsNamedOnlyWhereItForbids(t *testing.T) {
	for _, c := range []struct {
		scope       string
		root, named bool
	}{
		{"", false, false},
		{"1", false, false},
		{"2", false, true},
		{"2", true, false},
		{"3", true, true},
	} {
		reason := explain(syscall.EPERM, nil, c.scope, c.root).Error()
		if strings.Contains(reason, "kernel.yama.ptrace_scope is "+c.scope) != c.named {
			t.Errorf("%+v: %s", c, reason)
		}
	}
}
