package nodes

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/delivery"
	"skill-publish-verify/internal/disk"
	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/skill"
)

const factsFormat = 1

// verifyArtifact gathers the facts of the run into verify_facts.json.
func verifyArtifact(_ context.Context, job *flow.Job, s *state) (*flow.Suspension, error) {
	var record contract.RunRecord
	if err := disk.ReadJSON(s.private(acceptedFile), &record); err != nil {
		return nil, err
	}
	var tree skill.Tree
	if err := disk.ReadJSON(s.private(treeFile), &tree); err != nil {
		return nil, err
	}
	facts := contract.Facts{
		FormatVersion: factsFormat,
		Demand:        s.Case.Demand,
		Install:       s.Install.Install,
		LeftOut:       tree.LeftOut,
		Preflight:     s.Preflight,
		RunRecord:     contract.ReportedRun{Answer: record.Answer, Outcome: cmp.Or(record.Outcome, contract.OutcomeDone), Steps: record.Steps, Envelope: record.Envelope},
		WorkDirTree:   listJob(job.Dir()),
	}
	for _, name := range s.Artifacts {
		facts.Artifacts = append(facts.Artifacts, delivery.Describe(s.path(name)))
	}
	s.Summary = summarize(&facts.RunRecord, record.Steps)
	s.Summary.ArtifactCount, facts.EnvelopeOK = len(facts.Artifacts), s.Summary.EnvelopeOK
	return nil, disk.WriteJSON(s.path(factsFile), facts)
}

// summarize reads the last exit code from steps, and the envelope too if the run has none.
func summarize(run *contract.ReportedRun, steps []contract.Step) (summary contract.Summary) {
	for i := len(steps) - 1; i >= 0 && run.Envelope == nil; i-- {
		if found := delivery.Envelopes(steps[i].Stdout); len(found) > 0 {
			run.Envelope = found[len(found)-1]
		}
	}
	if len(steps) > 0 {
		summary.ExitCode = steps[len(steps)-1].ExitCode
	}
	summary.EnvelopeOK = delivery.EnvelopeOK(run.Envelope)
	return summary
}

// listJob lists a job's files for the report's author. It goes level by level,
// so that one crowded directory cannot push the others out of a bounded list.
func listJob(dir string) []string {
	const maxEntries, maxPerDir = 500, 50
	closed := []string{jobenv.VenvDir, "node_modules", "__pycache__", ".cache", ".git"}
	var list []string
	for queue := []string{"."}; len(queue) > 0 && len(list) < maxEntries; queue = queue[1:] {
		entries, _ := fs.ReadDir(os.DirFS(dir), queue[0])
		for i, entry := range entries {
			name := path.Join(queue[0], entry.Name())
			if i == maxPerDir {
				list = append(list, path.Join(queue[0], fmt.Sprintf("… and %d more", len(entries)-i)))
				break
			}
			switch {
			case name == flow.PrivateDir(""):
			case !entry.IsDir():
				list = append(list, name)
			default:
				if list = append(list, name+"/"); !slices.Contains(closed, entry.Name()) {
					queue = append(queue, name)
				}
			}
		}
	}
	slices.Sort(list)
	return list
}
