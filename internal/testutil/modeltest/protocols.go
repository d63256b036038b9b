//go:build live

package modeltest

import (
	"encoding/json"
	"strings"
)

// Each call takes 1,000 tokens in, of which 200 are cached, and 50 out.
var protocols = []protocol{
	{"/messages", `"type":"tool_result"`, messages},
	{"/responses", `"type":"function_call_output"`, responses},
	{"/chat/completions", `"role":"tool"`, chatCompletions},
	{":streamGenerateContent", `"functionResponse":`, generateContent},
}

func quote(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

func messages(id string, turn Turn, _ string) []string {
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":`+quote(turn.Text)+`}`, "end_turn"
	name, input := "Bash", `{"command":`+quote(turn.Shell)+`}`
	if turn.Skill != "" {
		name, input = "Skill", `{"skill":`+quote(turn.Skill)+`}`
	}
	if turn.Shell != "" || turn.Skill != "" {
		block = `{"type":"tool_use","id":"` + id + `","name":"` + name + `","input":{}}`
		delta, stop = `{"type":"input_json_delta","partial_json":`+quote(input)+`}`, "tool_use"
	}
	return []string{
		`{"type":"message_start","message":{"id":"msg_` + id + `","type":"message","role":"assistant","model":"claude-sonnet-4-5","content":[],"usage":{"input_tokens":800,"cache_read_input_tokens":200,"output_tokens":1}}}`,
		`{"type":"content_block_start","index":0,"content_block":` + block + `}`,
		`{"type":"content_block_delta","index":0,"delta":` + delta + `}`,
		`{"type":"content_block_stop","index":0}`,
		`{"type":"message_delta","delta":{"stop_reason":"` + stop + `"},"usage":{"output_tokens":50}}`,
		`{"type":"message_stop"}`,
	}
}

func responses(id string, turn Turn, _ string) []string {
	item := `{"type":"message","role":"assistant","id":"msg_` + id + `","content":[{"type":"output_text","text":` + quote(turn.Text) + `}]}`
	if turn.Skill != "" { // Codex has no tool for skills
		turn.Shell = "cat .agents/skills/" + turn.Skill + "/SKILL.md"
	}
	if turn.Shell != "" {
		item = `{"type":"function_call","call_id":"` + id + `","name":"exec_command","arguments":` + quote(`{"cmd":`+quote(turn.Shell)+`}`) + `}`
	}
	return []string{
		`{"type":"response.created","response":{"id":"resp_` + id + `"}}`,
		`{"type":"response.output_item.done","item":` + item + `}`,
		`{"type":"response.completed","response":{"id":"resp_` + id + `","usage":{"input_tokens":1000,"input_tokens_details":{"cached_tokens":200},"output_tokens":50,"total_tokens":1050}}}`,
	}
}

func chatCompletions(id string, turn Turn, body string) []string {
	delta, finish := `{"role":"assistant","content":`+quote(turn.Text)+`}`, "stop"
	name, input := "bash", `{"command":`+quote(turn.Shell)+`,"description":"A step."}`
	if turn.Skill != "" {
		if name, input = "skill", `{"skill":`+quote(turn.Skill)+`}`; strings.Contains(body, `"model":"m1"`) {
			input = `{"name":` + quote(turn.Skill) + `}` // OpenCode's
		}
	}
	if turn.Shell != "" || turn.Skill != "" {
		delta = `{"role":"assistant","tool_calls":[{"index":0,"id":"` + id + `","type":"function","function":{"name":"` + name + `","arguments":` + quote(input) + `}}]}`
		finish = "tool_calls"
	}
	chunk := `{"id":"chat_` + id + `","object":"chat.completion.chunk","created":1,"model":"scripted","choices":[{"index":0,`
	return []string{
		chunk + `"delta":` + delta + `}]}`,
		chunk + `"delta":{},"finish_reason":"` + finish + `"}],"usage":{"prompt_tokens":1000,"completion_tokens":50,"total_tokens":1050,"prompt_tokens_details":{"cached_tokens":200}}}`,
		"[DONE]",
	}
}

func generateContent(_ string, turn Turn, _ string) []string {
	part := `{"text":` + quote(turn.Text) + `}`
	if turn.Shell != "" {
		part = `{"functionCall":{"name":"run_shell_command","args":{"command":` + quote(turn.Shell) + `}}}`
	} else if turn.Skill != "" {
		part = `{"functionCall":{"name":"activate_skill","args":{"name":` + quote(turn.Skill) + `}}}`
	}
	return []string{`{"candidates":[{"content":{"role":"model","parts":[` + part + `]},"finishReason":"STOP"}],` +
		`"usageMetadata":{"promptTokenCount":1000,"cachedContentTokenCount":200,"candidatesTokenCount":50,"totalTokenCount":1050}}`}
}
