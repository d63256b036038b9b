package index

import (
	"maps"
	"os"
	"runtime"
	"strings"

	"skill-publish-verify/internal/sys/disk"
)

// pipSettings are the options of pip that say where packages come from. The
// user's others, such as target or user, would take packages out of the venv.
var pipSettings = strings.Fields(`
	index-url extra-index-url find-links no-index trusted-host cert client-cert proxy timeout retries`)

// readPipSettings returns the options that the user's pip install would have.
func readPipSettings() map[string]string {
	// As in pip, a later file beats an earlier one, and [install] beats [global] in any.
	sections := map[string]map[string]string{"global": {}, "install": {}}
	for _, file := range pipConfigFiles() {
		if text, err := os.ReadFile(file); err == nil {
			readINI(string(text), sections)
		}
	}
	settings := sections["global"]
	maps.Copy(settings, sections["install"])
	for _, v := range os.Environ() {
		if name, value, _ := strings.Cut(v, "="); strings.HasPrefix(name, "PIP_") && value != "" {
			settings[pipKey(name[len("PIP_"):])] = value
		}
	}
	return settings
}

func pipKey(name string) string {
	key := strings.ReplaceAll(strings.ToLower(strings.TrimPrefix(strings.TrimSpace(name), "--")), "_", "-")
	return strings.TrimPrefix(key, "default-") // default-timeout is timeout
}

// pipConfigFiles lists pip's configuration files in the order that it loads them.
func pipConfigFiles() []string {
	named := os.Getenv("PIP_CONFIG_FILE")
	if named == os.DevNull {
		return nil
	}
	var files []string
	for _, dir := range systemConfigDirs() {
		files = append(files, dir+"/pip/pip.conf")
	}
	files = append(files, "/etc/pip.conf", "/Library/Application Support/pip/pip.conf")
	if !disk.Exists(named) {
		files = append(files, disk.ExpandHome("~/.pip/pip.conf"), userConfigDir()+"/pip/pip.conf")
		if runtime.GOOS == "darwin" {
			files = append(files, disk.ExpandHome("~/Library/Application Support/pip/pip.conf"))
		}
	}
	return append(files, named)
}

// readINI adds to the sections that it is given what text has for them.
// The dialect is that of Python's configparser: an indented line continues a value.
func readINI(text string, sections map[string]map[string]string) {
	var section map[string]string
	var key string
	var keyIndent int
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		trimmed := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		switch at := strings.IndexAny(trimmed, "=:"); {
		case trimmed == "" || trimmed[0] == '#' || trimmed[0] == ';':
		case key != "" && indent > keyIndent:
			section[key] = strings.TrimSpace(section[key] + " " + trimmed)
		case trimmed[0] == '[':
			section = sections[strings.Trim(trimmed, "[]")]
			key = ""
		case section != nil && at > 0:
			key = pipKey(trimmed[:at])
			keyIndent = indent
			section[key] = strings.TrimSpace(trimmed[at+1:])
		}
	}
}
