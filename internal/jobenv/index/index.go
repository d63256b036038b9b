// Package index reads where the user gets packages from, and hands that to a job's installers.
package index

import (
	"cmp"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/proc"
)

// Settings say where this user gets packages. They are gathered once and
// handed to each installer in its own terms, because a job's empty home hides
// pip.conf and .npmrc, and because uv reads neither pip.conf nor PIP_*.
type Settings struct {
	pip map[string]string
	npm []string // lines of an .npmrc
}

// Read returns the settings of this user's pip, uv and npm.
func Read() Settings {
	// Someone who uses only uv has told only uv.
	pip := readUVSettings()
	pip["retries"] = "2"
	maps.Copy(pip, readPipSettings())
	maps.DeleteFunc(pip, func(key, value string) bool { return value == "" || !slices.Contains(pipSettings, key) })

	// Installers run in another directory, with another home.
	for _, key := range []string{"index-url", "extra-index-url", "find-links"} {
		if places := strings.Fields(pip[key]); len(places) > 0 {
			for i, place := range places {
				places[i] = asURL(".", place)
			}
			pip[key] = strings.Join(places, " ")
		}
	}
	for _, key := range []string{"cert", "client-cert"} {
		if pip[key] != "" {
			pip[key] = absolute(pip[key])
		}
	}
	return Settings{pip, readNpmSettings()}
}

// Offline returns settings that name no index, and only a folder of wheels.
func Offline(wheels string) Settings {
	return Settings{
		pip: map[string]string{"retries": "0", "no-index": "true", "find-links": asURL(".", wheels)},
		npm: []string{"offline=true", "audit=false", "fund=false"},
	}
}

// Files returns the files that this user's settings may be in.
func Files() []string {
	files := slices.Concat(pipConfigFiles(), uvConfigFiles(), []string{npmConfigFile()})
	// These count when no variable names another file, as none does in a job.
	files = append(files, "/etc/pip.conf", "/etc/xdg/pip/pip.conf", "/etc/uv/uv.toml", "/etc/npmrc")
	return slices.DeleteFunc(files, func(file string) bool { return !disk.IsFile(file) })
}

// Places returns where packages come from, without any credentials.
func (s Settings) Places() (places []string) {
	settings := []string{
		s.pip["index-url"], s.pip["extra-index-url"], s.pip["find-links"], s.pip["no-index"],
		proc.Getenv(s.npm, "registry"),
	}
	for place := range strings.FieldsSeq(strings.Join(settings, " ")) {
		if u, err := url.Parse(place); err == nil {
			places = append(places, u.Host+u.Path)
		}
	}
	return places
}

// Npmrc returns npm's settings as KEY=VALUE lines. They may hold credentials.
func (s Settings) Npmrc() []string { return s.npm }

// asURL returns the place of an index or of wheels, which may be a path from dir, as a URL.
func asURL(dir, place string) string {
	if strings.Contains(place, "://") || strings.HasPrefix(place, "file:") {
		return place
	}
	place = disk.ExpandHome(place)
	if !filepath.IsAbs(place) {
		place = absolute(filepath.Join(dir, place))
	}
	return (&url.URL{Scheme: "file", Path: place}).String()
}

func userConfigDir() string {
	return cmp.Or(os.Getenv("XDG_CONFIG_HOME"), disk.ExpandHome("~/.config"))
}

func systemConfigDirs() []string {
	return filepath.SplitList(cmp.Or(os.Getenv("XDG_CONFIG_DIRS"), "/etc/xdg"))
}

func absolute(path string) string {
	abs, _ := filepath.Abs(disk.ExpandHome(path))
	return abs
}

// Variables returns what points the installers at these settings, once they are written to dir.
func (s Settings) Variables(dir string) []string {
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
	aliases := []struct{ variable, key string }{
		{"SSL_CERT_FILE", "cert"},
		{"SSL_CLIENT_CERT", "client-cert"},
		{"HTTPS_PROXY", "proxy"},
		{"HTTP_PROXY", "proxy"},
	}
	for _, alias := range aliases {
		if value := s.pip[alias.key]; value != "" && os.Getenv(alias.variable) == "" {
			vars = append(vars, alias.variable+"="+value)
		}
	}
	return vars
}

// Write stores the settings of uv and npm in dir.
func (s Settings) Write(dir string) error {
	config, err := toml.Marshal(uvSettingsFor(s.pip))
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "uv.toml"), config, 0o600); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "npmrc"), []byte(strings.Join(s.npm, "\n")+"\n"), 0o600)
}

// Paths returns the local files and folders that the settings name.
func (s Settings) Paths() []string {
	paths := []string{s.pip["cert"], s.pip["client-cert"]}
	for link := range strings.FieldsSeq(s.pip["find-links"]) {
		dir := disk.PathInURL(link)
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
		if path := disk.PathInURL(link); path != "" {
			paths = append(paths, strings.TrimSuffix(filepath.Clean(path), "/simple"))
		}
	}
	return append(paths, proc.Getenv(s.npm, "cafile"), proc.Getenv(s.npm, "nodedir"))
}
