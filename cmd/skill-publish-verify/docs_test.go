package main

import (
	"cmp"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/shell"
)

// manual returns the text of each page, by its path.
func manual(t *testing.T) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob("../../docs/*.md")
	pages := map[string]string{}
	for _, path := range append(paths, "../../README.md", "../../SKILL.md") {
		text, err := os.ReadFile(path)
		must(t, err)
		pages[path] = string(text)
	}
	return pages
}

// commandsIn returns the commands in a page's blocks of shell code.
func commandsIn(t *testing.T, page string) (commands []shell.Command) {
	t.Helper()
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(page, -1) {
		parsed, err := shell.Parse(block[1])
		must(t, err)
		commands = append(commands, parsed...)
	}
	return commands
}

// TestTheReadmesCommands runs them, but for the one that runs this test, and looks for what the README shows of their output.
func TestTheReadmesCommands(t *testing.T) {
	t.Parallel()
	readme, w := manual(t)["../../README.md"], newWorkspace(t)
	buildCache, err := exec.Command("go", "env", "GOCACHE").Output()
	must(t, err)
	w.env = append(w.env, "GOCACHE="+strings.TrimSpace(string(buildCache)), "GOBIN="+w.dir, "GOFLAGS=-buildvcs=false")
	var printed strings.Builder
	for _, c := range commandsIn(t, readme) {
		if slices.Equal(c.Args[:2], []string{"go", "test"}) {
			continue
		}
		cmd := exec.Command(c.Args[0], c.Args[1:]...)
		cmd.Dir, cmd.Env = "../..", w.env
		cmd.Stdout, cmd.Stderr = &printed, &printed
		if err := cmd.Run(); (err != nil) != strings.Contains(cmd.String(), "flawed") {
			t.Fatalf("%s: %v\n%s", cmd, err, &printed)
		}
	}
	timeless := regexp.MustCompile(`  [\d.]+ m?s\b`)
	for _, block := range regexp.MustCompile("(?s)```text\n(.*?)```").FindAllStringSubmatch(readme, -1) {
		for line := range strings.Lines(timeless.ReplaceAllString(block[1], "")) {
			if strings.TrimSpace(line) != "..." && !strings.Contains(timeless.ReplaceAllString(printed.String(), ""), line) {
				t.Errorf("the README shows %q, which is not in:\n%s", line, &printed)
			}
		}
	}
}

func TestTheManualsCommandsAndLinksExist(t *testing.T) {
	headings := regexp.MustCompile(`(?m)^#+ (.*)`)
	pages := manual(t)
	for path, page := range pages {
		for _, c := range commandsIn(t, page) {
			if c.Args[0] != contract.Tool {
				continue
			}
			if _, err := newParser(new(cli), c.Args[1:], io.Discard, io.Discard, func(int) {}).Parse(c.Args[1:]); err != nil {
				t.Errorf("%s: %q: %v", path, c.Args, err)
			}
		}
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`).FindAllStringSubmatch(regexp.MustCompile("`[^`]*`").ReplaceAllString(page, ""), -1) {
			target := filepath.Join(filepath.Dir(path), cmp.Or(link[1], filepath.Base(path)))
			_, err := os.Stat(target)
			if err != nil || link[2] != "" && !slices.ContainsFunc(headings.FindAllStringSubmatch(pages[target], -1), func(h []string) bool {
				return strings.NewReplacer(" ", "-", ",", "", "`", "").Replace(strings.ToLower(h[1])) == link[2]
			}) {
				t.Errorf("%s: %s leads nowhere", path, link[0])
			}
		}
	}
}
