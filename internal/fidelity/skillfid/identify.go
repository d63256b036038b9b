// Package skillfid reads what the tool of that name stores. Its datasets of schema 6 are read in full,
// because they cost money to make. Its other files are only recognised, so that a message can name them.
package skillfid

import (
	"fmt"
	"path/filepath"
	"slices"

	"skill-publish-verify/internal/sys/disk"
)

// Schema is the version of the datasets that ReadDataset reads.
const Schema = 6

const (
	manifestFile      = "manifest.json"
	documentsFile     = "documents.jsonl"
	knowledgeFile     = "knowledge.jsonl"
	evidenceFile      = "evidence.jsonl"
	questionsFile     = "questions.jsonl"
	calibrationsFile  = "calibrations.jsonl"
	coverageFile      = "coverage.json"
	auditFile         = "audit.json"
	verificationsFile = "verifications.json"
	journalFile       = "operations.sqlite"
)

var resultFiles = []string{
	manifestFile, documentsFile, knowledgeFile, evidenceFile, questionsFile, calibrationsFile, coverageFile,
	auditFile, verificationsFile, "answers.jsonl", "judgments.jsonl", "diagnoses.jsonl", "summary.json",
}

// Kind says what a directory of skillfid's is.
type Kind string

// The kinds of directory.
const (
	KindDataset  Kind = "dataset"
	KindBaseline Kind = "baseline"
	KindRun      Kind = "run"
	KindWorkDir  Kind = "work directory"
)

// Directory is one that skillfid made.
type Directory struct {
	Path string
	Kind Kind
	// Schema is a dataset's version.
	Schema int
}

// Identify reports whether skillfid made the directory at path, and as what. It checks no hash.
func Identify(path string) (Directory, bool) {
	var m struct {
		Schema     int    `json:"schemaVersion"`
		DatasetID  string `json:"datasetId"`
		BaselineID string `json:"baselineId"`
		RunID      string `json:"runId"`
	}
	err := disk.ReadJSON(filepath.Join(path, manifestFile), &m)
	switch {
	case err != nil || m.DatasetID == "":
		return WorkDir(path)
	case m.RunID != "":
		return Directory{Path: path, Kind: KindRun}, true
	case m.BaselineID != "":
		return Directory{Path: path, Kind: KindBaseline}, true
	case m.Schema > 0:
		return Directory{Path: path, Kind: KindDataset, Schema: m.Schema}, true
	}
	return Directory{}, false
}

// WorkDir reports whether the directory at path has skillfid's journal. It may hold our jobs as well.
func WorkDir(path string) (Directory, bool) {
	if !disk.Exists(filepath.Join(path, journalFile)) {
		return Directory{}, false
	}
	return Directory{Path: path, Kind: KindWorkDir}, true
}

// IsResult reports whether the directory is a published dataset, baseline or run.
func (d Directory) IsResult() bool { return d.Kind != "" && d.Kind != KindWorkDir }

// Holds reports whether a file of that name is part of the result.
func (d Directory) Holds(name string) bool { return d.IsResult() && slices.Contains(resultFiles, name) }

// Explain says what the directory is, and what to do with it.
func (d Directory) Explain() string {
	switch {
	case d.Kind == KindWorkDir:
		return fmt.Sprintf("%s is a work directory of skillfid, whose journal %s this tool does not read; "+
			"inspect or finish those operations with skillfid, and give the dataset that it publishes to --dataset",
			d.Path, journalFile)
	case d.Kind == KindBaseline:
		return d.Path + " is a baseline of skillfid, made with other prompts, so its scores cannot be compared " +
			"with ours; its dataset opens here, and eval baseline measures it anew"
	case d.Kind == KindRun:
		return d.Path + " is a run of skillfid, made with other prompts; report on it with skillfid, " +
			"or give its dataset to eval baseline and eval run to measure the skill here"
	case d.Schema != Schema:
		return fmt.Sprintf("%s is a dataset of skillfid with schema %d, and this release reads only schema %d; "+
			"make a new one from its corpus with dataset build", d.Path, d.Schema, Schema)
	}
	return d.Path + " is a dataset of skillfid; give it to --dataset"
}
