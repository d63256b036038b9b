package nodes

import (
	"path/filepath"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/dossier"
	"skill-publish-verify/internal/report"
)

// writePage writes the page of --html.
func writePage(s *state, result *contract.Result) error {
	d, err := dossier.Load(result)
	if err != nil {
		return err
	}
	return report.Files{HTML: s.Options.HTML}.Write(report.Cases{
		Suite:   contract.Suite{Cases: []contract.CaseResult{dossier.Summary(filepath.Base(s.Case.Path), d, result)}, Agent: result.Agent},
		Dossier: func(int) (*report.Dossier, error) { return d, nil },
	})
}
