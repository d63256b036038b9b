package fakeagent

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// FidelityInput has the inputs of all the roles of dataset and eval.
type FidelityInput struct {
	Text, Question, Answer string
	Known, Items           []struct{ ID, Statement string }
	Rejected               json.RawMessage
}

var (
	limitFact  = regexp.MustCompile(`The (\w+) limit is \d+\.`)
	limitTopic = regexp.MustCompile(`(?i)the (\w+) limit`)
)

// StatesAFact reports whether text has one of the facts of the scholar's world.
func StatesAFact(text string) bool { return limitFact.MatchString(text) }

const diagnosis = `{"category": "skill_knowledge_gap", "evidence": ["<i>Absent.</i>"], "fix_targets": [
	{"file": "skill/SKILL.md", "recommendation": "Add <b>it</b>."}, {"recommendation": "Think."}]}`

// Reply is that of a faultless model, in a world where every fact is "The TOPIC limit is N."
// skill is the text of the skill that the model has, if any.
func (in FidelityInput) Reply(role, skill string) string {
	switch role {
	case "inventory":
		return in.inventory()
	case "questions":
		return in.questions()
	case "oracle":
		return in.answerFrom(in.Text)
	case "answer":
		return in.answerFrom(skill)
	case "judge":
		return grade(StatesAFact(in.Answer))
	}
	return diagnosis
}

func (in FidelityInput) inventory() string {
	const format = `{"kind": "limit", "statement": %q, "importance": "high", "quote": %[1]q}`
	facts := limitFact.FindAllString(in.Text, -1)
	var items []string
	for _, fact := range facts[min(len(facts), len(in.Known)):] {
		items = append(items, fmt.Sprintf(format, fact))
	}
	return `{"items": [` + strings.Join(items, ",") + `]}`
}

func (in FidelityInput) questions() string {
	const format = `{"question": "What is the %s limit%s?", "rubric": [{"criterion": %q, "weight": 3, "item_ids": [%q]}]}`
	var rewording string
	if len(in.Rejected) > 0 {
		rewording = ", exactly"
	}
	var questions []string
	for _, item := range in.Items {
		topic := strings.Fields(item.Statement)[1]
		questions = append(questions, fmt.Sprintf(format, topic, rewording, item.Statement, item.ID))
	}
	return `{"questions": [` + strings.Join(questions, ",") + `]}`
}

func (in FidelityInput) answerFrom(text string) string {
	for _, fact := range limitFact.FindAllStringSubmatch(text, -1) {
		if strings.Contains(in.Question, " "+fact[1]+" ") {
			return fact[0]
		}
	}
	return "I do not know."
}

func grade(right bool) string {
	return fmt.Sprintf(`{"criteria": [{"index": 0, "score": %d, "rationale": "Compared."}]}`, score(right))
}

// actAsScholar is the agent scholar, for dataset and eval. It logs each call in $WORK/calls, and takes $SCHOLAR_MS.
// Each file in $WORK/faults/ROLE-TOPIC/ spoils one call, in the order of their names, as its extension says.
func actAsScholar(call agentCall) error {
	began := time.Now()
	var input FidelityInput
	if err := json.Unmarshal(call.Input, &input); err != nil {
		return err
	}
	topic := limitTopic.FindStringSubmatch(string(call.Input))[1]
	invoked := strings.Contains(call.stdin, "first read")
	line := fmt.Sprintf("%s %s %s corrected=%t invoked=%t", call.Role, topic, call.ID, call.isCorrection(), invoked)
	if err := call.log("calls", line); err != nil {
		return err
	}
	skill, _ := os.ReadFile(".agents/skills/demo/SKILL.md") // most calls have none
	reply := input.Reply(call.Role, string(skill))

	faults, _ := filepath.Glob(filepath.Join(call.work, "faults", call.Role+"-"+topic, "*"))
	switch claimFault(faults) {
	case ".no":
		reply = grade(false)
	case ".fenced":
		reply = "Certainly!\n```json\n" + reply + "\n```\nAnything else?"
	case ".torn":
		reply = reply[:len(reply)/2]
	case ".invented":
		reply = strings.ReplaceAll(reply, " is ", " was ")
	case ".more":
		const format = `{"items": [{"statement": "The %s limit is %d.", "importance": "low", "quote": "limit"}]}`
		reply = fmt.Sprintf(format, topic, 1000+len(faults))
	case ".none":
		reply = `{"questions": []}`
	case ".hang":
		time.Sleep(time.Minute)
	}
	if ms, err := strconv.Atoi(os.Getenv("SCHOLAR_MS")); err == nil {
		time.Sleep(time.Duration(ms)*time.Millisecond - time.Since(began))
	}
	fmt.Println(reply)
	return nil
}

// claimFault removes the first of the files that a concurrent call has not, and returns its extension.
func claimFault(paths []string) string {
	for _, path := range paths {
		if err := os.Remove(path); err == nil {
			return filepath.Ext(path)
		}
	}
	return ""
}
