// Package lint finds what will break for a new user by reading a skill. It runs
// none of the skill's code, and has no rule about style.
//
// A rule reports an error only where it is certain. Each is in a file named for its kind.
package lint

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang/python/pysrc"
	"skill-publish-verify/internal/skill"
)

// Input is a skill to check.
type Input struct {
	*skill.Skill
	// Folder is the name of the author's folder; a job's copy has another.
	Folder string
	// Python is the interpreter that parsed Sources. Without one, the rules on Python are skipped.
	Python  *jobenv.Python
	Sources map[string]*pysrc.File
	// Env, if set, is an environment in which the skill's dependencies were installed.
	Env *jobenv.Env
}

// PythonPaths returns the paths of the files that a skill's Sources should cover.
func PythonPaths(s *skill.Skill) []string {
	paths := s.PythonFiles()
	for i, name := range paths {
		paths[i] = filepath.Join(s.Dir, name)
	}
	return paths
}

var rules = []func(*checker){
	skillMDCase, byteOrderMark, frontmatterInvalid, description, nameRules, badSymlink, shippedSecret,
	missingFile, ignoredFile, outsideReference, assumedInstallPath, hardcodedPath, notExecutable, crlfScript,
	syntaxError, unknownFlag, undeclaredImport, undeclaredNodePackage, pythonVersionUnstated, undocumentedEnv,
}

// Check runs every rule. The findings are in the order of their files and lines.
func Check(in Input) []contract.Finding {
	c := &checker{Input: in, lines: map[string][]string{}, counts: map[contract.Kind]int{}}
	c.own = slices.DeleteFunc(slices.Clone(in.Files), func(name string) bool { return inNestedSkill(in.Tree, name) })
	c.references = c.findReferences()
	c.documented = c.findDocumented()
	c.scripts = c.findScripts()
	c.loads = c.unshippedLoads()
	for _, rule := range rules {
		rule(c)
	}
	slices.SortStableFunc(c.findings, func(a, b contract.Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return c.findings
}

// checker holds what the rules share.
type checker struct {
	Input
	// own are the published files, less those of skills nested in this one.
	own []string
	// references are the paths that the documents name.
	references []reference
	// documented are the scripts that a user is told to run, with what they import or call.
	documented map[string]bool
	// scripts are all that using the skill may run: the documented ones, and any
	// other that is not there to be read or copied.
	scripts  []string
	loads    []loaded
	findings []contract.Finding

	// These are worked out when first needed.
	documents *string
	made      map[string]bool
	lines     map[string][]string
	counts    map[contract.Kind]int
}

// maxOfAKind bounds a rule's warnings about one skill, and its search for a better fix.
const maxOfAKind = 500

// place is a line of a published file.
type place struct {
	file string
	line int
}

func (c *checker) report(kind contract.Kind, certain bool, at place, subject, message, fix string) {
	if c.counts[kind]++; c.counts[kind] > maxOfAKind && !certain {
		return
	}
	severity := contract.SeverityWarning
	if certain {
		severity = contract.SeverityError
	}
	c.findings = append(c.findings, contract.Finding{Kind: kind, Severity: severity, Subject: subject, Message: message, Fix: fix, File: at.file, Line: max(at.line, 1)})
}

func inNestedSkill(tree *skill.Tree, name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if tree.Has(dir + "/" + skill.FileName) {
			return true
		}
	}
	return false
}

// source returns what Python made of a published file, or nil.
func (c *checker) source(name string) *pysrc.File { return c.Sources[filepath.Join(c.Dir, name)] }

func (c *checker) findScripts() []string {
	return slices.DeleteFunc(slices.Clone(c.Files), func(name string) bool {
		_, own := slices.BinarySearch(c.own, name)
		isScript := skill.IsCode(name) || path.Ext(name) == "" && c.Shebang(name) != ""
		return !c.documented[name] && (!own || !isScript || isMaterial(name))
	})
}

// isMaterial reports whether a file is a sample, or stands among what a skill keeps for reading.
func isMaterial(name string) bool {
	top, _, _ := strings.Cut(name, "/")
	return skill.IsSample(name) || slices.Contains([]string{"assets", "references", "reference", "docs", "vendor"}, top)
}

// allDocuments returns the text of every document and of the examples of settings, as one.
func (c *checker) allDocuments() string {
	if c.documents == nil {
		var all strings.Builder
		for _, name := range c.Files {
			if skill.IsDocument(name) || strings.Contains(path.Base(name), "env.") {
				text, _ := c.Read(name)
				all.WriteString(text + "\n")
			}
		}
		c.documents = new(all.String())
	}
	return *c.documents
}
