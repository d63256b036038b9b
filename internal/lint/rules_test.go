// Each rule is tested by an archive in testdata, named like the rule's file. An
// archive holds tiny skills, each in a folder that says what it shows:
//
//	-- link-to-absent-file/SKILL.md --
//	See [the guide](guide.md). <- want error missing_file guide.md
//
// A mark, "<- want SEVERITY KIND SUBJECT", ends the line on which a finding is
// reported, and is taken off before the file is written. A line may have several.
// A finding with no mark fails the test, whichever rule it comes from.
//
// Each skill is written to a folder called demo. A SKILL.md that does not begin
// with "---" is given a valid frontmatter and a title. A skill with a .gitignore
// is made a git repository.
//
// Options follow a file's name, as in "-- NAME/run.sh [executable crlf] --":
//
//	executable   the file has its executable bit
//	symlink      the file is a link, and its one line is the target
//	crlf         its lines end in CRLF
//	bom          it begins with a byte order mark
//	noeol        its last line has no line end
//	verbatim     this SKILL.md is given no frontmatter
//	tracked      git tracks the file, whatever .gitignore says
//	folder=NAME  the skill's folder is called NAME instead of demo
//
// In text and options, "{65*a}" stands for 65 letters a. "{private key header}"
// stands for the first line of a PEM key, so that secret scanners find none here.
//
// To run one skill: go test ./internal/lint -run TestRules/missing_file/link-to-absent-file

package lint_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lint"
	"skill-publish-verify/internal/policy"
)

func TestRules(t *testing.T) { testArchives(t, "testdata", lint.Options{}) }

// In the archives of conditions, only breaks_elsewhere is marked.
func TestConditions(t *testing.T) {
	testArchives(t, conditionArchives, lint.Options{Policies: policy.NewFinder(policy.Flags{Conditions: []string{"all"}}), Ignore: plainKinds()})
}

const conditionArchives = "testdata/conditions"

func plainKinds() (names []string) {
	for _, kind := range finding.Kinds() {
		if kind != finding.BreaksElsewhere {
			names = append(names, string(kind.Name))
		}
	}
	return names
}

func testArchives(t *testing.T, dir string, options lint.Options) {
	// The developer's own ignore patterns must not hide a skill's files.
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())

	root := t.TempDir()
	archives := readArchives(t, dir)
	for _, a := range archives {
		for _, s := range a.skills {
			s.write(t, filepath.Join(root, a.rule, s.name, s.folder))
		}
	}

	// One run for all, since starting Python takes longer than any rule.
	result, err := lint.Run(t.Context(), []string{root}, options)
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Skipped) > 0 {
		t.Fatalf("lint skipped something: %q", result.Skipped)
	}

	for _, a := range archives {
		t.Run(a.rule, func(t *testing.T) {
			for _, s := range a.skills {
				t.Run(s.name, func(t *testing.T) {
					s.check(t, filepath.Join(root, a.rule, s.name, s.folder), result)
				})
			}
		})
	}
}

func TestEachArchiveHasAReportedAndACleanSkill(t *testing.T) {
	for _, a := range append(readArchives(t, "testdata"), readArchives(t, conditionArchives)...) {
		if !slices.ContainsFunc(a.skills, func(s *testSkill) bool { return len(s.want) > 0 }) {
			t.Errorf("%s.txtar has no skill with a finding", a.rule)
		}
		if !slices.ContainsFunc(a.skills, func(s *testSkill) bool { return len(s.want) == 0 }) {
			t.Errorf("%s.txtar has no clean skill", a.rule)
		}
	}
}

func TestWarningsOfAKindAreBoundedButErrorsAreNot(t *testing.T) {
	const bound = 500
	var body strings.Builder
	for i := range bound + 10 {
		fmt.Fprintf(&body, "Details are in references/%d.md.", i)
		if i < bound {
			fmt.Fprintf(&body, " <- want warning missing_file references/%d.md", i)
		}
		body.WriteString("\n\n")
	}
	body.WriteString("See [the guide](guide.md). <- want error missing_file guide.md\n")

	var s testSkill
	if err := s.add(testFile{name: "SKILL.md", text: body.String()}); err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(t.TempDir(), "demo")
	s.write(t, dir)
	result, err := lint.Run(t.Context(), []string{dir}, lint.Options{})
	if err != nil {
		t.Fatal(err)
	}
	s.check(t, dir, result)
}

