package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"

	"skill-publish-verify/contract"
)

// cmdJudged reads the judgment in stdout, which is a report brief or a final envelope.
func cmdJudged(ts *testscript.TestScript, _ bool, args []string) {
	var out struct {
		contract.Judgment
		Data *contract.Judgment
	}
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &out))
	if out.Data != nil {
		out.Judgment = *out.Data
	}
	got := []string{string(out.Verdict)}
	for _, f := range out.Findings {
		got = append(got, fmt.Sprintf("%s:%s:%s", f.Severity, f.Kind, f.Subject))
	}
	if !slices.EqualFunc(got, args, strings.HasPrefix) {
		ts.Fatalf("judged %q", got)
	}
}

func cmdField(ts *testscript.TestScript, negate bool, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &value))
	value = dig(ts, value, strings.Split(args[1], "."))
	text, isText := value.(string)
	if !isText {
		var b strings.Builder
		ts.Check(contract.Encode(&b, value))
		text = strings.TrimSpace(b.String())
	}
	matched := text == args[2] || regexp.MustCompile(`^(?s:`+literalLists(args[2])+`)$`).MatchString(text)
	if matched == negate {
		ts.Fatalf("%s is %s", args[1], text)
	}
}

// literalLists keeps a pattern that is a JSON list from being read as a character class.
func literalLists(pattern string) string {
	if strings.HasPrefix(pattern, "[") {
		return regexp.QuoteMeta(pattern)
	}
	return pattern
}

func dig(ts *testscript.TestScript, value any, path []string) any {
	if len(path) == 0 {
		return value
	}
	switch v := value.(type) {
	case map[string]any:
		if member, ok := v[path[0]]; ok {
			return dig(ts, member, path[1:])
		}
	case []any:
		if i, err := strconv.Atoi(path[0]); err == nil && i < len(v) {
			return dig(ts, v[i], path[1:])
		}
		if path[0] == "*" {
			all := []any{}
			for _, item := range v {
				all = append(all, dig(ts, item, path[1:]))
			}
			return all
		}
	}
	ts.Fatalf("no %q in %v", path[0], value)
	return nil
}

var validator = sync.OnceValues(func() (string, error) { return buildTestProgram("validate") })

var describe = sync.OnceValues(contract.Describe)

func cmdValid(ts *testscript.TestScript, _ bool, args []string) {
	description, err := describe()
	ts.Check(err)
	schemaFile := filepath.Join(ts.Getenv("TMPDIR"), "schema.json")
	ts.Check(os.WriteFile(schemaFile, description.Schemas[args[0]], 0o644))
	program, err := validator()
	ts.Check(err)
	// Not ts.Exec, which would replace the stdout that later lines check.
	cmd := exec.Command(program, schemaFile)
	cmd.Stdin = strings.NewReader(ts.ReadFile(args[1]))
	out, err := cmd.CombinedOutput()
	ts.Check(os.Remove(schemaFile))
	if err != nil {
		ts.Fatalf("%v: %s", err, out)
	}
}

func cmdTree(ts *testscript.TestScript, _ bool, args []string) {
	if got := filesIn(ts.MkAbs(args[0])); !slices.Equal(got, args[1:]) {
		ts.Fatalf("files: %q", got)
	}
}
