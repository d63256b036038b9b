package skill

import (
	"context"
	"io/fs"
	"iter"
	"path/filepath"
	"strings"
	"sync"

	"github.com/rs/zerolog"

	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/git"
)

// Ignored knows what git ignores below a directory, and the modes of what it tracks. Only git can say,
// since a tracked file is published whatever the patterns are. Each repository is asked
// once, however many skills it holds. It is safe for concurrent use.
type Ignored struct {
	root string
	mu   sync.Mutex
	// answers has an entry for each directory that git was asked in.
	answers map[string]checkout
	tops    once[string]
}

// checkout is what git says of a work tree, by absolute path. The zero value is a folder that git does not publish.
type checkout struct {
	ignored map[string]bool
	// modes has the permissions that a clone gives each tracked file.
	modes map[string]fs.FileMode
}

func (c checkout) inGit() bool { return c.modes != nil }

// NewIgnored returns an Ignored for root, whose links must be resolved.
func NewIgnored(root string) *Ignored {
	return &Ignored{root: root, answers: map[string]checkout{}}
}

// Forget has git asked again, after files or its index have changed.
func (g *Ignored) Forget() {
	g.mu.Lock()
	defer g.mu.Unlock()
	clear(g.answers)
}

// around returns what git says of the repository that dir is in.
func (g *Ignored) around(ctx context.Context, dir string) checkout {
	top := g.topOf(dir)
	if top == "" {
		return checkout{}
	}
	switch { // The rest of a large repository is of no interest.
	case !disk.Within(g.root, dir):
		top = dir
	case !disk.Within(g.root, top):
		top = g.root
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if _, asked := g.answers[top]; !asked {
		g.answers[top] = askGit(ctx, git.Repo{Dir: top})
	}
	return g.answers[top]
}

// topOf is git.Top, but looks only once above a folder that skills share.
func (g *Ignored) topOf(dir string) string {
	if disk.Exists(filepath.Join(dir, ".git")) {
		return dir
	}
	parent := filepath.Dir(dir)
	return g.tops.get(parent, func() string { return git.Top(parent) })
}

func askGit(ctx context.Context, repo git.Repo) checkout {
	var modes map[string]fs.FileMode
	var group sync.WaitGroup
	group.Go(func() { modes = trackedModes(ctx, repo) })
	ignored, ok := ignoredPaths(ctx, repo)
	group.Wait()
	if !ok {
		return checkout{}
	}
	return checkout{ignored: ignored, modes: modes}
}

func ignoredPaths(ctx context.Context, repo git.Repo) (ignored map[string]bool, ok bool) {
	listing, err := repo.Run(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		// Deep inside an ignored directory, some versions of ls-files give up.
		_, checkErr := repo.Run(ctx, "check-ignore", "--quiet", ".")
		if checkErr != nil && ctx.Err() == nil {
			zerolog.Ctx(ctx).Warn().Msgf("cannot tell what git ignores in %s, so nothing is left out for that: %v",
				repo.Dir, err)
		}
		return nil, false
	}
	ignored = map[string]bool{}
	for name := range records(listing) {
		ignored[filepath.Join(repo.Dir, name)] = true
	}
	return ignored, true
}

// trackedModes reads the index, which is what the next commit will have, whatever core.fileMode says.
func trackedModes(ctx context.Context, repo git.Repo) map[string]fs.FileMode {
	listing, err := repo.Run(ctx, "ls-files", "-z", "--stage")
	if err != nil {
		return nil
	}
	modes := map[string]fs.FileMode{}
	for record := range records(listing) {
		_, name, _ := strings.Cut(record, "\t")
		switch mode, _, _ := strings.Cut(record, " "); mode {
		case "100644":
			modes[filepath.Join(repo.Dir, name)] = 0o644
		case "100755":
			modes[filepath.Join(repo.Dir, name)] = 0o755
		}
	}
	return modes
}

func records(listing string) iter.Seq[string] {
	return strings.FieldsFuncSeq(listing, func(r rune) bool { return r == 0 })
}
