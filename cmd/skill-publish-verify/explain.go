package main

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/report"
)

type explainCmd struct {
	Kind string `arg:"" optional:"" name:"KIND" help:"As a finding names it, such as undeclared_import."`
	JSON bool   `help:"Print an envelope."`
}

func (e *explainCmd) Run(out *console) error {
	out.json = e.JSON
	// A kind may be pasted with its colon or subject, or typed as a flag would be.
	name, _, _ := strings.Cut(e.Kind, ":")
	name = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "-", "_")
	if name == "" {
		var all contract.Catalogue
		for _, kind := range finding.Kinds() {
			all.Kinds = append(all.Kinds, kind.Explain())
		}
		slices.SortFunc(all.Kinds, func(a, b contract.ExplainedKind) int { return cmp.Compare(a.Kind, b.Kind) })
		return out.conclude(all, nil, func(w io.Writer) error { return report.Kinds(w, all.Kinds) })
	}
	kind, known := finding.Lookup(contract.Kind(name))
	if !known {
		return contract.Errorf(contract.CodeUsage,
			"there is no kind of finding called %q; did you mean %s? `%s explain` lists them all",
			e.Kind, alternatives(finding.Nearest(name)), contract.Tool)
	}
	entry := kind.Explain()
	data := contract.Catalogue{Kinds: []contract.ExplainedKind{entry}}
	return out.conclude(data, nil, func(w io.Writer) error { return report.Kind(w, entry) })
}

// alternatives words the first few kinds as "a or b".
func alternatives(kinds []contract.Kind) string {
	var names []string
	for _, kind := range kinds[:min(len(kinds), 5)] {
		names = append(names, string(kind))
	}
	return strings.Join(names, " or ")
}

func kindNames() (names []string) {
	for _, kind := range contract.Kinds() {
		names = append(names, string(kind))
	}
	return names
}
