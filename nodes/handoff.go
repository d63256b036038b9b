package nodes

import (
	"embed"
	"errors"
	"strings"
	"text/template"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/disk"
)

//go:embed instructions
var instructionFiles embed.FS

// handOff completes a brief with its instructions, stores it, and suspends the
// job. common is the part of brief that all briefs share.
func handOff(job *flow.Job, common *contract.Brief, brief any) (*flow.Suspension, error) {
	common.WorkDir, common.ResumeCmd = job.Dir(), job.ResumeCmd()
	instructions, err := template.ParseFS(instructionFiles, "instructions/"+common.Node+".md")
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	err = instructions.Execute(&text, brief)
	common.Instructions = text.String()
	return &flow.Suspension{Brief: brief}, errors.Join(err, disk.WriteJSON(common.BriefPath, brief))
}
