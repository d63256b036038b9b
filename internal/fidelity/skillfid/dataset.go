package skillfid

import "encoding/json"

// Dataset has those parts of a dataset that are used or checked here.
type Dataset struct {
	Manifest     Manifest
	Documents    []Document
	Items        []Item
	Evidence     []Evidence
	Questions    []Question
	calibrations []calibration
}

// Manifest is manifest.json.
type Manifest struct {
	// ID is a hash of CorpusRevision and of the .jsonl files.
	ID                string            `json:"datasetId"`
	SourceID          string            `json:"sourceDatasetId"`
	CorpusRevision    string            `json:"corpusRevision"`
	DocumentRevisions map[string]string `json:"documentRevisions"`
	Calibration       struct {
		Model           string `json:"model"`
		JudgeModel      string `json:"judgeModel"`
		ReasoningEffort string `json:"reasoningEffort"`
	} `json:"calibration"`
}

// Document is a file of the corpus.
type Document struct {
	Path string `json:"documentId"`
	// Revision is the SHA-256 of Content.
	Revision string `json:"revision"`
	Content  string `json:"content"`
}

// Item is one thing that the corpus says.
type Item struct {
	ID          string   `json:"knowledgeId"`
	SectionID   string   `json:"sectionId"`
	Kind        string   `json:"kind"`
	Statement   string   `json:"statement"`
	Importance  string   `json:"importance"`
	EvidenceIDs []string `json:"evidenceIds"`
}

// Evidence is a quote.
type Evidence struct {
	ID       string `json:"evidenceId"`
	Document string `json:"documentId"`
	Quote    string `json:"quote"`
	// Start counts UTF-16 code units, as JavaScript does.
	Start int `json:"start"`
}

// Question is a question, with what a right answer must say.
type Question struct {
	ID         string      `json:"testId"`
	Question   string      `json:"question"`
	Type       string      `json:"questionType"`
	Difficulty string      `json:"difficulty"`
	Rubric     []Criterion `json:"rubric"`
}

// Criterion is part of a rubric.
type Criterion struct {
	Criterion string   `json:"criterion"`
	Weight    float64  `json:"weight"`
	ItemIDs   []string `json:"knowledgeItemIds"`
}

type calibration struct {
	QuestionID string `json:"testId"`
	judgment
	// Judgments is empty in a dataset from before skillfid had panels of judges.
	Judgments []judgment `json:"judgments"`
}

type judgment struct {
	Score     float64 `json:"score"`
	Integrity struct {
		Passed bool `json:"passed"`
	} `json:"integrity"`
	Verification json.RawMessage `json:"verification"`
}
