package lint_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lint"
)

// entry is a file, or a link with its target.
type entry struct {
	Text string
	Mode fs.FileMode
}

// snapshot returns all that is below dir, but for git's own files.
func snapshot(t *testing.T, dir string) map[string]entry {
	t.Helper()
	all := map[string]entry{}
	err := filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || strings.Contains(path, "/.git/") {
			return err
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		text, err := os.Readlink(path)
		if info.Mode().IsRegular() {
			var content []byte
			content, err = os.ReadFile(path)
			text = string(content)
		}
		all[strings.TrimPrefix(path, dir+"/")] = entry{text, info.Mode() & (fs.ModeSymlink | 0o700)}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func lintHere(t *testing.T, mode lint.FixMode) contract.Lint {
	t.Helper()
	result, err := lint.Run(t.Context(), []string{"."}, lint.Options{Fix: mode})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// fixBothWays fixes one copy of some skills, and patches another. It returns the files, and the findings before and
// after, once it has seen that the copies agree and that a second run has nothing to do.
func fixBothWays(t *testing.T, write func(dir string)) (files map[string]entry, before, after contract.Lint) {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	patched := t.TempDir()
	fixed := t.TempDir()
	write(patched)
	write(fixed)

	t.Chdir(patched)
	original := snapshot(t, patched)
	before = lintHere(t, lint.ShowFixes)
	if diff := gocmp.Diff(original, snapshot(t, patched)); diff != "" {
		t.Fatalf("--diff wrote something:\n%s", diff)
	}
	patch := filepath.Join(t.TempDir(), "patch")
	if err := os.WriteFile(patch, []byte(before.Diff), 0o600); err != nil {
		t.Fatal(err)
	}
	runGit(t, patched, "apply", patch)

	t.Chdir(fixed)
	after = lintHere(t, lint.WriteFixes)
	files = snapshot(t, fixed)
	if diff := gocmp.Diff(files, snapshot(t, patched)); diff != "" {
		t.Errorf("the files differ (-fixed +patched):\n%s", diff)
	}
	if again := lintHere(t, lint.WriteFixes); again.Fixed == nil || len(again.Fixed) > 0 {
		t.Errorf("a second run fixed %+v", again.Fixed)
	}
	return files, before, after
}

// In testdata/fixes, "NAME.fixed" is what a file is to become. Any other is to stay as it is.
// The marks are those of the findings that are left.
func TestFixes(t *testing.T) {
	skills := readArchives(t, "testdata/fixes")[0].skills
	expected := t.TempDir()
	var sources []testSkill
	for _, s := range skills {
		source := testSkill{name: s.name, folder: s.folder}
		for _, f := range s.files {
			name, isFixed := strings.CutSuffix(f.name, ".fixed")
			if !isFixed {
				source.files = append(source.files, f)
			}
			if f.name = name; f.needsFrontmatter() {
				f.text = usualFrontmatter + f.text
			}
			if err := f.write(filepath.Join(expected, s.name, s.folder, name)); err != nil {
				t.Fatal(err)
			}
		}
		sources = append(sources, source)
	}
	files, _, after := fixBothWays(t, func(dir string) {
		for _, s := range sources {
			s.write(t, filepath.Join(dir, s.name, s.folder))
		}
	})
	if diff := gocmp.Diff(snapshot(t, expected), files); diff != "" {
		t.Errorf("files (-want +got):\n%s", diff)
	}
	for _, s := range skills {
		t.Run(s.name, func(t *testing.T) { s.check(t, filepath.Join(s.name, s.folder), after) })
	}
}

// The skills that test the rules have every fault in every form.
func TestNoFixAddsAFindingOrLeavesItsOwn(t *testing.T) {
	archives := readArchives(t, "testdata")
	_, before, after := fixBothWays(t, func(dir string) {
		for _, a := range archives {
			for _, s := range a.skills {
				s.write(t, filepath.Join(dir, a.rule, s.name, s.folder))
			}
		}
	})
	for i, s := range after.Skills {
		for _, f := range s.Findings {
			wasThere := slices.ContainsFunc(before.Skills[i].Findings, func(old contract.Finding) bool {
				return old.Kind == f.Kind && old.Subject == f.Subject && !old.Fixable
			})
			if !wasThere || f.Fixable {
				t.Errorf("%s has %+v", s.Path, f)
			}
		}
	}
}

// sample is a skill with some faults, and what its maintainer would make of it.
type sample struct{ broken, mended map[string]entry }

func drawSample(t *rapid.T) sample {
	s := sample{map[string]entry{}, map[string]entry{}}
	flip := func(label string) bool { return rapid.Bool().Draw(t, label) }
	// faulty marks a place that is right, or else wrong until it is mended.
	faulty := func(wrong, right string) string {
		if flip("fault") {
			return "\x01" + wrong + "\x02" + right + "\x03"
		}
		return right
	}
	add := func(name, text string, save func(string) string) {
		wrong, right := bothSides(text)
		s.broken[name] = entry{save(wrong), 0o600}
		s.mended[name] = entry{save(right), 0o600}
	}
	noise := rapid.SampledFrom([]string{
		"", "Plain.", "Größe, 大小 and 😀", "\ttab ", "-- a", "++ b", "@@ -1 +1 @@", `\ No`,
	})
	name := rapid.SampledFrom([]string{"run", "größe", "大小", "a.b"}).Draw(t, "name")
	notes := rapid.SampledFrom([]string{"docs/guide", "docs/my guide", "dócs/über"}).Draw(t, "notes")
	link := strings.ReplaceAll(notes, " ", "%20")
	add(notes+".md", noise.Draw(t, "guide"), drawSaving(t, true))
	add("requirements.txt", "# ours\ntqdm"+faulty("", "\nPyYAML")+"\n", drawSaving(t, true))
	add("scripts/make.py", "import tqdm, yaml\n", drawSaving(t, false))
	add("SKILL.md", strings.Join([]string{
		"---",
		"name: demo",
		"description: " + faulty("Use when: asked", `"Use when: asked"`),
		"argument-hint: " + faulty(`[a] ["it's"]`, `'[a] ["it''s"]'`),
		"---",
		noise.Draw(t, "before"),
		"",
		"First `pip install -r requirements.txt`. " + noise.Draw(t, "beside"),
		"See [it](" + faulty(strings.ToUpper(link), link) + ".md#top).",
		"```sh",
		"python3 " + faulty("/Users/dana/kit/demo/", "") + "scripts/make.py",
		"python3 " + faulty("", "scripts/") + "make.py # " + noise.Draw(t, "comment"),
		"./scripts/" + name + ".sh",
		"```",
		noise.Draw(t, "after"),
	}, "\n")+"\n", drawSaving(t, false))

	script := "scripts/" + name + ".sh"
	code := faulty("\ufeff", "") + "#!/bin/sh" + faulty("\r", "") + "\nif true; then" + faulty("\r", "") + "\n:\nfi"
	add(script, code, strings.Clone)
	s.mended[script] = entry{s.mended[script].Text, 0o700}
	if flip("executable") {
		s.broken[script] = entry{s.broken[script].Text, 0o700}
	}
	main := s.broken["SKILL.md"]
	delete(s.broken, "SKILL.md")
	main.Text = encodings.Draw(t, "encoding")(main.Text)
	s.broken[rapid.SampledFrom([]string{"SKILL.md", "skill.md", "Skill.MD"}).Draw(t, "main")] = main
	return s
}

// bothSides returns a text with the wrong form at each marked place, and with the right one.
func bothSides(text string) (wrong, right string) {
	for part := range strings.SplitSeq(text, "\x03") {
		common, place, _ := strings.Cut(part, "\x01")
		bad, good, _ := strings.Cut(place, "\x02")
		wrong += common + bad
		right += common + good
	}
	return wrong, right
}

// drawSaving returns one of the ways in which editors save a text.
func drawSaving(t *rapid.T, anyEncoding bool) func(string) string {
	end := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end")
	last := rapid.SampledFrom([]string{"", "\n"}).Draw(t, "last line end")
	encode := strings.Clone
	if anyEncoding {
		encode = encodings.Draw(t, "encoding")
	}
	return func(text string) string {
		return encode(strings.ReplaceAll(strings.TrimSuffix(text, "\n")+last, "\n", end))
	}
}

var encodings = rapid.SampledFrom([]func(string) string{strings.Clone, withMark, asUTF16})

func withMark(text string) string { return "\ufeff" + text }

func asUTF16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

// The samples come from fixed seeds, and are checked together, since starting Python takes longer than any fix.
func TestFixingGivesTheMendedSkillByteForByte(t *testing.T) {
	broken := map[string]entry{}
	mended := map[string]entry{}
	folders := []string{"plain", "with space", "quo\"te\\", "tab\tü"}
	for seed := range 80 {
		s := rapid.Custom(drawSample).Example(seed)
		dir := fmt.Sprintf("%s%d/demo/", folders[seed%len(folders)], seed)
		for name, e := range s.broken {
			broken[dir+name] = e
		}
		for name, e := range s.mended {
			mended[dir+name] = e
		}
	}
	files, _, after := fixBothWays(t, func(dir string) {
		for _, name := range slices.Sorted(maps.Keys(broken)) {
			f := testFile{text: broken[name].Text}
			if broken[name].Mode == 0o700 {
				f.options = []string{"executable"}
			}
			if err := f.write(filepath.Join(dir, name)); err != nil {
				t.Fatal(err)
			}
		}
	})
	if diff := gocmp.Diff(mended, files); diff != "" {
		t.Errorf("files (-want +got):\n%s", diff)
	}
	for _, s := range after.Skills {
		if len(s.Findings) > 0 {
			t.Errorf("%s still has %+v", s.Path, s.Findings)
		}
	}
}
