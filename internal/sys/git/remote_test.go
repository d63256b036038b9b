package git

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestParseURL(t *testing.T) {
	for _, test := range []struct{ text, public, fragment, folder string }{
		{"https://me:p%40ss@example.com/a/b.git#v1", "https://example.com/a/b.git", "v1", "b"},
		{"https://token@example.com:8443/@a/b/?key=x", "https://example.com:8443/@a/b/", "", "b"},
		{"ssh://git:pass@example.com/a/b", "ssh://git@example.com/a/b", "", "b"},
		{"git@example.com:b.git#main:skills/c", "git@example.com:b.git", "main:skills/c", "b"},
		{"file:///a/x@y/b", "file:///a/x@y/b", "", "b"},
	} {
		r, fragment, err := ParseURL(test.text)
		if !IsURL(test.text) || err != nil || r.String() != test.public || fragment != test.fragment ||
			r.Folder() != test.folder {
			t.Errorf("%s: got %s, %q, %q, %v", test.text, r, fragment, r.Folder(), err)
		}
	}
	for _, text := range []string{"https://me:hush/x@example.com/a", "ftp://me:hush@example.com/a", "ssh://-hush/a"} {
		if _, _, err := ParseURL(text); err == nil || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s: got %v", text, err)
		}
	}
	for _, text := range []string{"-x@example.com:a", "ext::a", "scripts/run.py:12", "run.py:12", "./a@b:c"} {
		if IsURL(text) {
			t.Errorf("%s was taken for a URL", text)
		}
	}
}

func TestCheckoutKeepsNoCredentials(t *testing.T) {
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("no_proxy", "*")
	must(os.WriteFile(filepath.Join(home, ".gitconfig"), []byte("[credential]\nhelper = store\n"), 0o644))
	origin := Repo{Dir: t.TempDir()}
	must(os.WriteFile(filepath.Join(origin.Dir, "a.txt"), nil, 0o644))
	for _, line := range []string{
		"init", "add .", "-c user.name=A -c user.email=a@example.com commit -m a", "update-server-info",
	} {
		_, err := origin.Run(t.Context(), strings.Fields(line)...)
		must(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != "hush-right" {
			w.Header().Set("WWW-Authenticate", "Basic")
			http.Error(w, "refused "+password, http.StatusUnauthorized)
			return
		}
		http.FileServer(http.Dir(origin.Dir)).ServeHTTP(w, r)
	}))
	defer server.Close()

	logins := map[string]bool{"me:hush-right@": true, "me:hush-wrong@": false, "hush-token@": false, "": false}
	for login, works := range logins {
		r, _, err := ParseURL(strings.Replace(server.URL, "://", "://"+login, 1) + "/.git")
		must(err)
		dir, err := os.MkdirTemp(home, "clone")
		must(err)
		err = r.Checkout(t.Context(), "", dir)
		if (err == nil) != works || err != nil && strings.Contains(err.Error(), "hush") {
			t.Errorf("%q: got %v", login, err)
		}
	}
	must(filepath.WalkDir(home, func(path string, _ fs.DirEntry, err error) error {
		if text, _ := os.ReadFile(path); strings.Contains(string(text), "hush") {
			t.Errorf("%s has the password", path)
		}
		return err
	}))
}
