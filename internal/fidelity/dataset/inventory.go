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
		all = append(all, statement{item.ID, item.Statement})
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

// inventory lists a section's knowledge, pass after pass, until one adds nothing.
func (p *part) inventory(ctx context.Context, u *batch.Unit, maxPasses int) error {
	for p.Passes < maxPasses {
		p.Passes++
		in := inventoryInput{p.Document, p.Heading, p.Text, statements(p.Items)}
		reply, err := batch.Do(ctx, u, batch.WithJSONReply(
			batch.Call[inventoryReply]{Role: "inventory", Prompt: prompt.Render("inventory", in), Input: in, About: "listing the knowledge of " + place(p.Section)},
			func(r *inventoryReply) []string { return r.check(p.Section) }))
		if err != nil {
			return err
		}
		before := len(p.Items)
		for _, found := range reply.Value.Items {
			p.add(found)
		}
		if len(p.Items) == before {
			return nil
		}
	}
	p.unsettle("", fmt.Sprintf("its inventory was still growing after %d passes, with %d items; split it with headings, or raise --max-passes", maxPasses, len(p.Items)))
	return nil
}

func (r *inventoryReply) check(s corpus.Section) (problems []string) {
	for i := range r.Items {
		item := &r.Items[i]
		if item.Statement = strings.TrimSpace(item.Statement); item.Statement == "" {
			problems = append(problems, fmt.Sprintf("items[%d].statement is blank", i))
		}
		if item.Importance = strings.ToLower(strings.TrimSpace(item.Importance)); !slices.Contains([]string{"high", "medium", "low"}, item.Importance) {
			problems = append(problems, fmt.Sprintf("items[%d].importance must be high, medium or low", i))
		}
		if _, _, found := s.Find(item.Quote); !found {
			problems = append(problems, fmt.Sprintf("items[%d].quote %q is not in the text; copy one unbroken passage exactly, or leave the item out", i, excerpt.Clip(item.Quote, 120)))
		}
	}
	return problems
}

// add takes in an item that has been checked, unless the section has it already.
func (p *part) add(found foundItem) {
	id := "k-" + digest.Of(p.ID, strings.Fields(strings.ToLower(found.Statement)))[:10]
	if slices.ContainsFunc(p.Items, func(item Item) bool { return item.ID == id }) {
		return
	}
	start, end, _ := p.Find(found.Quote)
	e := Evidence{
		ID: "e-" + digest.Of(p.ID, start, end)[:10], Document: p.Document, Line: p.Line + strings.Count(p.Text[:start], "\n"),
		Start: p.Start + start, End: p.Start + end, Quote: p.Text[start:end],
	}
	if p.Items = append(p.Items, Item{id, p.ID, found.Kind, found.Statement, found.Importance, e.ID}); !slices.Contains(p.Evidence, e) {
		p.Evidence = append(p.Evidence, e)
	}
}

// place names a section in a message.
func place(s corpus.Section) string {
	if s.Heading == "" {
		return fmt.Sprintf("%s:%d", s.Document, s.Line)
	}
	return fmt.Sprintf("%s:%d (%s)", s.Document, s.Line, s.Heading)
}
