package skill

import (
	"context"
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/generated"
)

// The files that make a folder a plugin or a marketplace.
const (
	manifestDir     = ".claude-plugin"
	pluginFile      = manifestDir + "/plugin.json"
	marketplaceFile = manifestDir + "/marketplace.json"
)

// bounds say what a skill ships in. Each is an absolute path, or "" if there is none.
type bounds struct {
	// top is the folder that a host copies: the plugin.
	top string
	// market is the marketplace around it.
	market string
}

// Top returns the folder that the skill in dir ships in: its plugin, or else dir.
func Top(dir string, alone bool) string {
	// Listing the skill gives the warnings.
	if b := (&Lister{Alone: alone}).locate(context.Background(), dir); b.top != "" {
		return b.top
	}
	return dir
}

// locate finds the nearest plugin that has the skill in dir.
func (l *Lister) locate(ctx context.Context, dir string) (b bounds) {
	if l.Alone {
		return b
	}
	for above := dir; above != "/"; above = filepath.Dir(above) {
		if b.top == "" && l.isPlugin.get(above, func() bool { return disk.Exists(filepath.Join(above, pluginFile)) }) {
			b.top = above
		}
		if m := l.marketplaces.get(above, func() marketplace { return readMarketplace(ctx, above) }); m != nil {
			if source := m.source(dir); len(source) > len(b.top) {
				b.top = source
			}
			if b.top != "" {
				b.market = above
				return b
			}
		}
		if !ships(filepath.Base(above)) { // a fixture, or someone else's package
			break
		}
	}
	return b
}

// ships reports whether a folder of this name can be part of what is published.
func ships(base string) bool { return !generated.IsTooling(base) && base != casesDir }

// marketplace maps each folder that holds skills of a plugin to that plugin's source. Paths are absolute.
type marketplace map[string]string

// source returns the plugin that has the skill in dir, or "".
func (m marketplace) source(dir string) string {
	for ; dir != "/"; dir = filepath.Dir(dir) {
		if source, ok := m[dir]; ok {
			return source
		}
	}
	return ""
}

// catalogue is the part of marketplace.json that says which files ship. An entry's "strict"
// does not: it only says whether the entry or plugin.json lists the components.
type catalogue struct {
	Metadata struct {
		// PluginRoot is where a source is that is given as a bare name.
		PluginRoot string `json:"pluginRoot"`
	} `json:"metadata"`
	Plugins []struct {
		// Source is an object for a plugin that is kept elsewhere.
		Source paths `json:"source"`
		Skills paths `json:"skills"`
	} `json:"plugins"`
}

// paths is a path or a list of them. Any other value is none.
type paths []string

func (p *paths) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil && one != "" {
		*p = paths{one}
	} else if json.Unmarshal(data, (*[]string)(p)) != nil {
		*p = nil
	}
	return nil
}

const validateHint = "`claude plugin validate` says what to correct"

func readManifest(file string, into any) error {
	text, err := contract.ReadText(file, maxFileBytes)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), into)
}

// checkPluginFile warns if the plugin in dir has a plugin.json that is no JSON object.
func checkPluginFile(ctx context.Context, dir string) {
	file := filepath.Join(dir, pluginFile)
	if !disk.Exists(file) {
		return
	}
	if err := readManifest(file, new(struct{})); err != nil {
		zerolog.Ctx(ctx).Warn().Msgf("%s cannot be read, so a host may not load the plugin: %v; %s",
			file, err, validateHint)
	}
}

// readMarketplace returns nil if dir is no marketplace.
func readMarketplace(ctx context.Context, dir string) marketplace {
	file := filepath.Join(dir, marketplaceFile)
	if !disk.Exists(file) {
		return nil
	}
	var c catalogue
	if err := readManifest(file, &c); err != nil {
		zerolog.Ctx(ctx).Warn().Msgf("%s groups no skills, since it cannot be read: %v; %s", file, err, validateHint)
		return nil
	}
	m := marketplace{}
	for _, entry := range c.Plugins {
		if len(entry.Source) != 1 {
			continue
		}
		source := filepath.Join(dir, entry.Source[0])
		if !strings.HasPrefix(entry.Source[0], ".") {
			source = filepath.Join(dir, c.Metadata.PluginRoot, entry.Source[0])
		}
		if disk.Within(dir, source) {
			m.add(source, entry.Skills, source == dir)
		}
	}
	return m
}

// add records a plugin. Where plugins share the marketplace's own folder, their lists say which skills they have.
func (m marketplace) add(source string, skills []string, shared bool) {
	if len(skills) == 0 || !shared {
		skills = []string{"."}
	}
	for _, name := range skills {
		dir := filepath.Join(source, strings.TrimSuffix(name, FileName))
		if disk.Within(source, dir) && len(source) > len(m[dir]) {
			m[dir] = source
		}
	}
}
