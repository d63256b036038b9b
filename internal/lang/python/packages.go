package python

import (
	"bufio"
	"cmp"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
)

// Package is a distribution that is installed in the venv.
type Package struct {
	// Name is spelt as its authors spell it.
	Name, Version string
	// Requires are its dependencies, each under the extra that pulls it in, or "".
	Requires map[string][]lang.Requirement

	info string // its .dist-info or .egg-info directory
}

var extraMarker = lazy.Regexp(`extra\s*==\s*['"]([^'"]+)`)

// metadataFiles names the file of metadata in each kind of directory that describes a package.
var metadataFiles = map[string]string{".dist-info": "METADATA", ".egg-info": "PKG-INFO"}

// Installed returns what is in a job's venv, by normalised name. It reads the
// metadata itself: the venv's own code is not to be trusted to tell.
func Installed(toolchain lang.Toolchain) map[string]Package { return packagesIn(toolchain.PackageDir) }

// packagesIn returns the packages that an installer has put in a directory, by normalised name.
func packagesIn(dir string) map[string]Package {
	entries, _ := os.ReadDir(dir)
	packages := map[string]Package{}
	for _, entry := range entries {
		metadata, ok := metadataFiles[filepath.Ext(entry.Name())]
		if !ok {
			continue
		}
		if p := readPackage(filepath.Join(dir, entry.Name()), metadata); p.Name != "" {
			packages[lang.Normalize(p.Name)] = p
		}
	}
	return packages
}

func readPackage(info, metadata string) Package {
	p := Package{info: info, Requires: map[string][]lang.Requirement{}}
	for line := range linesOf(filepath.Join(info, metadata)) {
		if line == "" { // the headers end here
			break
		}
		switch key, value, _ := strings.Cut(line, ": "); key {
		case "Name":
			p.Name = value
		case "Version":
			p.Version = value
		case "Requires-Dist":
			p.require(value)
		}
	}
	return p
}

func (p *Package) require(text string) {
	r, _ := ParseRequirement(text)
	markers := extraMarker().FindAllStringSubmatch(text, -1)
	if markers == nil {
		p.Requires[""] = append(p.Requires[""], r)
	}
	for _, marker := range markers {
		extra := lang.Normalize(marker[1])
		p.Requires[extra] = append(p.Requires[extra], r)
	}
}

// Among returns a test of whether a requirement's distribution is one of the packages.
func Among(packages map[string]Package) func(lang.Requirement) bool {
	return func(r lang.Requirement) bool { return packages[r.Name].Name != "" }
}

// Modules returns the top-level names that the package makes importable.
func (p Package) Modules() []string {
	var modules []string
	add := func(path string) {
		top, _, nested := strings.Cut(path, "/")
		name, suffix, _ := strings.Cut(top, ".")
		isMetadata := nested && suffix != ""
		if name != "" && !isMetadata && !slices.Contains(modules, name) {
			modules = append(modules, name)
		}
	}
	for path := range p.files() {
		if strings.HasSuffix(path, ".py") || strings.HasSuffix(path, ".so") {
			add(path)
		}
	}
	for name := range linesOf(filepath.Join(p.info, "top_level.txt")) {
		add(name)
	}
	return modules
}

// Programs returns the commands that the package put in the venv's bin.
func (p Package) Programs() (programs []string) {
	for path := range p.files() {
		if strings.HasPrefix(path, "../") && filepath.Base(filepath.Dir(path)) == "bin" {
			programs = append(programs, filepath.Base(path))
		}
	}
	return programs
}

// Source returns the URL or folder that the package was installed from, or "" if it came from an index.
func (p Package) Source() string {
	var direct struct{ URL string }
	_ = disk.ReadJSON(filepath.Join(p.info, "direct_url.json"), &direct) // most have none
	return cmp.Or(disk.PathInURL(direct.URL), direct.URL)
}

// owns reports whether the package installed a file or a directory, given by its path from site-packages.
func (p Package) owns(name string) bool {
	recorded := false
	for path := range p.files() {
		if path == name || strings.HasPrefix(path, name+"/") {
			return true
		}
		recorded = true
	}
	// An egg has no record of its files, and nor has a package of the system.
	top, _, _ := strings.Cut(name, "/")
	return !recorded && slices.Contains(p.Modules(), TopLevel(top))
}

// files yields the paths that the package installed, relative to site-packages.
func (p Package) files() iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range linesOf(filepath.Join(p.info, "RECORD")) {
			path, _, _ := strings.Cut(line, ",")
			if !yield(path) {
				return
			}
		}
	}
}

// linesOf yields the lines of a file, if there is one.
func linesOf(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		f, err := disk.Open(path)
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
}
