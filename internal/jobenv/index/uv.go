package index

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"skill-publish-verify/internal/sys/disk"
)

// uvSources are the settings that a uv.toml has both at its top and under [pip].
type uvSources struct {
	IndexURL string   `toml:"index-url"`
	Extra    []string `toml:"extra-index-url"`
	Links    []string `toml:"find-links"`
}

type uvConfig struct {
	uvSources
	Pip   uvSources `toml:"pip"`
	Index []struct {
		URL      string `toml:"url"`
		Format   string `toml:"format"`
		Default  bool   `toml:"default"`
		Explicit bool   `toml:"explicit"`
	} `toml:"index"`
}

// readUVSettings returns where the user's uv gets packages, in pip's terms.
// As in uv, the first default index counts, and lists add up.
func readUVSettings() map[string]string {
	indexes := uvIndexes("UV_DEFAULT_INDEX", "UV_INDEX_URL")
	extra := uvIndexes("UV_INDEX", "UV_EXTRA_INDEX_URL")
	links := strings.Split(os.Getenv("UV_FIND_LINKS"), ",")
	for _, file := range uvConfigFiles() {
		var config uvConfig
		if text, err := os.ReadFile(file); err != nil || toml.Unmarshal(text, &config) != nil {
			continue
		}
		add := func(list *[]string, places ...string) {
			for _, place := range places {
				if place != "" {
					*list = append(*list, asURL(filepath.Dir(file), place))
				}
			}
		}
		for _, index := range config.Index {
			switch {
			case index.Explicit: // it serves only the packages that a project pins to it
			case index.Format == "flat":
				add(&links, index.URL)
			case index.Default:
				add(&indexes, index.URL)
			default:
				add(&extra, index.URL)
			}
		}
		for _, sources := range []uvSources{config.Pip, config.uvSources} {
			add(&indexes, sources.IndexURL)
			add(&extra, sources.Extra...)
			add(&links, sources.Links...)
		}
	}
	return map[string]string{
		"index-url":       cmp.Or(indexes...),
		"extra-index-url": strings.Join(extra, " "),
		"find-links":      strings.TrimSpace(strings.Join(links, " ")),
	}
}

// uvConfigFiles lists the user's file and then the system's.
// That of a project is the author's own, and no new user's.
func uvConfigFiles() []string {
	if named := os.Getenv("UV_CONFIG_FILE"); named != "" {
		return []string{absolute(named)}
	}
	if none, _ := strconv.ParseBool(os.Getenv("UV_NO_CONFIG")); none {
		return nil
	}
	var system []string
	for _, dir := range append(systemConfigDirs(), "/etc") {
		system = append(system, dir+"/uv/uv.toml")
	}
	files := []string{userConfigDir() + "/uv/uv.toml"}
	if i := slices.IndexFunc(system, disk.Exists); i >= 0 {
		files = append(files, system[i])
	}
	return files
}

// uvIndexes returns the indexes in these variables, without the names that uv lets them have (name=URL).
func uvIndexes(variables ...string) (indexes []string) {
	for _, variable := range variables {
		for index := range strings.FieldsSeq(os.Getenv(variable)) {
			if name, location, named := strings.Cut(index, "="); named && !strings.Contains(name, ":") {
				index = location
			}
			indexes = append(indexes, index)
		}
	}
	return indexes
}

// uvSettings is the uv.toml of a job.
type uvSettings struct {
	Index    string   `toml:"index-url,omitempty"`
	Extra    []string `toml:"extra-index-url,omitempty"`
	Links    []string `toml:"find-links,omitempty"`
	NoIndex  bool     `toml:"no-index,omitempty"`
	Insecure []string `toml:"allow-insecure-host,omitempty"`
	Strategy string   `toml:"index-strategy"`
	LinkMode string   `toml:"link-mode"`
}

// uvSettingsFor has uv look for packages as pip would.
func uvSettingsFor(pip map[string]string) uvSettings {
	// pip passes over a wheel folder that is not there; uv stops.
	links := slices.DeleteFunc(strings.Fields(pip["find-links"]), func(link string) bool {
		dir := disk.PathInURL(link)
		return dir != "" && !disk.Exists(dir)
	})
	noIndex, _ := strconv.ParseBool(pip["no-index"])
	return uvSettings{
		Index:    pip["index-url"],
		Extra:    strings.Fields(pip["extra-index-url"]),
		Links:    links,
		NoIndex:  noIndex || slices.Contains([]string{"yes", "on", "y"}, strings.ToLower(pip["no-index"])),
		Insecure: strings.Fields(pip["trusted-host"]),
		// This is uv's name for what pip does with several indexes.
		Strategy: "unsafe-best-match",
		// A hard link would let a job write through its venv into the download cache.
		LinkMode: "copy",
	}
}
