package index

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/disk"
)

var npmSettings = strings.Fields(`
	registry proxy https-proxy noproxy ca ca[] cafile strict-ssl offline prefer-offline
	fetch-retries fetch-timeout nodedir`)

func npmConfigFile() string {
	return cmp.Or(os.Getenv("npm_config_userconfig"), os.Getenv("NPM_CONFIG_USERCONFIG"), disk.ExpandHome("~/.npmrc"))
}

func readNpmSettings() []string {
	lines := []string{"fetch-retries=1", "fetch-retry-mintimeout=1000", "audit=false", "fund=false"}
	add := func(key, value string) {
		if slices.Contains(npmSettings, key) || strings.HasSuffix(key, ":registry") || strings.HasPrefix(key, "//") {
			lines = append(lines, key+"="+value)
		}
	}
	text, _ := os.ReadFile(npmConfigFile())
	for line := range strings.Lines(string(text)) {
		key, value, _ := strings.Cut(line, "=")
		value = strings.TrimSpace(value)
		// npm expands ${NAME} itself, but the job will not have the variable.
		if strings.Contains(value, "${") {
			value = os.ExpandEnv(value)
		}
		add(strings.TrimSpace(key), disk.ExpandHome(value))
	}
	for _, v := range os.Environ() {
		name, value, _ := strings.Cut(v, "=")
		if key, ok := strings.CutPrefix(strings.ToLower(name), "npm_config_"); ok {
			add(strings.ReplaceAll(key, "_", "-"), value)
		}
	}
	return lines
}
