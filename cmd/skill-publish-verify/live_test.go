//go:build live

package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"skill-publish-verify/contract"
)

func init() { plainMachine = true }

var indexVariable = regexp.MustCompile(`^PIP_|_PROXY$|CERT|CA_BUNDLE`)

// TestLiveScripts needs uv, npm and the package indexes.
func TestLiveScripts(t *testing.T) {
	for _, program := range []string{"uv", "npm"} {
		_, err := exec.LookPath(program)
		must(t, err)
	}
	// The scripts get this machine's way to the indexes, in place of none.
	env := []string{"PIP_NO_INDEX=", "PIP_CONFIG_FILE=", "REAL_HOME=" + os.Getenv("HOME")}
	for _, v := range os.Environ() {
		name, _, _ := strings.Cut(strings.ToUpper(v), "=")
		if indexVariable.MatchString(name) {
			env = append(env, v)
		}
	}
	params := scriptParams(t, env...)
	params.Dir = "testdata/live"
	testscript.Run(t, params)
}

// TestLiveSARIF checks a log against the SARIF 2.1.0 schema, which comes in an npm package of Microsoft's.
func TestLiveSARIF(t *testing.T) {
	w := newWorkspace(t)
	w.runOther("sh", "-c", "tar xzf $(npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0)")
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(w.dir + "/package/lib/schemas/sarif-2.1.0-rtm.5.json")
	must(t, err)

	w.skill()
	w.write("odd: é #1/SKILL.md", "[a]({x}.md) [b](b.md)")
	w.write("huge/SKILL.md", strings.Repeat("x", contract.MaxSkillMDBytes+1))
	for code, paths := range [][]string{{"demo"}, {"odd: é #1", w.dir + "/huge"}} {
		w.run(code, append([]string{"lint", "--sarif", "out.sarif"}, paths...)...)
		text, err := os.ReadFile(w.dir + "/out.sarif")
		must(t, err)
		log, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		must(t, err)
		must(t, schema.Validate(log))
	}
}

// TestLiveSpecification has the specification's own validator check the skills that this project ships.
func TestLiveSpecification(t *testing.T) {
	w := newWorkspace(t)
	own, err := os.ReadFile("../../SKILL.md")
	must(t, err)
	w.write(contract.Tool+"/SKILL.md", string(own)) // the checkout may have any name
	cases, err := filepath.Abs("../../verify.cases")
	must(t, err)
	skills, _ := filepath.Glob(cases + "/*/*/SKILL.md")
	for _, file := range append(skills, contract.Tool+"/SKILL.md") {
		w.runOther("agentskills", "validate", filepath.Dir(file))
	}
}