type archive struct {
	rule   string
	skills []*testSkill
}

type testSkill struct {
	name   string
	folder string
	files  []testFile
	want   []mark
}

type testFile struct {
	name    string
	text    string
	options []string
}

// mark is the part of a finding that an archive states.
type mark struct {
	file     string
	line     int
	severity contract.Severity
	kind     contract.Kind
	subject  string
}

func (m mark) String() string {
	return fmt.Sprintf("%s:%d: %s %s %s", m.file, m.line, m.severity, m.kind, m.subject)
}

const (
	markPrefix       = "<- want "
	usualFrontmatter = "---\nname: demo\ndescription: Shows a thing. Use in tests.\n---\n# Demo\n\n"
	privateKeyHeader = "-----BEGIN " + "PRIVATE KEY-----"
)

var (
	fileHeader   = regexp.MustCompile(`^([^/]+)/(.+?)(?: \[(.+)\])?$`)
	repetition   = regexp.MustCompile(`\{(\d+)\*([^}]+)\}`)
	knownOptions = []string{"executable", "symlink", "crlf", "bom", "noeol", "verbatim", "tracked"}
)

func readArchives(t *testing.T, dir string) []archive {
	t.Helper()
	paths, err := filepath.Glob(dir + "/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no archives in testdata: %v", err)
	}
	var archives []archive
	for _, file := range paths {
		skills, err := readSkills(file)
		if err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		rule := strings.TrimSuffix(filepath.Base(file), ".txtar")
		archives = append(archives, archive{rule: rule, skills: skills})
	}
	return archives
}

func readSkills(file string) ([]*testSkill, error) {
	parsed, err := txtar.ParseFile(file)
	if err != nil {
		return nil, err
	}
	var skills []*testSkill
	for _, entry := range parsed.Files {
		header := fileHeader.FindStringSubmatch(expand(entry.Name))
		if header == nil {
			return nil, fmt.Errorf("%s: want SKILL/FILE [OPTIONS]", entry.Name)
		}
		i := slices.IndexFunc(skills, func(s *testSkill) bool { return s.name == header[1] })
		if i < 0 {
			i = len(skills)
			skills = append(skills, &testSkill{name: header[1], folder: "demo"})
		}
		f := testFile{name: header[2], text: expand(string(entry.Data)), options: strings.Fields(header[3])}
		if err := skills[i].add(f); err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Name, err)
		}
	}
	return skills, nil
}

func expand(text string) string {
	text = strings.ReplaceAll(text, "{private key header}", privateKeyHeader)
	return repetition.ReplaceAllStringFunc(text, func(match string) string {
		parts := repetition.FindStringSubmatch(match)
		count, _ := strconv.Atoi(parts[1]) // the pattern admits only digits
		return strings.Repeat(parts[2], count)
	})
}

// add takes in a file as the archive has it, with its options and marks.
func (s *testSkill) add(f testFile) error {
	if slices.ContainsFunc(s.files, func(other testFile) bool { return other.name == f.name }) {
		return fmt.Errorf("%s has this file already", s.name)
	}
	for _, option := range f.options {
		if folder, ok := strings.CutPrefix(option, "folder="); ok {
			s.folder = folder
		} else if !slices.Contains(knownOptions, option) {
			return fmt.Errorf("unknown option %q", option)
		}
	}
	if f.needsFrontmatter() {
		f.text = usualFrontmatter + f.text
	}
	marks, err := f.cutMarks()
	if err != nil {
		return err
	}
	s.files = append(s.files, f)
	s.want = append(s.want, marks...)
	return nil
}

func (f *testFile) has(option string) bool { return slices.Contains(f.options, option) }

