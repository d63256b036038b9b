package jobenv

import (
	"errors"
	"strings"
	"testing"
)

func TestARefusedBwrapIsExplained(t *testing.T) {
	const (
		uidMap = "bwrap: setting up uid map: Permission denied"
		eperm  = "bwrap: No permissions to create new namespace, likely because the kernel does not allow it"
	)
	for _, test := range []struct {
		message, path, setting string
		want                   string
		appArmor               bool
	}{
		{uidMap, profiledBwrap, "1", "AppArmor blocks", true},
		{uidMap, profiledBwrap, "", "AppArmor probably blocks", true},
		{uidMap, profiledBwrap, "0", "AppArmor may block", true},
		{uidMap, "/opt/bin/bwrap", "1", "must come before /opt/bin/bwrap on PATH", true},
		{"bwrap: Creating new namespace failed: Permission denied", profiledBwrap, "1", "AppArmor blocks", true},
		{eperm, profiledBwrap, "1", "or a container's limits", true},
		{eperm, profiledBwrap, "", "it needs user namespaces", false},
		{"bwrap: Can't find source path /x: Permission denied", profiledBwrap, "1", "source path", false},
	} {
		err := explainBwrap(errors.New(test.message), test.path, test.setting)
		text := err.Error()
		if !strings.HasPrefix(text, test.message) || !strings.Contains(text, test.want) ||
			errors.Is(err, errAppArmor) != test.appArmor || strings.Contains(text, appArmorRemedy) != test.appArmor {
			t.Errorf("%+v: %s", test, text)
		}
	}
}
