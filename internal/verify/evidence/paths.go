package evidence

import (
	"fmt"
	"path"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/proc"
)

var (
	notFoundLine = lazy.Regexp(`(?mi)^.*(?:no such file|can't open|cannot open|cannot find module|not found|does not exist).*$`)
	refusedLine  = lazy.Regexp(`(?mi)^.*(?:read-only file system|permission denied).*$`)
	pathInLine   = lazy.Regexp(`['"‘]([^'"‘’]+)['"’](?:$|[:\s,)])|([^\s'"‘’:,()]+)`)
)

// pathsIn returns the quoted strings and the words of a line, any of which may be a path.
func pathsIn(line string) (paths []string) {
	for _, m := range pathInLine().FindAllStringSubmatch(strings.ReplaceAll(line, "can't", "cannot"), -1) {
		paths = append(paths, m[1]+m[2])
	}
	return paths
}

// assumedDirectory explains a step that did not find a file which the skill ships.
func (r *Run) assumedDirectory(f failure) (contract.Finding, bool) {
	for _, line := range notFoundLine().FindAllString(f.Output(), 20) {
		for _, given := range pathsIn(line) {
			name := path.Clean(strings.TrimPrefix(given, r.Env.Dir+"/"))
			// The script that complains is named in the line too, and it was found.
			if !r.Baseline.Tree.Has(name) || !strings.ContainsAny(given, "/.") || disk.Exists(path.Join(r.Env.Dir, name)) || strings.HasPrefix(line, given+": ") {
				continue
			}
			place, _ := r.Baseline.culprit(frames(f.Output()))
			finding := contract.Finding{
				Kind: contract.KindCwdAssumed, Severity: contract.SeverityWarning, Subject: name, File: place.File, Line: place.Line,
				Message: name + " was not found: that path works only from inside the skill's folder, and users work elsewhere",
				Fix:     "Say in SKILL.md that its paths are relative to the folder that holds it.",
			}
			if place.File != "" {
				finding.Fix = "Build the path from the script's own location (in Python, `Path(__file__).parent`)."
			}
			return finding, true
		}
	}
	return contract.Finding{}, false
}

// blockedWrite explains a step that was refused a write outside the job.
func (r *Run) blockedWrite(f failure) (contract.Finding, bool) {
	for _, line := range refusedLine().FindAllString(f.Output(), 20) {
		readOnly := strings.Contains(strings.ToLower(line), "read-only")
		if !readOnly && (r.Env.Sandbox.Kind == proc.SandboxOff || f.ExitCode == proc.ExitCannotRun) {
			continue
		}
		target := ""
		for _, given := range pathsIn(line) {
			if (path.IsAbs(given) || strings.HasPrefix(given, "../")) && !disk.Within(r.Env.Dir, given) && !strings.HasPrefix(line, given+": ") {
				target = given
			}
		}
		if target == "" {
			continue
		}
		place, _ := r.Baseline.culprit(frames(f.Output()))
		return contract.Finding{
			Kind: contract.KindWriteBlocked, Severity: contract.SeverityWarning, Subject: target, File: place.File, Line: place.Line,
			Message: fmt.Sprintf("`%s` was refused a write to %s, outside the job", Short(f.Step, r.Env.Dir), target),
			Fix:     "Write to a folder that the user chooses. If the skill has to write there, verify it with --sandbox off.",
		}, true
	}
	return contract.Finding{}, false
}
