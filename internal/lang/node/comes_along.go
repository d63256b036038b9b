package node

import (
	"encoding/json"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
)

// brings has, for some well-known packages, those that npm installs beside them and that scripts often import.
var brings = map[string][]string{
	"@modelcontextprotocol/sdk": {"zod"},
	"@playwright/test":          {"playwright", "playwright-core"},
	"exceljs":                   {"jszip"},
	"mammoth":                   {"jszip"},
	"playwright":                {"playwright-core"},
	"pptxgenjs":                 {"jszip"},
	"puppeteer":                 {"puppeteer-core", "@puppeteer/browsers"},
	"react-dom":                 {"react"},
	"react-icons":               {"react"},
	"tsx":                       {"esbuild"},
}

// comesAlong reports whether installing a file's promised packages is known to install another where it finds that.
func (s *supplier) comesAlong(file, name string) bool {
	bringsIt := func(r lang.Requirement) bool { return slices.Contains(brings[r.Name], name) }
	hasIt := func(lockFile string) bool { return s.locked(lockFile)[name] }
	return slices.ContainsFunc(s.promisedTo(file).Packages, bringsIt) ||
		slices.ContainsFunc(lang.PublishedAbove(s.Skill, file, "package-lock.json"), hasIt)
}

// lockedIn returns the packages at the top of a lock file's node_modules that another package needs.
// One that only the project needed has since left package.json, or it would not be asked about.
func lockedIn(s *skill.Skill, lockFile string) map[string]bool {
	var lock struct {
		Packages map[string]struct{ Dependencies, PeerDependencies map[string]string }
	}
	text, _ := s.Read(lockFile)
	_ = json.Unmarshal([]byte(text), &lock) // one that cannot be read brings nothing
	locked := map[string]bool{}
	for dir, p := range lock.Packages {
		if !strings.HasPrefix(dir, modulesDir+"/") {
			continue
		}
		for _, needs := range []map[string]string{p.Dependencies, p.PeerDependencies} {
			for name := range needs {
				_, locked[name] = lock.Packages[modulesDir+"/"+name]
			}
		}
	}
	return locked
}
