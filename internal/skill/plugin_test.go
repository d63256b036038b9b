package skill

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rs/zerolog"

	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/git"
)

// files maps names to contents. A content "-> TARGET" makes a link, and a name that ends in a slash a directory.
type files map[string]string

func (f files) write(tb testing.TB) string {
	tb.Helper()
	root, err := disk.Real(tb.TempDir())
	must(tb, err)
	for name, content := range f {
		path := filepath.Join(root, name)
		must(tb, os.MkdirAll(filepath.Dir(path), 0o755))
		switch target, isLink := strings.CutPrefix(content, "-> "); {
		case strings.HasSuffix(name, "/"):
			must(tb, os.MkdirAll(path, 0o755))
		case isLink:
			must(tb, os.Symlink(target, path))
		default:
			must(tb, os.WriteFile(path, []byte(content), 0o644))
		}
	}
	return root
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func runGit(t *testing.T, dir string, args ...string) {
	t.Helper()
	_, err := git.Repo{Dir: dir}.Run(t.Context(), args...)
	must(t, err)
}

func list(t *testing.T, dir string) *Tree {
	t.Helper()
	tree, err := new(Lister).List(t.Context(), dir, NewIgnored(dir))
	must(t, err)
	return tree
}

// copied copies the skill in dir to a new job. It returns that as it loads, and all that
// the job holds, marked as by ls -F, less the directories that hold something.
func copied(t *testing.T, dir string) (s *Skill, paths []string) {
	t.Helper()
	job := files{}.write(t)
	tree := list(t, dir)
	must(t, tree.Copy(t.Context(), dir, filepath.Join(job, "skill")))

	var stored Tree
	file := filepath.Join(t.TempDir(), "tree.json")
	must(t, disk.WriteJSON(file, tree))
	must(t, disk.ReadJSON(file, &stored))
	s, err := Load(filepath.Join(job, "skill"), &stored)
	must(t, err)

	must(t, filepath.Walk(job, func(path string, info fs.FileInfo, err error) error {
		switch name := disk.Rel(job, path); {
		case err != nil:
		case info.IsDir() && len(readDir(path)) == 0:
			paths = append(paths, name+"/")
		case info.IsDir():
		case info.Mode()&fs.ModeSymlink != 0:
			paths = append(paths, name+"@")
		case info.Mode()&0o100 != 0:
			paths = append(paths, name+"*")
		default:
			paths = append(paths, name)
		}
		return err
	}))
	return s, paths
}

func checkPaths(t *testing.T, got []string, want string) {
	t.Helper()
	if diff := cmp.Diff(strings.Fields(want), got); diff != "" {
		t.Errorf("paths (-want +got):\n%s", diff)
	}
}

func TestTop(t *testing.T) {
	const dir = "kit/skills/demo"
	entry := func(members string) files { return files{marketplaceFile: `{"plugins": [{` + members + `}]}`} }
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"no manifest":       {files{}, dir},
		"plugin":            {files{"kit/" + pluginFile: ""}, "kit"},
		"nearest plugin":    {files{"kit/" + pluginFile: "", pluginFile: ""}, "kit"},
		"source":            {entry(`"source": "./kit/"`), "kit"},
		"another source":    {entry(`"source": "./other"`), dir},
		"source elsewhere":  {entry(`"source": {"source": "github", "repo": "a/b"}`), dir},
		"source above":      {entry(`"source": ".."`), dir},
		"listed":            {entry(`"source": "./", "strict": false, "skills": ["./kit/skills/demo"]`), "."},
		"listed as a path":  {entry(`"source": "./", "skills": "./kit/skills"`), "."},
		"not listed":        {entry(`"source": "./", "skills": ["./kit/skills/other"]`), dir},
		"list adds":         {entry(`"source": "./kit", "skills": ["./more"]`), "kit"},
		"narrowest source":  {entry(`"source": "./kit"}, {"source": "./"`), "kit"},
		"torn marketplace":  {files{marketplaceFile: "{"}, dir},
		"saved with a mark": {files{marketplaceFile: "\ufeff" + `{"plugins": [{"source": "./kit"}]}`}, "kit"},
		"bare name": {
			files{marketplaceFile: `{"metadata": {"pluginRoot": "./kit"}, "plugins": [{"source": "skills"}]}`},
			"kit/skills",
		},
	} {
		root := c.files.write(t)
		if got := disk.Rel(root, Top(filepath.Join(root, dir), false)); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAFixtureIsInNoPlugin(t *testing.T) {
	dir := filepath.Join(files{pluginFile: ""}.write(t), casesDir, "demo")
	if got := Top(dir, false); got != dir {
		t.Errorf("it ships in %s", got)
	}
}

func TestCopyOfAPlugin(t *testing.T) {
	root := files{
		marketplaceFile:                 `{"plugins": [{"source": "./kit"}]}`,
		".gitignore":                    "*.local\n",
		"common/a.py":                   "common",
		"common/b.local":                "",
		"common/again":                  "-> ../common",
		"kit/sdk/count.py":              "count",
		"kit/sdk/key.local":             "",
		"kit/verify.cases/a.json":       "",
		"kit/skills/other/SKILL.md":     "",
		"kit/skills/other/evals/e.json": "",
		"kit/skills/demo/SKILL.md":      "",
		"kit/skills/demo/lib":           "-> ../../sdk",
		"kit/skills/demo/key":           "-> ../../sdk/key.local",
		"kit/skills/demo/common":        "-> ../../../common",
		"kit/skills/demo/one.py":        "-> ../../../common/a.py",
		"kit/skills/demo/ignored":       "-> ../../../common/b.local",
		"kit/skills/demo/outside":       "-> ../../../..",
	}.write(t)
	runGit(t, root, "init", "--quiet", "--template=")
	dir := filepath.Join(root, "kit/skills/demo")

	s, paths := copied(t, dir)
	checkPaths(t, paths, `plugin/sdk/count.py plugin/skills/demo/SKILL.md plugin/skills/demo/common/a.py
		plugin/skills/demo/lib@ plugin/skills/demo/one.py plugin/skills/other/SKILL.md skill@`)
	if !strings.HasSuffix(s.Dir, "/plugin/skills/demo") {
		t.Errorf("the copy is in %s", s.Dir)
	}

	original, err := Load(dir, list(t, dir))
	must(t, err)
	for _, s := range []*Skill{original, s} {
		for name, want := range map[string]string{
			"../../sdk/count.py":       "count",
			"lib/count.py":             "count",
			"../demo/one.py":           "common",
			"lib/key.local":            "",
			"../../sdk/Count.py":       "",
			"../../../common/a.py":     "",
			"../../verify.cases/a.txt": "",
		} {
			if got, err := s.Read(name); got != want || (err == nil) != (want != "") {
				t.Errorf("in %s, %s reads as %q, %v", s.Dir, name, got, err)
			}
		}
		if why := s.WhyLeftOut("../../sdk/key.local"); why != OutIgnored {
			t.Errorf("in %s, an ignored file is %q", s.Dir, why)
		}
		checkPaths(t, s.Shipped(), "SKILL.md common/a.py lib one.py ../../sdk/count.py ../other/SKILL.md")
	}
}

func TestALargePluginGivesWhatTheSkillNames(t *testing.T) {
	usual := pluginLimit
	pluginLimit.files = 3
	t.Cleanup(func() { pluginLimit = usual })
	root := files{
		pluginFile: "", "data/1": "", "data/2": "", "data/3": "", "data/4": "", "sdk/a": "",
		"skills/a/SKILL.md": "", "skills/b/SKILL.md": "", "skills/zebra/SKILL.md": "",
		"skills/demo/SKILL.md": "See ../zebra/SKILL.md.",
	}.write(t)

	s, paths := copied(t, filepath.Join(root, "skills/demo"))
	checkPaths(t, paths, `plugin/.claude-plugin/plugin.json plugin/sdk/a
		plugin/skills/demo/SKILL.md plugin/skills/zebra/SKILL.md skill@`)
	checkPaths(t, s.TooLarge(), "data skills/a skills/b")
	if why := s.WhyLeftOut("../../data/1"); why != OutTooLarge {
		t.Errorf("a file of a large part is %q", why)
	}
}

func TestCopyIsAsGitGivesIt(t *testing.T) {
	root := files{
		FileName: "", ".gitignore": "*.log\n", "plain": "", "runs": "", "untracked": "",
		"empty/inner/": "", "logs/a.log": "", "link": "-> runs",
	}.write(t)
	must(t, os.Chmod(filepath.Join(root, "plain"), 0o755))
	must(t, os.Chmod(filepath.Join(root, "untracked"), 0o755))
	_, paths := copied(t, root)
	checkPaths(t, paths, `skill/.gitignore skill/SKILL.md skill/empty/inner/ skill/link@ skill/logs/a.log
		skill/plain* skill/runs skill/untracked*`)

	runGit(t, root, "init", "--quiet", "--template=")
	runGit(t, root, "config", "core.fileMode", "false")
	runGit(t, root, "add", "--chmod=-x", "plain", "runs")
	before, err := list(t, root).Digest(root, nil)
	must(t, err)
	runGit(t, root, "update-index", "--chmod=+x", "runs")
	_, paths = copied(t, root)
	checkPaths(t, paths, "skill/.gitignore skill/SKILL.md skill/link@ skill/plain skill/runs* skill/untracked*")

	s, err := Load(root, list(t, root))
	must(t, err)
	if s.IsExecutable("plain") || !s.IsExecutable("runs") || !s.IsExecutable("link") {
		t.Errorf("the modes are not git's: %v", s.Entries)
	}
	if after, _ := s.Digest(root, nil); after == before {
		t.Error("git's mode is no part of the digest")
	}
}

// BenchmarkListPlugin lists every skill of a plugin, and asks each about a shared file and a sibling's.
func BenchmarkListPlugin(b *testing.B) {
	for _, count := range []int{200, 2000} {
		plugin := files{pluginFile: "", "sdk/count.py": ""}
		for i := range count {
			plugin[fmt.Sprintf("skills/%d/SKILL.md", i)] = ""
		}
		root := plugin.write(b)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				lister := new(Lister)
				ignored := NewIgnored(root)
				for i := range count {
					tree, err := lister.List(b.Context(), fmt.Sprintf("%s/skills/%d", root, i), ignored)
					if err != nil || !tree.Has("../../sdk/count.py") || !tree.Has("../0/SKILL.md") {
						b.Fatal(tree, err)
					}
				}
			}
		})
	}
}

