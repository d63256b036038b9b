package jobenv

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/proc"
)

// The variables that a job inherits. Whatever else the author has set, a new
// user has not: PYTHONPATH above all, which would hide a missing package.
var (
	plainVars = strings.Fields(`LANG LANGUAGE LC_ALL LC_CTYPE LC_MESSAGES TZ USER LOGNAME SHELL
		http_proxy https_proxy all_proxy no_proxy HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY GOPROXY GOSUMDB`)
	versionVars = strings.Fields(`PYENV_VERSION ASDF_NODEJS_VERSION RUSTUP_TOOLCHAIN GOTOOLCHAIN DEVELOPER_DIR SDKROOT`)
	// certificateVars and programVars name files or directories that commands have to be able to read.
	certificateVars = strings.Fields(`SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE CURL_CA_BUNDLE
		NODE_EXTRA_CA_CERTS GIT_SSL_CAINFO`)
	programVars = strings.Fields(`JAVA_HOME GOROOT PLAYWRIGHT_BROWSERS_PATH`)
	// toolchainHomes are where version managers look, by default in the home that a job does not have.
	toolchainHomes = []struct{ variable, usual string }{
		{"PYENV_ROOT", "~/.pyenv"}, {"RUSTUP_HOME", "~/.rustup"}, {"VOLTA_HOME", "~/.volta"},
		{"ASDF_DATA_DIR", "~/.asdf"}, {"MISE_DATA_DIR", "~/.local/share/mise"},
	}
)

// ownVars returns the variables that say where things are in the job.
func (e *Env) ownVars() []string {
	vars := []string{
		"PATH=" + strings.Join(append([]string{filepath.Join(e.Venv(), "bin")}, hostPath()...), ":"),
		"HOME=" + filepath.Join(e.Dir, HomeDir),
		"TMPDIR=" + e.Scratch(),
		"VIRTUAL_ENV=" + e.Venv(),
		"TERM=dumb",
		// A skill may itself run this tool, as our own does. Its jobs then go with this one.
		"SKILL_VERIFY_WORK_ROOT=" + filepath.Join(e.Scratch(), "jobs"),
		"PIP_DISABLE_PIP_VERSION_CHECK=1",
		"PIP_NO_INPUT=1",
		"NPM_CONFIG_UPDATE_NOTIFIER=false",
		// So "npm install -g" needs no privileges, and its programs land on PATH.
		"NPM_CONFIG_PREFIX=" + e.Venv(),
	}
	if os.Geteuid() == 0 {
		// Root's tar restores owners, which the sandbox refuses and a user's tar does not try.
		vars = append(vars, "TAR_OPTIONS=--no-same-owner")
	}
	return vars
}

// AppendToPath puts a directory at the end of the job's PATH, unless it is on it.
func (e *Env) AppendToPath(dir string) {
	for i, variable := range e.Vars {
		dirs, isPath := strings.CutPrefix(variable, "PATH=")
		if isPath && !slices.Contains(filepath.SplitList(dirs), dir) {
			e.Vars[i] += ":" + dir
		}
	}
}

// UseUTF8 gives the job a locale with UTF-8, unless it has one.
func (e *Env) UseUTF8() {
	locale := cmp.Or(proc.Getenv(e.Vars, "LC_ALL"), proc.Getenv(e.Vars, "LC_CTYPE"), proc.Getenv(e.Vars, "LANG"))
	if !strings.Contains(strings.ToLower(locale), "utf") {
		e.Vars = append(e.Vars, "LC_ALL="+utf8Locale())
	}
}

func utf8Locale() string {
	if runtime.GOOS == "darwin" {
		return "en_US.UTF-8"
	}
	return "C.UTF-8"
}

// HostVars returns the user's settings that any program needs when it has
// another home: locale, proxies, certificates, and where toolchains are.
func HostVars() []string {
	return slices.Concat(inherited(plainVars), inherited(certificateVars), toolchainVars())
}

func inherited(names []string) (vars []string) {
	for _, name := range names {
		if value := os.Getenv(name); value != "" {
			vars = append(vars, name+"="+value)
		}
	}
	return vars
}

// toolchainVars returns the settings without which the programs on PATH do not find their installations.
func toolchainVars() []string {
	vars := slices.Concat(inherited(versionVars), inherited(programVars))
	for _, home := range toolchainHomes {
		dir := cmp.Or(os.Getenv(home.variable), disk.ExpandHome(home.usual))
		if disk.Exists(dir) {
			vars = append(vars, home.variable+"="+dir)
		}
	}
	return vars
}

// hostPath is the user's PATH without an activated venv, whose scripts a new user would not have.
func hostPath() []string {
	activated := filepath.Join(os.Getenv("VIRTUAL_ENV"), "bin")
	var dirs []string
	for _, dir := range append(filepath.SplitList(os.Getenv("PATH")), "/usr/bin", "/bin") {
		dir = filepath.Clean(dir)
		if filepath.IsAbs(dir) && dir != activated && !slices.Contains(dirs, dir) && !isForbidden(dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// isForbidden is for another user's folder, which su leaves on PATH.
// With it, an absent program gives "permission denied" in place of "not found".
func isForbidden(dir string) bool { return errors.Is(unix.Access(dir, unix.X_OK), fs.ErrPermission) }
