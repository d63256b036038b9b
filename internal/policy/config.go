// Package policy applies what a repository has decided about findings: its configuration, the markers in its
// documents, and its baseline of known faults.
package policy

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/conditions"
	"skill-publish-verify/internal/finding"
)

// The files of a repository.
const (
	ConfigFile   = ".skill-verify.toml"
	BaselineFile = ".skill-verify-baseline.json"
)

const maxConfigBytes = 1 << 20

// off is the severity of a kind that is not reported.
const off = "off"

// config is a ConfigFile. Its globs start from its folder.
type config struct {
	Exclude    []string          `toml:"exclude"`
	FailOn     string            `toml:"fail_on"`
	Conditions []string          `toml:"conditions"`
	Severity   map[string]string `toml:"severity"`
	Ignore     []Ignore          `toml:"ignore"`
}

// Ignore drops the findings of a kind, perhaps only those with a subject or below a path.
type Ignore struct {
	Kind    string `toml:"kind" json:"kind"`
	Subject string `toml:"subject" json:"subject,omitempty"`
	Path    string `toml:"path" json:"path,omitempty"`
	Reason  string `toml:"reason" json:"-"`
	Line    int    `toml:"-" json:"line"`
}

// forms says what each key takes.
var forms = map[string]string{
	"exclude":    `a list of globs, such as ["vendor/**"]`,
	"fail_on":    `"error" or "warning"`,
	"conditions": `a list, such as ["all"] or ["spaces", "macos"]`,
	"severity":   `a table that gives each kind "error", "warning" or "off"`,
	"ignore":     `[[ignore]] tables, each with a kind and perhaps a subject, a path and a reason, all in quotes`,
}

func readConfig(path string) (*config, error) {
	text, err := contract.ReadText(path, maxConfigBytes)
	if err != nil {
		return nil, contract.Errorf(contract.CodeInput, "cannot read the configuration: %w", err)
	}
	c := new(config)
	keys := keysIn(text)
	line, problem := c.decode(text, keys)
	if problem == "" {
		var key string
		key, problem = c.check()
		line = keys.lineOf(key)
	}
	if problem != "" {
		return nil, contract.Errorf(contract.CodeInput, "%s:%d: %s", path, line, problem)
	}
	for i := range c.Ignore {
		c.Ignore[i].Line = keys.lineOf(fmt.Sprint("ignore.", i))
	}
	return c, nil
}

// decode returns what is wrong with the syntax, a key or a type, and on which line.
func (c *config) decode(text string, keys keyLines) (line int, problem string) {
	var anything struct{}
	if err, ok := errors.AsType[*toml.DecodeError](toml.Unmarshal([]byte(text), &anything)); ok {
		line, _ = err.Position()
		written := strings.TrimSpace(strings.Split(text+"\n", "\n")[line-1])
		return line, fmt.Sprintf("`%s` is not TOML (%s); correct that line, and put text in straight quotes",
			written, strings.TrimPrefix(err.Error(), "toml: "))
	}
	err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(c)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ = unknown.Errors[0].Position()
		return line, unknownKey(unknown.Errors[0].Key())
	}
	if mistyped, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = mistyped.Position()
		key, _, _ := strings.Cut(keys.at(line), ".")
		return line, fmt.Sprintf("%s takes %s", key, forms[strings.ToLower(key)])
	}
	if err != nil {
		return 1, strings.TrimPrefix(err.Error(), "toml: ") + "; correct that"
	}
	return 0, ""
}

func unknownKey(key []string) string {
	name := key[len(key)-1]
	switch {
	case len(key) > 1 && forms[name] != "":
		return name + " stands below [[" + key[0] + "]], and so belongs to it; move it to the top of the file"
	case len(key) > 1:
		return fmt.Sprintf("%s has no key %s; it takes %s", key[0], name, forms[key[0]])
	}
	return fmt.Sprintf("there is no key %s; the keys are %s", name, strings.Join(slices.Sorted(maps.Keys(forms)), ", "))
}

// check returns the first key with a wrong value, and what is wrong with it.
func (c *config) check() (key, problem string) {
	if c.FailOn != "" && c.FailOn != "error" && c.FailOn != "warning" {
		return "fail_on", fmt.Sprintf("fail_on is %q; write %s", c.FailOn, forms["fail_on"])
	}
	if _, err := conditions.Select(c.Conditions); err != nil {
		return "conditions", "conditions: " + contract.AsError(err).Message
	}
	for _, glob := range c.Exclude {
		if problem := checkGlob(glob); problem != "" {
			return "exclude", "exclude: " + problem
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(c.Severity)) {
		key := "severity." + kind
		switch severity := c.Severity[kind]; {
		case forms[kind] != "":
			return key, kind + " stands below [severity], and so belongs to it; move it to the top of the file"
		case checkKind(kind) != "":
			return key, "severity: " + checkKind(kind)
		case severity != "error" && severity != "warning" && severity != off:
			return key, fmt.Sprintf(`%s is %q; write "error", "warning" or "off"`, key, severity)
		}
	}
	for i, ignore := range c.Ignore {
		key := fmt.Sprint("ignore.", i)
		switch {
		case ignore.Kind == "":
			return key, `this ignore has no kind; add one, such as kind = "missing_file"`
		case checkKind(ignore.Kind) != "":
			return key + ".kind", "ignore.kind: " + checkKind(ignore.Kind)
		case ignore.Path != "" && checkGlob(ignore.Path) != "":
			return key + ".path", "ignore.path: " + checkGlob(ignore.Path)
		}
	}
	return "", ""
}

func checkKind(name string) string {
	if _, known := finding.Lookup(contract.Kind(name)); known {
		return ""
	}
	return fmt.Sprintf("there is no kind of finding called %q; `%s explain` lists them", name, contract.Tool)
}

func checkGlob(glob string) string {
	switch {
	case glob == "" || !doublestar.ValidatePattern(glob):
		return fmt.Sprintf(`%q is no glob; write one such as "skills/old" or "**/vendor/**"`, glob)
	case strings.Contains(glob, `\`) || strings.HasPrefix(glob, "../"):
		return fmt.Sprintf("%q can match nothing; write a path below this file's folder, with / between its parts", glob)
	}
	return ""
}
