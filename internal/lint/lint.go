// Package lint finds what will break for a new user by reading a skill. It has no rule about style.
// It runs none of the skill's code, unless Options.Install lets installers do so.
//
// The facts about a skill are gathered first, and each rule then looks at them. A rule is in a file of
// its name, its tests are in testdata/NAME.txtar, and it reports an error only where it is certain.
package lint

import (
	"cmp"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/skill/analysis"
)

// rule is one check. It changes no fact, and starts no program.
type rule struct {
	name  string
	check func(f *facts, r *reporter)
}

// rules are in the order that findings on one line are listed.
var rules = []rule{
	skillMDCase,
	byteOrderMark,
	frontmatterInvalid,
	description,
	skillName,
	badSymlink,
	shippedSecret,
	missingFile,
	misplacedScript,
	ignoredFile,
	outsideReference,
	missingSkill,
	assumedInstallPath,
	hardcodedPath,
	notExecutable,
	crlfScript,
	syntaxError,
	scriptUnread,
	unknownFlag,
	badArguments,
	doubledInstaller,
	shellQuoting,
	brokenImport,
	undeclaredPackage,
	versionUnstated,
	undocumentedEnv,
	undeclaredProgram,
	commandUnavailable,
	missingTask,
	selfInstall,
	refusedManifest,
	installUndocumented,
}

// Check runs every rule. The findings are in the order of their files and lines.
func Check(s *analysis.Analysis) []contract.Finding { return check(s, nil) }

// check also puts the findings' edits in offered, unless that is nil.
func check(s *analysis.Analysis, offered fixes) []contract.Finding {
	f := gather(s)
	var findings []contract.Finding
	for _, rule := range rules {
		r := reporter{reaches: f.Reaches, fixes: offered}
		rule.check(f, &r)
		findings = append(findings, r.findings...)
	}
	slices.SortStableFunc(findings, inFileOrder)
	return findings
}

func inFileOrder(a, b contract.Finding) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
}
