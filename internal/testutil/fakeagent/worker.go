package fakeagent

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// actAsWorker is the agent worker, for check and gate. It logs all that it is given in $WORK/ROLE.log.
func actAsWorker(call agentCall) error {
	files, err := workspaceFiles()
	if err != nil {
		return err
	}
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(struct {
		Input  json.RawMessage `json:"input"`
		Files  []string        `json:"files"`
		Prompt string          `json:"prompt"`
		Model  string          `json:"model"`
	}{call.Input, files, call.stdin, os.Getenv("SKILL_VERIFY_MODEL")})
	if err != nil {
		return err
	}
	if err := call.log(call.Role+".log", strings.TrimSpace(line.String())); err != nil {
		return err
	}
	if call.Role == "judge" {
		return gradeChangedFiles(call)
	}
	return answerWithGuidance(call, files)
}

// workspaceFiles lists the files and links below the current directory.
func workspaceFiles() (names []string, err error) {
	err = filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	})
	slices.Sort(names)
	return names, err
}

// gradeChangedFiles passes each criterion that occurs in the files, unless $WORK/bad_judge exists.
func gradeChangedFiles(call agentCall) error {
	if exists(filepath.Join(call.work, "bad_judge")) {
		fmt.Println(`{"criteria": [{"index": 0, "score": 7}]}`)
		return nil
	}
	var input struct {
		ChangedFiles json.RawMessage `json:"changed_files"`
		Rubric       []struct{ Criterion string }
	}
	if err := json.Unmarshal(call.Input, &input); err != nil {
		return err
	}
	var grades []string
	// The order and the words around the JSON are a careless model's.
	for i, item := range slices.Backward(input.Rubric) {
		met := strings.Contains(string(input.ChangedFiles), item.Criterion)
		grades = append(grades, fmt.Sprintf(`{"index": %d, "score": %d, "rationale": "<i>Looked.</i>"}`, i, score(met)))
	}
	fmt.Printf("Here you are:\n```json\n{\"criteria\": [%s]}\n```\n", strings.Join(grades, ", "))
	return nil
}

func score(met bool) int {
	if met {
		return 1
	}
	return 0
}

// answerWithGuidance copies the workspace's texts to answer.txt. If they say "flaky", it skips every second trial.
func answerWithGuidance(call agentCall, files []string) error {
	var input struct{ Trial int }
	if err := json.Unmarshal(call.Input, &input); err != nil {
		return err
	}
	var answer strings.Builder
	for _, name := range files {
		if ext := filepath.Ext(name); ext != ".md" && ext != ".bin" {
			continue
		}
		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		answer.Write(text)
	}
	if strings.Contains(answer.String(), "flaky") && input.Trial%2 == 0 {
		answer.Reset()
	}
	fmt.Println("Done.")
	return writeFile("answer.txt", answer.String())
}
