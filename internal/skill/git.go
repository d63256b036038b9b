package skill

import (
	"context"
	"path/filepath"
	"strings"
	"sync"

	"github.com/rs/zerolog"

	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/git"
)

// Ignored knows what git ignores below a directory. Only git can say, since a
// tracked file is published whatever the patterns are. Each repository is asked
// once, however many skills it holds. It is safe for concurrent use.
type Ignored struct {
	root string
	mu   sync.Mutex
	// answers has, for each directory that git was asked in, the absolute paths that it ignores.
	answers map[string]map[string]bool
}

// NewIgnored returns an Ignored for root, whose links must be resolved.
func NewIgnored(root string) *Ignored {
	return &Ignored{root: root, answers: map[string]map[string]bool{}}
}

// around returns the ignored paths of the repository that dir is in; none if it is in none.
func (g *Ignored) around(ctx context.Context, dir string) map[string]bool {
	top := git.Top(dir)
	if top == "" {
		return nil
	}
	switch { // The rest of a large repository is of no interest.
	case !disk.Within(g.root, dir):
		top = dir
	case !disk.Within(g.root, top):
		top = g.root
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.answers[top] == nil {
		g.answers[top] = askGit(ctx, top)
	}
	return g.answers[top]
}

func askGit(ctx context.Context, dir string) map[string]bool {
	ignored := map[string]bool{}
	repo := git.Repo{Dir: dir}
	listing, err := repo.Run(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		// Deep inside an ignored directory, some versions of ls-files give up.
		_, checkErr := repo.Run(ctx, "check-ignore", "--quiet", ".")
		if checkErr != nil && ctx.Err() == nil {
			zerolog.Ctx(ctx).Warn().Msgf("cannot tell what git ignores in %s, so nothing is left out for that: %v",
				dir, err)
		}
		return ignored
	}
	for name := range strings.FieldsFuncSeq(listing, func(r rune) bool { return r == 0 }) {
		ignored[filepath.Join(dir, name)] = true
	}
	return ignored
}