func TestCopyHasTheLineEndsOfAClone(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	const windows = "a\r\nb\r\n"
	const unix = "a\nb\n"
	want := map[string]string{
		"lf.sh": unix, "../../sdk/lf.sh": unix, "crlf.bat": windows, "plain.txt": windows, "untracked.sh": windows,
	}
	root, _ := filepath.EvalSymlinks(t.TempDir())
	dir := filepath.Join(root, "skills/demo")
	write := func(name, text string) {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	write(FileName, "")
	write("../../"+pluginFile, `{"name": `)
	write("../../.gitattributes", "*.sh text eol=lf\n*.bat text eol=crlf\n")
	for name := range want {
		write(name, windows)
	}
	runGit(t, root, "init", "--quiet", "--template=")
	runGit(t, root, "add", ".", ":!*untracked.sh")

	var log strings.Builder
	ctx := zerolog.New(&log).WithContext(t.Context())
	tree, err := new(Lister).List(ctx, dir, NewIgnored(root))
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(log.String(), "plugin.json cannot be read") {
		t.Errorf("no warning of plugin.json in %q", log.String())
	}
	job := t.TempDir()
	if err := tree.Copy(ctx, dir, filepath.Join(job, "skill")); err != nil {
		t.Fatal(err)
	}
	for name, text := range want {
		got, _ := os.ReadFile(filepath.Join(job, PluginDir, "skills/demo", name))
		if string(got) != text || tree.GetsLF(name) != (text == unix) {
			t.Errorf("%s has %q, and GetsLF is %t", name, got, tree.GetsLF(name))
		}
	}
}
