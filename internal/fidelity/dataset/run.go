package dataset

import (
	"context"
	"fmt"

	"skill-publish-verify/contract"
	"skill-publish-verify/flow"
	"skill-publish-verify/internal/fidelity/corpus"
	"skill-publish-verify/internal/fidelity/keptjob"
)

// Run runs a build or a recalibration as far as it goes.
// If a section is unsettled, it returns both a description of the unpublished dataset and an error.
func Run(ctx context.Context, job *flow.Job) (*contract.Dataset, *flow.Suspension, error) {
	if job.Flow() == RecalibrateFlow {
		return runRecalibration(ctx, job)
	}
	return runBuild(ctx, job)
}

// conclude publishes the dataset of a job, unless something is unsettled, and describes it.
func conclude(job *flow.Job, s *keptjob.State, set *Dataset, unsettled []contract.Unsettled) (contract.Dataset, error) {
	set.Manifest.Settings = s.Settings
	if len(unsettled) == 0 {
		if err := set.publish(s.OutputDir(job)); err != nil {
			return contract.Dataset{}, err
		}
	}
	result := set.Summary()
	result.Unsettled = unsettled
	result.Notes = repeatedQuestionNotes(set)
	return result, nil
}

// repeatedQuestionNotes returns a note on the first question that two sections ask in the same words.
// An answering agent gets only those words, so it cannot tell the two apart.
func repeatedQuestionNotes(set *Dataset) []string {
	sections := set.Sections()
	askedOf := map[string]string{}
	for _, q := range set.Questions {
		if other, seen := askedOf[q.Question]; seen && other != q.SectionID {
			return []string{fmt.Sprintf("%q is asked of both %s and %s, so it counts twice, "+
				"and no answer can meet both if they disagree; say in each what it is about, or remove one",
				q.Question, sections[other].Place(), sections[q.SectionID].Place())}
		}
		askedOf[q.Question] = q.SectionID
	}
	return nil
}

// unsettledSection says why a section was given up.
func unsettledSection(s corpus.Section, reason string) contract.Unsettled {
	return contract.Unsettled{File: s.Document, Heading: s.Heading, Line: s.Line, Reason: reason}
}

// unsettledQuestion says why a question on a section was given up.
func unsettledQuestion(s corpus.Section, q Question, reason string) contract.Unsettled {
	unsettled := unsettledSection(s, reason)
	unsettled.Question = q.Question
	return unsettled
}

// unsettledError names the first of unsettled and the remedy. It is nil if there are none.
func unsettledError(unsettled []contract.Unsettled, remedy string) error {
	if len(unsettled) == 0 {
		return nil
	}
	var more string
	if len(unsettled) > 1 {
		more = fmt.Sprintf(" (and %d more, in data.unsettled)", len(unsettled)-1)
	}
	first := unsettled[0]
	section := corpus.Section{Document: first.File, Heading: first.Heading, Line: first.Line}
	return contract.Errorf(contract.CodeNotPassed,
		"nothing was published: %s did not settle%s: %s. %s", section.Place(), more, first.Reason, remedy)
}
