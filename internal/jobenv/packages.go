package jobenv

import (
	"bufio"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
)

// Package is a distribution that is installed in the venv.
type Package struct {
	// Name is spelt as its authors spell it.
	Name, Version string
	// Requires are its dependencies, each under the extra that pulls it in, or "".
	Requires map[string][]skill.Requirement

	info string // its .dist-info or .egg-info directory
}

var extraMarker = lazy.Regexp(`extra\s*==\s*['"]([^'"]+)`)

// Packages returns what is in the venv, by normalised name. It reads the
// metadata itself: the venv's own code is not to be trusted to tell.
func (e *Env) Packages() map[string]Package {
	site := filepath.Join(e.Venv(), e.Python.SitePackages)
	entries, _ := os.ReadDir(site)
	packages := map[string]Package{}
	for _, entry := range entries {
		metadata, ok := map[string]string{".dist-info": "METADATA", ".egg-info": "PKG-INFO"}[filepath.Ext(entry.Name())]
		if !ok {
			continue
		}
		p := Package{info: filepath.Join(site, entry.Name()), Requires: map[string][]skill.Requirement{}}
		eachLine(filepath.Join(p.info, metadata), func(line string) bool {
			switch key, value, _ := strings.Cut(line, ": "); key {
			case "Name":
				p.Name = value
			case "Version":
				p.Version = value
			case "Requires-Dist":
				r, _ := skill.ParseRequirement(value)
				extras := extraMarker().FindAllStringSubmatch(value, -1)
				if extras == nil {
					p.Requires[""] = append(p.Requires[""], r)
				}
				for _, m := range extras {
					p.Requires[skill.Normalize(m[1])] = append(p.Requires[skill.Normalize(m[1])], r)
				}
			}
			return line != "" // the headers end here
		})
		if p.Name != "" {
			packages[skill.Normalize(p.Name)] = p
		}
	}
	return packages
}

// Among returns a test of whether a requirement's distribution is one of the packages.
func Among(packages map[string]Package) func(skill.Requirement) bool {
	return func(r skill.Requirement) bool { return packages[r.Name].Name != "" }
}

// Modules returns the top-level names that the package makes importable.
func (p Package) Modules() []string {
	var modules []string
	for _, list := range []string{"RECORD", "top_level.txt"} {
		eachLine(filepath.Join(p.info, list), func(line string) bool {
			path, _, _ := strings.Cut(line, ",")
			top, _, nested := strings.Cut(path, "/")
			name, suffix, _ := strings.Cut(top, ".")
			isCode := strings.HasSuffix(path, ".py") || strings.HasSuffix(path, ".so") || list != "RECORD"
			if isCode && name != "" && (!nested || suffix == "") && !slices.Contains(modules, name) {
				modules = append(modules, name)
			}
			return true
		})
	}
	return modules
}

// Programs returns the commands that the package put in the venv's bin.
func (p Package) Programs() (programs []string) {
	eachLine(filepath.Join(p.info, "RECORD"), func(line string) bool {
		if path, _, _ := strings.Cut(line, ","); strings.HasPrefix(path, "../") && filepath.Base(filepath.Dir(path)) == "bin" {
			programs = append(programs, filepath.Base(path))
		}
		return true
	})
	return programs
}

// Source returns the URL or folder that the package was installed from, or "" if it came from an index.
func (p Package) Source() string {
	var direct struct{ URL string }
	_ = disk.ReadJSON(filepath.Join(p.info, "direct_url.json"), &direct) // most have none
	return cmp.Or(localPath(direct.URL), direct.URL)
}

// eachLine calls yield with the lines of a file, if there is one, until it returns false.
func eachLine(path string, yield func(string) bool) {
	f, err := os.Open(path)
	if err != nil {
		return
	}
	defer f.Close()
	for lines := bufio.NewScanner(f); lines.Scan(); {
		if !yield(lines.Text()) {
			return
		}
	}
}
