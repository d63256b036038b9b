package suite

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill/evals"
	"skill-publish-verify/internal/skill/source"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/git"
	"skill-publish-verify/internal/verify/casefile"
)

const defaultDir = casefile.Dir

// entry is a case of a suite.
type entry struct {
	// Name is what the user would call it, and Path what means the same from any directory.
	Name string `json:"name"`
	Path string `json:"path"`
	// ID is the same in every checkout, whichever other cases are named.
	ID string `json:"id"`
}

// discover lists the cases that paths name, sorted and without repeats.
func discover(ctx context.Context, paths []string) ([]entry, error) {
	if len(paths) == 0 {
		paths = []string{defaultDir}
	}
	var entries []entry
	negative := 0
	for _, path := range paths {
		names, err := filesAt(ctx, path)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			file, id := casefile.SplitID(name)
			absolute, err := filepath.Abs(disk.ExpandHome(file))
			if err != nil {
				return nil, err
			}
			all, leftOut := suffixes(ctx, absolute, id)
			negative += leftOut
			for _, suffix := range all {
				entries = append(entries, entry{Name: filepath.Clean(file) + suffix, Path: absolute + suffix})
			}
		}
	}
	if negative > 0 {
		zerolog.Ctx(ctx).Warn().Msgf(
			"left out %d of the evals, which are requests that their skill is not for; `check` runs those", negative)
	}
	if len(entries) == 0 {
		return nil, contract.Errorf(contract.CodeInput,
			"no case found in %s; a case is a .json file there (not in a subdirectory) like %s, "+
				"or an entry of the evals/evals.json of a skill below it%s",
			strings.Join(paths, ", "), casefile.Example, hint(paths[0]))
	}
	return identified(entries, identify), nil
}

// identified sorts entries, drops the repeats, and gives an ID to each that has none.
func identified(entries []entry, identify func(path string) string) []entry {
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.Path, b.Path) })
	entries = slices.CompactFunc(entries, func(a, b entry) bool { return a.Path == b.Path })
	taken := map[string]bool{}
	for i, e := range entries {
		id := cmp.Or(e.ID, identify(e.Path))
		if taken[id] { // two repositories with one layout
			id = e.Name
		}
		entries[i].ID = id
		taken[id] = true
	}
	return entries
}

// identify returns a path from the top of its repository, or else from the current directory.
func identify(path string) string {
	file, _ := casefile.SplitID(path)
	cwd, _ := filepath.Abs(".")
	if id, err := filepath.Rel(cmp.Or(git.Top(filepath.Dir(file)), cwd), file); err == nil {
		return id + path[len(file):]
	}
	return path
}

// filesAt returns the file that path names, or the cases in a directory and the evals of the skills below it.
func filesAt(ctx context.Context, path string) ([]string, error) {
	if source.IsURL(path) {
		return nil, contract.Errorf(contract.CodeInput,
			"a suite's cases are files; clone the repository, or write a case that has the URL as its skill_path")
	}
	file, _ := casefile.SplitID(path)
	info, err := os.Stat(disk.ExpandHome(file))
	if err != nil {
		return nil, contract.Errorf(contract.CodeInput,
			"cannot find the cases: %w; name case files, directories of them, or an evals/evals.json%s", err, hint("."))
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	listing, err := os.ReadDir(disk.ExpandHome(path))
	if err != nil {
		return nil, contract.Errorf(contract.CodeInput, "cannot list the cases: %w; check its permissions", err)
	}
	var names []string
	for _, item := range listing {
		name := item.Name()
		isJSON := !item.IsDir() && strings.EqualFold(filepath.Ext(name), ".json")
		if isJSON && !strings.HasPrefix(name, ".") && !manifestName().MatchString(name) {
			names = append(names, filepath.Join(path, name))
		}
	}
	if filepath.Base(path) == defaultDir { // the skills below it are there for its cases
		return names, nil
	}
	found, err := evals.Find(ctx, disk.ExpandHome(path))
	if len(found) > 0 { // so this is a project or a skill, with JSON files of its own
		names = slices.DeleteFunc(names, casefile.IsOtherJSON)
	}
	for _, name := range found {
		names = append(names, filepath.Join(path, name))
	}
	return names, err
}

// suffixes returns #ID for each entry of an evals.json but the negative ones, which it counts.
// Any other file is one case, and so is one that cannot be read, whose result will say why.
func suffixes(ctx context.Context, path, id string) (all []string, negative int) {
	if id != "" {
		return []string{"#" + id}, 0
	}
	text, err := contract.ReadText(path, contract.MaxCaseBytes)
	if err != nil || !evals.Recognize(path, text) {
		return []string{""}, 0
	}
	parsed, err := evals.Parse(ctx, path, text)
	if err != nil {
		return []string{""}, 0
	}
	for _, eval := range parsed.Evals {
		if eval.Negative {
			negative++
		} else {
			all = append(all, "#"+string(eval.ID))
		}
	}
	return all, negative
}

// hint points to the cases of a skill whose folder was named in their place.
func hint(dir string) string {
	for _, name := range []string{defaultDir, "evals/evals.json"} {
		if path := filepath.Join(dir, name); disk.Exists(disk.ExpandHome(path)) {
			return ". Did you mean " + path + "?"
		}
	}
	return ""
}
