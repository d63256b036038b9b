package jobenv

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"skill-publish-verify/internal/sys/disk"
)

// indexSettings say where this user gets packages. They are gathered once and
// handed to each installer in its own terms, because a job's empty home hides
// pip.conf and .npmrc, and because uv reads neither pip.conf nor PIP_*.
type indexSettings struct {
	pip map[string]string
	npm []string // lines of an .npmrc
}

func readIndexSettings() indexSettings {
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
	return indexSettings{pip, readNpmSettings()}
}

// Indexes returns where this user's packages come from, without any credentials.
func Indexes() (places []string) {
	s := readIndexSettings()
	for place := range strings.FieldsSeq(strings.Join([]string{s.pip["index-url"], s.pip["extra-index-url"], s.pip["find-links"], s.pip["no-index"], lookup(s.npm, "registry")}, " ")) {
		if u, err := url.Parse(place); err == nil {
			places = append(places, u.Host+u.Path)
		}
	}
	return places
}

// asURL returns the place of an index or of wheels, which may be a path from dir, as a URL.
func asURL(dir, place string) string {
	if strings.Contains(place, "://") || strings.HasPrefix(place, "file:") {
		return place
	}
	if place = disk.ExpandHome(place); !filepath.IsAbs(place) {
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
