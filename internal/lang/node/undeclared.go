package node

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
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

// DeclareFix tells a maintainer how to declare a package.
func DeclareFix(name string) string {
	return fmt.Sprintf("Run `npm install %s` in the skill's folder, and publish the package.json.", name)
}

func (npm) Undeclared(survey *lang.Survey) []lang.Undeclared {
	var launched []string
	for _, script := range survey.Scripts {
		if len(script.Launchers) == 0 {
			continue
		}
		if installsOnDemand(survey.Skill, script) {
			return nil
		}
		launched = append(launched, script.Name)
	}
	run := survey.AlwaysLoaded(launched...)

	var undeclared []lang.Undeclared
	for _, script := range survey.Scripts {
		if strings.HasSuffix(script.Name, ".min.js") || strings.HasSuffix(script.Name, ".d.ts") {
			continue
		}
		for _, imp := range script.Source.Imports {
			name := PackageOf(imp.Name)
			if name == "" || isSupplied(survey, name) {
				continue
			}
			undeclared = append(undeclared, lang.Undeclared{
				Kind:    finding.UndeclaredNodePackage,
				Place:   skill.Place{File: script.Name, Line: imp.Line},
				Package: name,
				Certain: imp.Unconditional() && run[script.Name] && !mayBeSupplied(survey, script, name),
				Fix:     DeclareFix(name),
			})
		}
	}
	return undeclared
}

// installsOnDemand reports whether a script is run by bun or deno, which fetch what it imports.
func installsOnDemand(s *skill.Skill, script *lang.Script) bool {
	runners := strings.Join(script.Launchers, " ") + " " + s.Shebang(script.Name)
	return strings.Contains(runners, "bun") || strings.Contains(runners, "deno")
}

func isSupplied(survey *lang.Survey, name string) bool {
	if slices.Contains(builtIn, name) || survey.Promised().Has(name) {
		return true
	}
	return survey.Installed && disk.Exists(filepath.Join(survey.Skill.Dir, modulesDir, name))
}

// mayBeSupplied reports whether a name may be a path that a TypeScript project
// has aliased, or may come with a promised package, as playwright-core does with playwright.
func mayBeSupplied(survey *lang.Survey, script *lang.Script, name string) bool {
	if path.Ext(script.Name) == ".ts" && survey.Skill.Has("tsconfig.json") && survey.Skill.Has(name) {
		return true
	}
	return slices.ContainsFunc(survey.Promised().Packages, func(r lang.Requirement) bool {
		family, _, _ := strings.Cut(r.Name, "/")
		return strings.HasPrefix(name, family)
	})
}
