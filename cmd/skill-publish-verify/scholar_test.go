package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"skill-publish-verify/contract"
)

// lesson has the inputs of all the roles of dataset and eval.
type lesson struct {
	Text, Question, Answer string
	Known, Items           []struct{ ID, Statement string }
	Rejected               json.RawMessage
}

var limitFact = regexp.MustCompile(`The (\w+) limit is \d+\.`)

// reply is that of a faultless model, in a world where every fact is "The TOPIC limit is N." skill is the text of any that it has.
func (l lesson) reply(role, skill string) string {
	factIn := func(text string) string {
		for _, m := range limitFact.FindAllStringSubmatch(text, -1) {
			if strings.Contains(l.Question, " "+m[1]+" ") {
				return m[0]
			}
		}
		return "I do not know."
	}
	var parts []string
	switch role {
	case "inventory":
		facts := limitFact.FindAllString(l.Text, -1)
		for _, fact := range facts[min(len(facts), len(l.Known)):] {
			parts = append(parts, fmt.Sprintf(`{"kind": "limit", "statement": %q, "importance": "high", "quote": %[1]q}`, fact))
		}
		return `{"items": [` + strings.Join(parts, ",") + `]}`
	case "questions":
		for _, item := range l.Items {
			parts = append(parts, fmt.Sprintf(`{"question": "What is the %s limit%s?", "rubric": [{"criterion": %q, "weight": 3, "item_ids": [%q]}]}`,
				strings.Fields(item.Statement)[1], strings.Repeat(", exactly", min(1, len(l.Rejected))), item.Statement, item.ID))
		}
		return `{"questions": [` + strings.Join(parts, ",") + `]}`
	case "oracle":
		return factIn(l.Text)
	case "answer":
		return factIn(skill)
	case "judge":
		return verdictOf(limitFact.MatchString(l.Answer))
	}
	return `{"category": "skill_knowledge_gap", "evidence": ["<i>Absent.</i>"], "fix_targets": [{"file": "skill/SKILL.md", "recommendation": "Add <b>it</b>."}, {"recommendation": "Think."}]}`
}

func verdictOf(right bool) string {
	return fmt.Sprintf(`{"criteria": [{"index": 0, "score": %d, "rationale": "Compared."}]}`, map[bool]int{true: 1}[right])
}

// scholar is a scripted --agent-cmd, run from the test binary. It logs each call in $WORK/calls. Each
// file in $WORK/faults/ROLE-TOPIC/ spoils one call, in the order of their names, as the end of its name says.
func scholar() {
	began := time.Now()
	var task contract.Task
	var l lesson
	data, _ := os.ReadFile(os.Getenv("SKILL_VERIFY_TASK"))
	if json.Unmarshal(data, &task) != nil || json.Unmarshal(task.Input, &l) != nil {
		os.Exit(1)
	}
	prompt, _ := io.ReadAll(os.Stdin)
	skill, _ := os.ReadFile(".agents/skills/demo/SKILL.md")
	work, topic := os.Getenv("WORK"), regexp.MustCompile(`(?i)the (\w+) limit`).FindStringSubmatch(string(task.Input))[1]
	if log, err := os.OpenFile(work+"/calls", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644); err == nil {
		fmt.Fprintf(log, "%s %s %s corrected=%t invoked=%t\n", task.Role, topic, task.ID, strings.Contains(string(prompt), "was not accepted"), strings.Contains(string(prompt), "first read"))
	}
	reply, fault := l.reply(task.Role, string(skill)), ""
	faults, _ := filepath.Glob(work + "/faults/" + task.Role + "-" + topic + "/*")
	for _, path := range faults {
		if os.Remove(path) == nil { // of calls that run side by side, one gets it
			fault = filepath.Ext(path)
			break
		}
	}
	switch fault {
	case ".no":
		reply = verdictOf(false)
	case ".fenced":
		reply = "Certainly!\n```json\n" + reply + "\n```\nAnything else?"
	case ".torn":
		reply = reply[:len(reply)/2]
	case ".invented":
		reply = strings.ReplaceAll(reply, " is ", " was ")
	case ".more":
		reply = fmt.Sprintf(`{"items": [{"statement": "The %s limit is %d.", "importance": "low", "quote": "limit"}]}`, topic, 1000+len(faults))
	case ".none":
		reply = `{"questions": []}`
	case ".hang":
		time.Sleep(time.Minute)
	case ".kill":
		_ = syscall.Kill(os.Getppid(), syscall.SIGKILL)
		time.Sleep(time.Minute)
	}
	if ms, err := strconv.Atoi(os.Getenv("SCHOLAR_MS")); err == nil {
		time.Sleep(time.Duration(ms)*time.Millisecond - time.Since(began))
	}
	fmt.Println(reply)
}
