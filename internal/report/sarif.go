package report

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"skill-publish-verify/contract"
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
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine int `json:"startLine"`
		} `json:"region"`
	} `json:"physicalLocation"`
}

// In a message, SARIF gives brackets to links and braces to placeholders.
var sarifEscapes = strings.NewReplacer("[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

// SARIF returns the findings as a log. Files below base, where code scanning
// expects the repository's root, are given relative to it.
func SARIF(result contract.Lint, base, version string) SARIFLog {
	var run sarifRun
	driver := &run.Tool.Driver
	driver.Name, driver.Version = contract.Tool, version
	invocation := sarifInvocation{Successful: true}
	for _, skipped := range result.Skipped {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{contract.SeverityWarning, sarifText{sarifEscapes.Replace(skipped)}})
	}
	for _, s := range result.Skills {
		if s.Error != nil {
			invocation.Successful = false
			invocation.Notifications = append(invocation.Notifications, sarifNotification{contract.SeverityError, sarifText{sarifEscapes.Replace(s.Path + ": " + s.Error.Message)}})
		}
		for _, f := range s.Findings {
			index := slices.IndexFunc(driver.Rules, func(r sarifRule) bool { return r.ID == f.Kind })
			if index < 0 {
				index, driver.Rules = len(driver.Rules), append(driver.Rules, sarifRule{f.Kind, sarifText{strings.ReplaceAll(string(f.Kind), "_", " ")}})
			}
			var location sarifLocation
			location.Physical.Artifact.URI, location.Physical.Region.StartLine = sarifURI(base, filepath.Join(s.Path, f.File)), max(f.Line, 1)
			run.Results = append(run.Results, sarifResult{f.Kind, index, f.Severity, sarifText{sarifEscapes.Replace(f.Message + ". " + f.Fix)}, []sarifLocation{location}})
		}
	}
	run.Invocations = []sarifInvocation{invocation}
	return SARIFLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}
}

func sarifURI(base, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	if relative, err := filepath.Rel(base, path); err == nil && filepath.IsLocal(relative) {
		return (&url.URL{Path: relative}).String()
	}
	return (&url.URL{Scheme: "file", Path: path}).String()
}
