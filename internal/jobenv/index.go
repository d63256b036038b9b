package jobenv

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"skill-publish-verify/internal/disk"
)

// pipSettings are the options of pip that say where packages come from. The
// user's others, such as target or user, would take packages out of the venv.
var pipSettings = strings.Fields("index-url extra-index-url find-links no-index trusted-host cert client-cert proxy timeout retries")

// indexSettings say where this user gets packages. They are gathered once and
// handed to each installer in its own terms, because a job's empty home hides
// pip.conf and .npmrc, and because uv reads neither pip.conf nor PIP_*.
type indexSettings struct {
	pip map[string]string
	npm []string // lines of an .npmrc
}

// uvIndexes returns the indexes in these variables, without the names that uv lets them have (name=URL).
func uvIndexes(variables ...string) string {
	var indexes []string
	for _, variable := range variables {
		for index := range strings.FieldsSeq(os.Getenv(variable)) {
			if name, location, named := strings.Cut(index, "="); named && !strings.Contains(name, ":") {
				index = location
			}
			indexes = append(indexes, index)
		}
	}
	return strings.Join(indexes, " ")
}

func readIndexSettings() indexSettings {
	pip := map[string]string{"retries": "2"}
	// Someone who uses only uv has told only uv.
	pip["index-url"] = cmp.Or(uvIndexes("UV_DEFAULT_INDEX"), uvIndexes("UV_INDEX_URL"))
	pip["extra-index-url"] = uvIndexes("UV_INDEX", "UV_EXTRA_INDEX_URL")
	pip["find-links"] = strings.ReplaceAll(os.Getenv("UV_FIND_LINKS"), ",", " ")

	// As in pip, a later file beats an earlier one, and [install] beats [global] in any.
	sections := map[string]map[string]string{"global": {}, "install": {}}
	for _, file := range pipConfigFiles() {
		if text, err := os.ReadFile(file); err == nil {
			readINI(string(text), sections)
		}
	}
	environment := map[string]string{}
	for _, v := range os.Environ() {
		if name, value, _ := strings.Cut(v, "="); strings.HasPrefix(name, "PIP_") && value != "" {
			environment[pipKey(name[len("PIP_"):])] = value
		}
	}
	for _, source := range []map[string]string{sections["global"], sections["install"], environment} {
		maps.Copy(pip, source)
	}
	maps.DeleteFunc(pip, func(key, value string) bool { return value == "" || !slices.Contains(pipSettings, key) })

	// Installers run in another directory, with another home.
	for _, key := range []string{"index-url", "extra-index-url", "find-links"} {
		if places := strings.Fields(pip[key]); len(places) > 0 {
			for i, place := range places {
				if !strings.Contains(place, "://") && !strings.HasPrefix(place, "file:") {
					places[i] = (&url.URL{Scheme: "file", Path: absolute(place)}).String()
				}
			}
			pip[key] = strings.Join(places, " ")
		}
	}
	for _, key := range []string{"cert", "client-cert"} {
		if pip[key] != "" {
			pip[key] = absolute(pip[key])
		}
	}
	return indexSettings{pip, readNpmSettings()}
}

func absolute(path string) string {
	abs, _ := filepath.Abs(disk.ExpandHome(path))
	return abs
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
	for _, dir := range filepath.SplitList(cmp.Or(os.Getenv("XDG_CONFIG_DIRS"), "/etc/xdg")) {
		files = append(files, dir+"/pip/pip.conf")
	}
	files = append(files, "/etc/pip.conf", "/Library/Application Support/pip/pip.conf")
	if !disk.Exists(named) {
		files = append(files, disk.ExpandHome("~/.pip/pip.conf"), cmp.Or(os.Getenv("XDG_CONFIG_HOME"), disk.ExpandHome("~/.config"))+"/pip/pip.conf")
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
	key, keyIndent := "", 0
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		trimmed := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		switch at := strings.IndexAny(trimmed, "=:"); {
		case trimmed == "" || trimmed[0] == '#' || trimmed[0] == ';':
		case key != "" && indent > keyIndent:
			section[key] = strings.TrimSpace(section[key] + " " + trimmed)
		case trimmed[0] == '[':
			section, key = sections[strings.Trim(trimmed, "[]")], ""
		case section != nil && at > 0:
			key, keyIndent = pipKey(trimmed[:at]), indent
			section[key] = strings.TrimSpace(trimmed[at+1:])
		}
	}
}

var npmSettings = strings.Fields("registry proxy https-proxy noproxy ca ca[] cafile strict-ssl offline prefer-offline fetch-retries fetch-timeout nodedir")

