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

// TestTheReadmesCommands runs them, but for the one that runs this test, and looks for the output that the README
// shows. It is also the test that the project's own cases pass.
func TestTheReadmesCommands(t *testing.T) {
	t.Parallel()
	readme := manual(t)["../../README.md"]
	w := memoryWorkspace(t)
	buildCache, err := exec.Command("go", "env", "GOCACHE").Output()
	must(t, err)
	w.setenv("GOCACHE="+strings.TrimSpace(string(buildCache)), "GOBIN="+w.dir)
	w.setenv("GOFLAGS=" + strings.Join(quickBuild, " "))
	var printed strings.Builder
	for _, c := range commandsIn(t, readme) {
		if slices.Equal(c.Args[:2], []string{"go", "test"}) {
			continue
		}
		if slices.Contains(c.Args, "smoke") && !plainMachine { // only the live tests can count on bubblewrap
			c.Args = append(c.Args, "--sandbox", "off")
		}
		if c.Args[0] == contract.Tool { // the one that the README has just installed
			c.Args[0] = filepath.Join(w.dir, contract.Tool)
		}
		cmd := exec.Command(c.Args[0], c.Args[1:]...)
		cmd.Dir = "../.."
		cmd.Env = w.env
		cmd.Stdout = &printed
		cmd.Stderr = &printed
		shouldFail := strings.Contains(cmd.String(), "flawed")
		if err := cmd.Run(); (err != nil) != shouldFail {
			t.Fatalf("%s: %v\n%s", cmd, err, &printed)
		}
	}
	duration := regexp.MustCompile(`  [\d.]+ m?s\b`)
	output := duration.ReplaceAllString(printed.String(), "")
	for _, block := range regexp.MustCompile("(?s)```text\n(.*?)```").FindAllStringSubmatch(readme, -1) {
		for line := range strings.Lines(duration.ReplaceAllString(block[1], "")) {
			if strings.TrimSpace(line) != "..." && !strings.Contains(output, line) {
				t.Errorf("the README shows %q, which is not in:\n%s", line, &printed)
			}
		}
	}
}

func TestTheManualsCommandsExist(t *testing.T) {
	for path, page := range manual(t) {
		for _, c := range commandsIn(t, page) {
			if c.Args[0] != contract.Tool {
				continue
			}
			args := c.Args[1:]
			if _, err := newParser(new(cli), args, io.Discard, io.Discard, func(int) {}).Parse(args); err != nil {
				t.Errorf("%s: %q: %v", path, c.Args, err)
			}
		}
	}
}

func TestTheManualsLinksExist(t *testing.T) {
	code := regexp.MustCompile("`[^`]*`")
	localLink := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	pages := manual(t)
	for path, page := range pages {
		for _, link := range localLink.FindAllStringSubmatch(code.ReplaceAllString(page, ""), -1) {
			target := filepath.Join(filepath.Dir(path), cmp.Or(link[1], filepath.Base(path)))
			anchor := link[2]
			_, err := os.Stat(target)
			if err != nil || anchor != "" && !slices.Contains(anchorsIn(pages[target]), anchor) {
				t.Errorf("%s: %s leads nowhere", path, link[0])
			}
		}
	}
}

// anchorsIn returns the names by which a link can reach a page's headings.
func anchorsIn(page string) (anchors []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(heading[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}
