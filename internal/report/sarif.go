package report

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/excerpt"
)

// SARIFLog is a log in the Static Analysis Results Interchange Format, version 2.1.0.
type SARIFLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name    string                   `json:"name"`
			Version string                   `json:"version"`
			Rules   contract.List[sarifRule] `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	Invocations []sarifInvocation          `json:"invocations"`
	Results     contract.List[sarifResult] `json:"results"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID               contract.Kind `json:"id"`
	ShortDescription sarifText     `json:"shortDescription"`
	Help             struct {
		Text     string `json:"text"`
		Markdown string `json:"markdown"`
	} `json:"help"`
	Default struct {
		Level contract.Severity `json:"level,omitempty"`
	} `json:"defaultConfiguration"`
}

type sarifInvocation struct {
	Successful    bool                             `json:"executionSuccessful"`
	Notifications contract.List[sarifNotification] `json:"toolExecutionNotifications"`
}

type sarifNotification struct {
	Level   contract.Severity `json:"level"`
	Message sarifText         `json:"message"`
}

type sarifResult struct {
	RuleID    contract.Kind     `json:"ruleId"`
	RuleIndex int               `json:"ruleIndex"`
	Level     contract.Severity `json:"level"`
	Message   sarifText         `json:"message"`
	Locations []sarifLocation   `json:"locations"`
	Related   []sarifLocation   `json:"relatedLocations,omitempty"`
	// GitHub's upload action adds a fingerprint of its own, and warns of one that a tool has put under that name.
	Fingerprints struct {
		Cause string `json:"cause/v1"`
	} `json:"partialFingerprints"`
}

type sarifLocation struct {
	ID       int `json:"id,omitempty"`
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine int `json:"startLine"`
		} `json:"region"`
	} `json:"physicalLocation"`
}

// maxSARIFPlaces is the most locations that GitHub takes in one result.
const maxSARIFPlaces = 1000

// In a message, SARIF gives brackets to links and braces to placeholders.
var sarifEscapes = strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

// SARIF returns a log with a result for each cause. Files below base, where code scanning
// expects the repository's root, are given relative to it.
func SARIF(result contract.Lint, base, version string) SARIFLog {
	run := sarifRun{Invocations: []sarifInvocation{invocationOf(result)}}
	run.Tool.Driver.Name = contract.Tool
	run.Tool.Driver.Version = version
	for _, s := range result.Skills {
		for _, f := range finding.Group(s.Findings) {
			run.add(f, base, s.Path)
		}
	}
	return SARIFLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}}
}

// invocationOf says what was not checked.
func invocationOf(result contract.Lint) sarifInvocation {
	invocation := sarifInvocation{Successful: true}
	notify := func(level contract.Severity, message string) {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{level, sarifMessage(message)})
	}
	for _, skipped := range result.Skipped {
		notify(contract.SeverityWarning, skipped)
	}
	for _, s := range result.Skills {
		if s.Error != nil {
			invocation.Successful = false
			notify(contract.SeverityError, s.Path+": "+s.Error.Message)
		}
	}
	return invocation
}

// add adds a fault of the skill in dir.
func (run *sarifRun) add(f finding.Fault, base, dir string) {
	locate := func(p finding.Place) (location sarifLocation) {
		location.Physical.Artifact.URI = sarifURI(base, below(dir, p.File))
		location.Physical.Region.StartLine = max(p.Line, 1)
		return location
	}
	places := f.Places
	if len(places) == 0 {
		places = []finding.Place{{}} // the skill's folder
	}
	result := sarifResult{
		RuleID:    f.Kind,
		RuleIndex: run.ruleIndex(f.Kind),
		Level:     f.Severity,
		Message:   sarifMessage(f.Message + ". " + f.Fix),
		Locations: []sarifLocation{locate(places[0])},
	}
	result.Fingerprints.Cause = digest.Of(sarifURI(base, dir), finding.CauseOf(f.Finding))[:32]

	// Code scanning shows a related location only if the message links to it.
	shown := min(len(places), maxSARIFPlaces)
	var links []string
	for id := 1; id < shown; id++ {
		related := locate(places[id])
		related.ID = id
		result.Related = append(result.Related, related)
		links = append(links, fmt.Sprintf("[%s](%d)", sarifEscapes.Replace(placeName("", places[id])), id))
	}
	if len(links) > 0 {
		result.Message.Text += " Also at " + strings.Join(links, ", ") + excerpt.AndMore(len(places)-shown) + "."
	}
	run.Results = append(run.Results, result)
}

// ruleIndex returns the index of a kind's rule, which it adds if need be.
func (run *sarifRun) ruleIndex(kind contract.Kind) int {
	driver := &run.Tool.Driver
	if index := slices.IndexFunc(driver.Rules, func(r sarifRule) bool { return r.ID == kind }); index >= 0 {
		return index
	}
	driver.Rules = append(driver.Rules, ruleOf(kind))
	return len(driver.Rules) - 1
}

// ruleOf describes a kind as the catalogue does.
func ruleOf(name contract.Kind) sarifRule {
	kind, _ := finding.Lookup(name)
	paragraphs := []string{kind.Summary, "Example: " + kind.Example}
	if kind.ErrorWhen != "" {
		paragraphs = append(paragraphs, "It is a warning, or an error if: "+kind.ErrorWhen)
	}
	help := strings.Join(append(paragraphs, "Fix: "+kind.Fix), "\n\n")

	// A rule's texts take no links, so only their braces are doubled.
	plain := strings.NewReplacer("`", "", "{", "{{", "}", "}}")
	rule := sarifRule{ID: name, ShortDescription: sarifText{plain.Replace(kind.Summary)}}
	rule.Help.Text = plain.Replace(help)
	rule.Help.Markdown = strings.NewReplacer("{", "{{", "}", "}}").Replace(help)
	rule.Default.Level = kind.Severity
	return rule
}

func sarifMessage(text string) sarifText { return sarifText{sarifEscapes.Replace(text)} }

func sarifURI(base, path string) string {
	if address, err := url.Parse(path); err == nil && strings.Contains(path, "://") { // a skill that was fetched
		return address.String()
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	if relative, err := filepath.Rel(base, path); err == nil && filepath.IsLocal(relative) {
		return (&url.URL{Path: relative}).String()
	}
	return (&url.URL{Scheme: "file", Path: path}).String()
}
