package dataset

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/agent/batch"
	"skill-publish-verify/internal/agent/prompt"
	"skill-publish-verify/internal/fidelity/corpus"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/excerpt"
)

// statement is an item as a model is shown it.
type statement struct {
	ID        string `json:"id"`
	Statement string `json:"statement"`
}

func statements(items []Item) contract.List[statement] {
	var all contract.List[statement]
	for _, item := range items {
		all = append(all, statement{ID: item.ID, Statement: item.Statement})
	}
	return all
}

type inventoryInput struct {
	Document string                   `json:"document"`
	Heading  string                   `json:"heading"`
	Text     string                   `json:"text"`
	Known    contract.List[statement] `json:"known"`
}

type inventoryReply struct {
	Items contract.List[foundItem] `json:"items"`
}

type foundItem struct {
	Kind       string `json:"kind,omitempty"`
	Statement  string `json:"statement"`
	Importance string `json:"importance" jsonschema:"enum=high,enum=medium,enum=low"`
	Quote      string `json:"quote"`
}

// inventory lists the section's knowledge, pass after pass, until a pass adds nothing.
func (d *draft) inventory(ctx context.Context, u *batch.Unit, maxPasses int) error {
	for d.Passes < maxPasses {
		d.Passes++
		reply, err := batch.Do(ctx, u, d.inventoryCall())
		if err != nil {
			return err
		}
		before := len(d.Items)
		for _, found := range reply.Value.Items {
			d.addItem(found)
		}
		if len(d.Items) == before {
			return nil
		}
	}
	reason := fmt.Sprintf("its inventory was still growing after %d passes, with %d items; "+
		"split it with headings, or raise --max-passes", maxPasses, len(d.Items))
	d.Unsettled = append(d.Unsettled, unsettledSection(d.section, reason))
	return nil
}

// inventoryCall asks for the items that the draft does not have yet.
func (d *draft) inventoryCall() batch.Call[inventoryReply] {
	s := d.section
	input := inventoryInput{Document: s.Document, Heading: s.Heading, Text: s.Text, Known: statements(d.Items)}
	call := batch.Call[inventoryReply]{
		Role:   "inventory",
		Prompt: prompt.Render("inventory", input),
		Input:  input,
		About:  "listing the knowledge of " + s.Place(),
	}
	return batch.WithJSONReply(call, func(r *inventoryReply) []string { return r.check(s) })
}

// check tidies the reply, and returns what the model has to correct.
func (r *inventoryReply) check(s corpus.Section) []string {
	var problems []string
	for i := range r.Items {
		item := &r.Items[i]
		item.Statement = strings.TrimSpace(item.Statement)
		item.Importance = strings.ToLower(strings.TrimSpace(item.Importance))
		if item.Statement == "" {
			problems = append(problems, fmt.Sprintf("items[%d].statement is blank", i))
		}
		if !slices.Contains([]string{"high", "medium", "low"}, item.Importance) {
			problems = append(problems, fmt.Sprintf("items[%d].importance must be high, medium or low", i))
		}
		if _, _, found := s.Find(item.Quote); !found {
			problems = append(problems, fmt.Sprintf("items[%d].quote %q is not in the text; "+
				"copy one unbroken passage exactly, or leave the item out", i, excerpt.Clip(item.Quote, 120)))
		}
	}
	return problems
}

// addItem adds an item of a checked reply, unless the draft has the same statement but for case and white space.
func (d *draft) addItem(found foundItem) {
	id := "k-" + digest.Of(d.section.ID, strings.Fields(strings.ToLower(found.Statement)))[:10]
	if hasItem(d.Items, id) {
		return
	}
	evidence := evidenceFor(d.section, found.Quote)
	if !slices.Contains(d.Evidence, evidence) {
		d.Evidence = append(d.Evidence, evidence)
	}
	d.Items = append(d.Items, Item{
		ID:         id,
		SectionID:  d.section.ID,
		Kind:       found.Kind,
		Statement:  found.Statement,
		Importance: found.Importance,
		EvidenceID: evidence.ID,
	})
}

// evidenceFor locates a quote that is known to be in the section.
func evidenceFor(s corpus.Section, quote string) Evidence {
	start, end, _ := s.Find(quote)
	return Evidence{
		ID:       "e-" + digest.Of(s.ID, start, end)[:10],
		Document: s.Document,
		Line:     s.Line + strings.Count(s.Text[:start], "\n"),
		Start:    s.Start + start,
		End:      s.Start + end,
		Quote:    s.Text[start:end],
	}
}

func hasItem(items []Item, id string) bool {
	return slices.ContainsFunc(items, func(item Item) bool { return item.ID == id })
}
