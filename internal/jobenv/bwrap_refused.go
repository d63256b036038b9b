package jobenv

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"skill-publish-verify/internal/sys/lazy"
)

const (
	// appArmorSwitch exists only in Ubuntu's kernels.
	appArmorSwitch = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns"
	// profiledBwrap is the only path that Ubuntu's profile applies to.
	profiledBwrap = "/usr/bin/bwrap"

	appArmorRemedy = "to allow it, run: sudo apt install apparmor-profiles && " +
		"sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && " +
		"sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict; " +
		"or, on a throwaway machine such as a CI runner: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0"
)

var (
	// AppArmor lets the namespace be made, and then refuses what bubblewrap does in it.
	deniedInNamespace = lazy.Regexp(`(?:setting up [ug]id map|setgroups|Creating new namespace failed)` +
		`: Permission denied|loopback: Failed RTM_NEW`)
	noNamespace = lazy.Regexp(`No permissions to creat|Creating new namespace failed|setting up [ug]id map`)

	errAppArmor = errors.New("AppArmor")
)

// appArmorSetting returns "1" if AppArmor restricts user namespaces, "0" if it does not, and "" if that is unknown.
func appArmorSetting() string {
	setting, _ := os.ReadFile(appArmorSwitch)
	return strings.TrimSpace(string(setting))
}

// explainBwrap adds the cause and the remedy to a failure of the bubblewrap at path, if they are known.
func explainBwrap(err error, path, appArmor string) error {
	denied := deniedInNamespace().MatchString(err.Error())
	refused := denied || noNamespace().MatchString(err.Error())
	var verb string
	switch {
	case denied && appArmor == "1":
		verb = "blocks"
	case denied && appArmor == "":
		verb = "probably blocks"
	case denied: // a profile can deny it too
		verb = "may block"
	case refused && appArmor == "1": // a container sees the setting of its host
		verb = "or a container's limits may block"
	case refused:
		return fmt.Errorf("%w; it needs user namespaces, which this system or container does not allow", err)
	default:
		return err
	}
	remedy := appArmorRemedy
	if path != profiledBwrap {
		remedy += fmt.Sprintf("; the profile covers only %s, so that must come before %s on PATH", profiledBwrap, path)
	}
	return fmt.Errorf("%w; %w %s its user namespace, as is the default on Ubuntu 24.04; %s",
		err, errAppArmor, verb, remedy)
}