func (f *testFile) needsFrontmatter() bool {
	if f.has("verbatim") || f.has("symlink") {
		return false
	}
	return strings.EqualFold(f.name, "SKILL.md") && !strings.HasPrefix(f.text, "---")
}

// cutMarks takes the marks out of the text and returns them.
func (f *testFile) cutMarks() ([]mark, error) {
	var marks []mark
	lines := strings.Split(f.text, "\n")
	for i, line := range lines {
		parts := strings.Split(line, markPrefix)
		for _, part := range parts[1:] {
			words := strings.SplitN(strings.TrimSpace(part), " ", 3)
			if len(words) < 3 {
				return nil, fmt.Errorf("%q: want %sSEVERITY KIND SUBJECT", line, markPrefix)
			}
			marks = append(marks, mark{
				file:     f.name,
				line:     i + 1,
				severity: contract.Severity(words[0]),
				kind:     contract.Kind(words[1]),
				subject:  words[2],
			})
			lines[i] = strings.TrimRight(parts[0], " ")
		}
	}
	f.text = strings.Join(lines, "\n")
	return marks, nil
}

func (s *testSkill) write(t *testing.T, dir string) {
	t.Helper()
	for _, f := range s.files {
		if err := f.write(filepath.Join(dir, f.name)); err != nil {
			t.Fatal(err)
		}
		if f.name == ".gitignore" {
			runGit(t, dir, "init", "--quiet", "--template=")
		}
	}
	for _, f := range s.files {
		if f.has("tracked") {
			runGit(t, dir, "add", "--force", f.name)
		}
	}
}

func (f *testFile) write(target string) error {
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	if f.has("symlink") {
		return os.Symlink(strings.TrimSpace(f.text), target)
	}
	text := f.text
	if f.has("noeol") {
		text = strings.TrimSuffix(text, "\n")
	}
	if f.has("crlf") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if f.has("bom") {
		text = "\ufeff" + text
	}
	mode := os.FileMode(0o644)
	if f.has("executable") {
		mode = 0o755
	}
	return os.WriteFile(target, []byte(text), mode)
}

func runGit(t *testing.T, dir string, args ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "git", args...)
	cmd.Dir = dir
	// Under a git hook, an inherited GIT_DIR would name the developer's repository.
	cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %s: %v\n%s", args[0], err, output)
	}
}

// check compares the marks with the findings for the skill in dir, and for any nested in it.
func (s *testSkill) check(t *testing.T, dir string, result contract.Lint) {
	t.Helper()
	if !slices.ContainsFunc(result.Skills, func(linted contract.LintedSkill) bool { return linted.Path == dir }) {
		t.Fatal("lint did not find the skill")
	}
	var got []mark
	for _, linted := range result.Skills {
		nested, ok := strings.CutPrefix(linted.Path+"/", dir+"/")
		if !ok {
			continue
		}
		if linted.Error != nil {
			t.Errorf("lint could not read the skill: %v", linted.Error)
		}
		for _, f := range linted.Findings {
			if f.File == "" || f.Line < 1 || f.Message == "" || f.Fix == "" {
				t.Errorf("a finding lacks its file, line, message or fix: %+v", f)
			}
			got = append(got, mark{path.Join(nested, f.File), f.Line, f.Severity, f.Kind, f.Subject})
		}
	}
	want := slices.Clone(s.want)
	slices.SortStableFunc(want, inReportOrder)
	if diff := gocmp.Diff(describe(want), describe(got)); diff != "" {
		t.Errorf("findings (-want +got; lines count any frontmatter that was supplied):\n%s", diff)
	}
}

// inReportOrder puts errors before warnings, and each in the order of their files and lines.
func inReportOrder(a, b mark) int {
	severities := []contract.Severity{contract.SeverityError, contract.SeverityWarning}
	return cmp.Or(
		cmp.Compare(slices.Index(severities, a.severity), slices.Index(severities, b.severity)),
		cmp.Compare(a.file, b.file),
		cmp.Compare(a.line, b.line),
	)
}

func describe(marks []mark) []string {
	lines := make([]string, len(marks))
	for i, m := range marks {
		lines[i] = m.String()
	}
	return lines
}
