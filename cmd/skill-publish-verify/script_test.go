package main

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/excerpt"
)

func TestScripts(t *testing.T) { runScripts(t, "testdata/script") }

// runScripts runs the scripts in dir. Each starts with case.json for a skill
// in demo/, unless it brings its own, and has these commands:
//
//	spv CODE ARG...            run the program, expecting an exit code; sets $JOB from a brief
//	sh CODE LINE               the same for a shell line
//	run CODE LINE              the same for a shell line sent through exec in $JOB
//	deliver [MEMBERS]          hand in a run record, by default with an answer; sets $FACTS
//	judged VERDICT FINDING...  check stdout for all of its findings, as SEVERITY:KIND:SUBJECT prefixes
//	field FILE PATH REGEXP     match the JSON at a dotted path, where * maps over a list
//	valid SCHEMA FILE          check JSON against a schema of --schema
//	put FILE TEXT...           write a file, expanding variables and \n
//	resave FORM FILE           rewrite a file as bom, utf16 or crlf
//	wheel NAME MODULE [REQ...] build a wheel in wheels/
//	faults ROLE-TOPIC KIND...  spoil the next calls of the scripted agent "scholar"
//	published NAME             set a variable to the last line of stdout, which is a path
//	report                     write a valid report in $JOB
//	tree DIR FILE...           check that these are all the files below DIR
func runScripts(t *testing.T, dir string, extraEnv ...string) {
	t.Helper()
	repository, err := filepath.Abs("../..")
	must(t, err)
	testscript.Run(t, testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = slices.Concat(env.Vars, offline(env.WorkDir), extraEnv, []string{"REPO=" + repository, "HOME=" + env.WorkDir + "/home"})
			errs := []error{os.MkdirAll(env.WorkDir+"/demo", 0o755), os.MkdirAll(env.WorkDir+"/home", 0o755)}
			for name, content := range map[string]string{
				"case.json":     `{"skill_path": "demo", "demand": "Show it."}`,
				"demo/SKILL.md": "---\nname: demo\ndescription: Shows a thing. Use in tests.\n---\nAnswer politely.\n",
			} {
				if _, err := os.Lstat(filepath.Join(env.WorkDir, name)); err != nil {
					errs = append(errs, os.WriteFile(filepath.Join(env.WorkDir, name), []byte(content), 0o644))
				}
			}
			return errors.Join(errs...)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"spv": func(ts *testscript.TestScript, _ bool, a []string) { expectExit(ts, a[0], contract.Tool, a[1:]...) },
			"sh":  func(ts *testscript.TestScript, _ bool, a []string) { expectExit(ts, a[0], "sh", "-c", a[1]) },
			"run": func(ts *testscript.TestScript, _ bool, a []string) {
				expectExit(ts, a[0], contract.Tool, "exec", ts.Getenv("JOB"), "--", "sh", "-c", a[1])
			},
			"deliver": cmdDeliver,
			"judged":  cmdJudged,
			"field":   cmdField,
			"valid":   cmdValid,
			"put":     cmdPut,
			"resave":  cmdResave,
			"wheel": func(ts *testscript.TestScript, _ bool, a []string) {
				ts.Check(writeWheel(ts.Getenv("WORK")+"/wheels", a[0], a[1], a[2:]...))
			},
			"faults": func(ts *testscript.TestScript, _ bool, a []string) {
				for i, kind := range a[1:] {
					cmdPut(ts, false, []string{fmt.Sprintf("%s/faults/%s/%02d.%s", ts.Getenv("WORK"), a[0], i, kind)})
				}
			},
			"published": func(ts *testscript.TestScript, _ bool, a []string) {
				ts.Setenv(a[0], excerpt.LastLines(ts.ReadFile("stdout"), 1))
			},
			"report": func(ts *testscript.TestScript, _ bool, _ []string) {
				ts.Check(os.WriteFile(ts.Getenv("JOB")+"/skill_verify_report.md", []byte(validReport()), 0o644))
			},
			"tree": func(ts *testscript.TestScript, _ bool, a []string) {
				if got := filesIn(ts.MkAbs(a[0])); !slices.Equal(got, a[1:]) {
					ts.Fatalf("files: %q", got)
				}
			},
		},
	})
}

func expectExit(ts *testscript.TestScript, want, program string, args ...string) {
	err, got := ts.Exec(program, args...), 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != want {
		ts.Fatalf("exit %d, want %s", got, want)
	}
	var brief contract.Brief
	var end contract.Envelope[contract.Result]
	if out := []byte(ts.ReadFile("stdout")); json.Unmarshal(out, &brief) == nil && brief.WorkDir != "" {
		ts.Setenv("JOB", brief.WorkDir)
		ts.Setenv("RESUME", brief.ResumeCmd)
	} else if json.Unmarshal(out, &end) == nil && end.Data != nil && end.Data.WorkDir != "" {
		ts.Setenv("JOB", end.Data.WorkDir)
	}
}

func cmdDeliver(ts *testscript.TestScript, _ bool, args []string) {
	members := `"answer": "Done."`
	if len(args) > 0 {
		members = args[0]
	}
	if !strings.Contains(members, `"artifacts"`) {
		members += `, "artifacts": []`
	}
	cmdPut(ts, false, []string{ts.Getenv("JOB") + "/run_record.json", "{" + members + "}"})
	expectExit(ts, "2", contract.Tool, "--resume", ts.Getenv("JOB"))
	ts.Setenv("FACTS", ts.Getenv("JOB")+"/verify_facts.json")
}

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
	if matched := text == args[2] || regexp.MustCompile(`^(?s:`+literalLists(args[2])+`)$`).MatchString(text); matched == negate {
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

func cmdValid(ts *testscript.TestScript, _ bool, args []string) {
	description, err := contract.Describe()
	ts.Check(err)
	source, err := jsonschema.UnmarshalJSON(strings.NewReader(string(description.Schemas[args[0]])))
	ts.Check(err)
	compiler := jsonschema.NewCompiler()
	ts.Check(compiler.AddResource("schema.json", source))
	schema, err := compiler.Compile("schema.json")
	ts.Check(err)
	instance, err := jsonschema.UnmarshalJSON(strings.NewReader(ts.ReadFile(args[1])))
	ts.Check(err)
	ts.Check(schema.Validate(instance))
}

func cmdPut(ts *testscript.TestScript, _ bool, args []string) {
	path := ts.MkAbs(args[0])
	text := strings.ReplaceAll(os.Expand(strings.Join(args[1:], " "), ts.Getenv), `\n`, "\n")
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
	ts.Check(os.WriteFile(path, []byte(text), 0o644))
}

func cmdResave(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[1])
	var data []byte
	switch args[0] {
	case "bom":
		data = fmt.Append(nil, "\ufeff", text)
	case "crlf":
		data = []byte(strings.ReplaceAll(text, "\n", "\r\n"))
	case "utf16":
		data, _ = binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+text)))
	default:
		ts.Fatalf("unknown form %q", args[0])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), data, 0o644))
}
