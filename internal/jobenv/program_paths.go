package jobenv

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/proc"
)

// programPaths returns what the programs on the job's PATH need to be able to read.
func (e *Env) programPaths(needed []string) []string {
	p := pathFinder{homes: homes(), seen: map[string]bool{}, paths: append(needed, e.Python.Executable)}
	if e.Python.Prefix != "" {
		p.addPrefix(e.Python.Prefix)
	}
	for _, dir := range hostPath() {
		p.addBin(dir)
	}
	for _, name := range slices.Concat(certificateVars, programVars) {
		p.paths = append(p.paths, filepath.SplitList(proc.Getenv(e.Vars, name))...)
	}
	for _, home := range toolchainHomes {
		p.paths = append(p.paths, proc.Getenv(e.Vars, home.variable))
	}
	slices.Sort(p.paths)
	return slices.DeleteFunc(slices.Compact(p.paths), func(path string) bool {
		return !filepath.IsAbs(path) || isSystemDir(path) || !disk.Exists(path)
	})
}

type pathFinder struct {
	homes []string
	seen  map[string]bool
	paths []string
}

// addBin adds a directory of programs, the installation around it, and what its links lead to.
func (p *pathFinder) addBin(dir string) {
	if p.seen[dir] || isSystemDir(dir) {
		return
	}
	p.seen[dir] = true
	p.paths = append(p.paths, dir)
	if isBin(dir) {
		p.addPrefix(filepath.Dir(dir))
	}
	entries, _ := os.ReadDir(dir)
	realDir, _ := filepath.EvalSymlinks(dir) // which fails only if there are no entries
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink == 0 {
			continue
		}
		link := filepath.Join(dir, entry.Name())
		if info, err := os.Stat(link); err != nil || info.IsDir() || info.Mode()&0o111 == 0 {
			continue // not a program
		}
		for _, target := range targetsOf(link, realDir) {
			switch {
			case filepath.Dir(target) == dir:
			case isBin(filepath.Dir(target)):
				p.addBin(filepath.Dir(target))
			default:
				p.paths = append(p.paths, target)
			}
		}
	}
}

// targetsOf returns where a link leads in the end. If it goes by way of another link,
// as in versions/current/bin, it also returns the path as the link has it.
func targetsOf(link, realDir string) []string {
	final, err := filepath.EvalSymlinks(link)
	if err != nil {
		return nil
	}
	written, _ := os.Readlink(link)
	if !filepath.IsAbs(written) {
		written = filepath.Join(realDir, written)
	}
	return slices.Compact([]string{final, filepath.Clean(written)})
}

func isBin(dir string) bool {
	return slices.Contains([]string{"bin", "sbin", "shims"}, filepath.Base(dir))
}

// addPrefix adds an installation, such as ~/.pyenv, if dir looks like one. The
// home and ~/.local hold much else, so of those only the libraries are added.
func (p *pathFinder) addPrefix(dir string) {
	shared := slices.ContainsFunc(p.homes, func(home string) bool {
		return disk.Within(dir, home) || dir == filepath.Join(home, ".local")
	})
	for _, part := range []string{"lib", "lib64", "libexec", "versions", "installs"} {
		switch path := filepath.Join(dir, part); {
		case !disk.Exists(path):
		case !shared:
			p.paths = append(p.paths, dir)
			return
		case strings.HasPrefix(part, "lib") && !isSystemDir(dir):
			p.paths = append(p.paths, path)
		}
	}
}

// ProgramFiles returns what a program needs to be able to read of its own
// installation. One from npm loads the packages around it.
func ProgramFiles(program string) []string {
	target, err := filepath.EvalSymlinks(program)
	if err != nil {
		return nil
	}
	if before, _, inPackage := strings.Cut(target, "/node_modules/"); inPackage {
		return []string{program, before + "/node_modules"}
	}
	if dir := filepath.Dir(target); !slices.Contains(homes(), dir) {
		return []string{program, dir}
	}
	return []string{program, target}
}