func readNpmSettings() []string {
	lines := []string{"fetch-retries=1", "fetch-retry-mintimeout=1000", "audit=false", "fund=false"}
	add := func(key, value string) {
		if slices.Contains(npmSettings, key) || strings.HasSuffix(key, ":registry") || strings.HasPrefix(key, "//") {
			lines = append(lines, key+"="+value)
		}
	}
	text, _ := os.ReadFile(cmp.Or(os.Getenv("npm_config_userconfig"), os.Getenv("NPM_CONFIG_USERCONFIG"), disk.ExpandHome("~/.npmrc")))
	for line := range strings.Lines(string(text)) {
		key, value, _ := strings.Cut(line, "=")
		// npm expands ${NAME} itself, but the job will not have the variable.
		if value = strings.TrimSpace(value); strings.Contains(value, "${") {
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

// variables returns what points the installers at these settings, once they are written to dir.
func (s indexSettings) variables(dir string) []string {
	vars := []string{
		"PIP_CONFIG_FILE=" + os.DevNull,
		"UV_CONFIG_FILE=" + filepath.Join(dir, "uv.toml"),
		"NPM_CONFIG_USERCONFIG=" + filepath.Join(dir, "npmrc"),
		"UV_HTTP_RETRIES=" + s.pip["retries"],
	}
	for _, key := range slices.Sorted(maps.Keys(s.pip)) {
		vars = append(vars, "PIP_"+strings.ToUpper(strings.ReplaceAll(key, "-", "_"))+"="+s.pip[key])
	}
	// uv has no settings for these, only the variables that most programs know.
	for _, alias := range [][2]string{{"SSL_CERT_FILE", "cert"}, {"SSL_CLIENT_CERT", "client-cert"}, {"HTTPS_PROXY", "proxy"}, {"HTTP_PROXY", "proxy"}} {
		if value := s.pip[alias[1]]; value != "" && os.Getenv(alias[0]) == "" {
			vars = append(vars, alias[0]+"="+value)
		}
	}
	return vars
}

// write stores the settings of uv and npm in dir.
func (s indexSettings) write(dir string) error {
	noIndex, _ := strconv.ParseBool(s.pip["no-index"])
	uv := struct {
		Index    string   `toml:"index-url,omitempty"`
		Extra    []string `toml:"extra-index-url,omitempty"`
		Links    []string `toml:"find-links,omitempty"`
		NoIndex  bool     `toml:"no-index,omitempty"`
		Insecure []string `toml:"allow-insecure-host,omitempty"`
		Strategy string   `toml:"index-strategy"`
		// A hard link would let a job write through its venv into the download cache.
		LinkMode string `toml:"link-mode"`
	}{
		Index: s.pip["index-url"], Extra: strings.Fields(s.pip["extra-index-url"]), Insecure: strings.Fields(s.pip["trusted-host"]),
		// pip passes over a wheel folder that is not there; uv stops.
		Links:    slices.DeleteFunc(strings.Fields(s.pip["find-links"]), func(link string) bool { p := localPath(link); return p != "" && !disk.Exists(p) }),
		NoIndex:  noIndex || slices.Contains([]string{"yes", "on", "y"}, strings.ToLower(s.pip["no-index"])),
		Strategy: "unsafe-best-match", // uv's name for what pip does with several indexes
		LinkMode: "copy",
	}
	config, err := toml.Marshal(uv)
	return errors.Join(err,
		os.WriteFile(filepath.Join(dir, "uv.toml"), config, 0o600),
		os.WriteFile(filepath.Join(dir, "npmrc"), []byte(strings.Join(s.npm, "\n")+"\n"), 0o600))
}

// paths returns the local files and folders that the settings name.
func (s indexSettings) paths() []string {
	paths := []string{s.pip["cert"], s.pip["client-cert"]}
	for link := range strings.FieldsSeq(s.pip["find-links"]) {
		dir := localPath(link)
		entries, _ := os.ReadDir(dir)
		paths = append(paths, dir)
		for _, entry := range entries {
			if entry.Type()&fs.ModeSymlink == 0 {
				continue
			}
			if target, err := filepath.EvalSymlinks(filepath.Join(dir, entry.Name())); err == nil {
				paths = append(paths, target)
			}
		}
	}
	for link := range strings.FieldsSeq(s.pip["index-url"] + " " + s.pip["extra-index-url"]) {
		// The pages of a simple/ folder link to files beside it.
		if path := localPath(link); path != "" {
			paths = append(paths, strings.TrimSuffix(filepath.Clean(path), "/simple"))
		}
	}
	return append(paths, lookup(s.npm, "cafile"), lookup(s.npm, "nodedir"))
}

// localPath returns the path in a file: URL, or "".
func localPath(link string) string {
	if u, err := url.Parse(link); err == nil && u.Scheme == "file" {
		return u.Path
	}
	return ""
}
