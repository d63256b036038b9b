package nodes

import (
	"cmp"
	"path/filepath"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/report"
	"skill-publish-verify/internal/verify/details"
)

// writePage writes the page of --html.
func writePage(s *state, result *contract.Result) error {
	d, err := details.Load(result)
	if err != nil {
		return err
	}
	summary := details.Summary(filepath.Base(cmp.Or(s.Case.Path, s.Case.SkillDir)), d, result)
	return report.Files{HTML: s.Options.HTML}.Write(report.Cases{
		Suite:   contract.Suite{Cases: []contract.CaseResult{summary}, Agent: result.Agent},
		Details: func(int) (*report.Details, error) { return d, nil },
	})
}
