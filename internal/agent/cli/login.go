package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/rs/zerolog"

	"skill-publish-verify/internal/sys/disk"
)

// login is a file of the user's that is linked into the home.
type login struct {
	link, original string
	// content is what the original had at the launch.
	content []byte
}

// link makes a stored login of the user's, if there is one, appear in the home.
// A copy would not do: refreshing a token there would void the user's own.
func (l *launch) link(name, original string) error {
	original, err := disk.Real(original)
	if err != nil {
		return nil // the user has no such login
	}
	content, _ := os.ReadFile(original) // it may be a directory
	l.Keys.LearnFrom(content)
	l.logins = append(l.logins, login{l.path(name), original, content})
	if err := os.MkdirAll(filepath.Dir(l.path(name)), 0o700); err != nil {
		return err
	}
	return os.Symlink(original, l.path(name))
}

// linkKeychain lets in the logins that macOS keeps.
func (l *launch) linkKeychain() error {
	return l.link("Library/Keychains", disk.ExpandHome("~/Library/Keychains"))
}

// saveRefreshedLogins learns the logins as the CLI left them,
// and gives the user any that it saved in place of the link.
func (l *launch) saveRefreshedLogins(ctx context.Context) {
	for _, in := range l.logins {
		refreshed, _ := os.ReadFile(in.link)
		l.Keys.LearnFrom(refreshed)
		if err := in.writeBack(refreshed); err != nil {
			zerolog.Ctx(ctx).Warn().Msgf("cannot save the refreshed login, so you may have to log in again: %v", err)
		}
	}
}

func (in login) writeBack(refreshed []byte) error {
	info, err := os.Lstat(in.link)
	replaced := err == nil && info.Mode().IsRegular()
	if !replaced || !json.Valid(refreshed) {
		return nil
	}
	current, _ := os.ReadFile(in.original)
	changedElsewhere := !bytes.Equal(current, in.content)
	if changedElsewhere || bytes.Equal(current, refreshed) {
		return nil
	}
	return disk.WriteFile(in.original, refreshed, 0o600)
}
