package node

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/edit"
)

const modulesDir = "node_modules"

// builtIn are Node's own modules, and those that come with another host of JavaScript.
var builtIn = strings.Fields(`
	assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain
	events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl
	stream string_decoder sys timers tls trace_events tty url util v8 vm wasi worker_threads zlib
	bun k6 vscode electron`)

// PackageOf returns the package that an import specifier names, or "" for a path or a URL.
func PackageOf(specifier string) string {
	parts := strings.Split(specifier, "/")
	first := parts[0]
	switch {
	case first == "", first == "@", strings.ContainsAny(first, ":$"), strings.ContainsAny(first[:1], ".#~"):
		return ""
	case first[0] == '@' && len(parts) > 1:
		return first + "/" + parts[1]
	}
	return first
}

func (npm) Undeclared(survey *lang.Survey) []lang.Undeclared {
	// Most skills import only what is built in, and need no supplier.
	supplier := sync.OnceValue(func() *supplier { return newSupplier(survey) })
	var all []lang.Undeclared
	for script, imp := range packageImports(survey) {
		name := PackageOf(imp.Name)
		if supplier().supplies(script.Name, name) == lang.Supplied || supplier().isToolSettings(script.Name) {
			continue
		}
		origin := supplier().origin(script.Name, name)
		isAbsent := origin.Supply == lang.Unsupplied && !origin.Local
		all = append(all, lang.Undeclared{
			Kind:      finding.UndeclaredNodePackage,
			Place:     skill.Place{File: script.Name, Line: imp.Line},
			Package:   name,
			Misplaced: origin.Misplaced,
			Certain:   isAbsent && imp.Required(len(script.Launchers) > 0) && supplier().alwaysLoads(script),
			Fix:       origin.Fix,
			Edits:     func(e *edit.Editor) edit.Fix { return supplier().edits(e, script.Name, name) },
		})
	}
	return all
}

// packageImports yields the imports that need a package, each with its script.
func packageImports(survey *lang.Survey) iter.Seq2[*lang.Script, lang.Import] {
	return func(yield func(*lang.Script, lang.Import) bool) {
		for _, script := range survey.Scripts {
			if strings.HasSuffix(script.Name, ".min.js") {
				continue
			}
			for _, imp := range script.Source.Imports {
				name := PackageOf(imp.Name)
				if name != "" && !imp.Optional && !slices.Contains(builtIn, name) && !yield(script, imp) {
					return
				}
			}
		}
	}
}
