//go:build live

// Package modeltest runs real agent CLIs in tests, against a scripted model
// server, in a network namespace where they can reach nothing else.
package modeltest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// Key is the only one that the server takes.
const Key = "dummy-key-0123456789"

// CLIs are the agents that can be pointed at the server.
var CLIs = []string{"claude", "codex", "copilot", "gemini", "opencode"}

// Request is one call of the model.
type Request struct {
	// Body is the raw JSON, with the whole conversation.
	Body string
	// Turn counts the tool results so far.
	Turn int
	// Key is the one that was sent.
	Key string
}

// Turn is what the model does: the first of these that is set.
type Turn struct {
	Hang   bool
	Status int
	Shell  string
	Skill  string
	Text   string
}

// Server is a model service that follows a script.
type Server struct {
	URL      string
	mu       sync.Mutex
	requests []Request
}

// protocol is one vendor's API.
type protocol struct {
	// suffix ends the path of a model call, and result marks a tool result in its body.
	suffix, result string
	stream         func(id string, turn Turn, body string) []string
}

// Serve starts a server that lasts as long as the test.
func Serve(tb testing.TB, script func(Request) Turn) *Server {
	tb.Helper()
	s := new(Server)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for _, p := range protocols {
			if strings.HasSuffix(r.URL.Path, p.suffix) {
				s.answer(w, r, p, script)
				return
			}
		}
		http.NotFound(w, r)
	}))
	tb.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	s.URL = server.URL
	return s
}

func (s *Server) answer(w http.ResponseWriter, r *http.Request, p protocol, script func(Request) Turn) {
	body, _ := io.ReadAll(r.Body)
	key := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ") + r.Header.Get("X-Api-Key") + r.Header.Get("X-Goog-Api-Key")
	request := Request{Body: string(body), Turn: strings.Count(string(body), p.result), Key: key}
	s.mu.Lock()
	s.requests = append(s.requests, request)
	id := fmt.Sprint("call_", len(s.requests))
	s.mu.Unlock()
	turn := Turn{Status: http.StatusUnauthorized}
	if strings.Contains(key, Key) {
		turn = script(request)
	}
	switch {
	case turn.Hang:
		<-r.Context().Done()
	case turn.Status != 0:
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(turn.Status)
		fmt.Fprintf(w, `{"type":"error","error":{"type":"scripted","code":%d,"message":"the script says no to %s"}}`, turn.Status, key)
	default:
		w.Header().Set("Content-Type", "text/event-stream")
		for _, data := range p.stream(id, turn, request.Body) {
			var event struct{ Type string }
			if json.Unmarshal([]byte(data), &event) == nil && event.Type != "" {
				fmt.Fprintf(w, "event: %s\n", event.Type)
			}
			fmt.Fprintf(w, "data: %s\n\n", data)
		}
	}
}

// Requests returns the model calls so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]Request(nil), s.requests...)
}

// Setup returns the variables, and the model, with which a user would point a CLI at the server.
func (s *Server) Setup(cli string) (env []string, model string) {
	switch cli {
	case "claude":
		return []string{"ANTHROPIC_BASE_URL=" + s.URL, "ANTHROPIC_API_KEY=" + Key}, "sonnet"
	case "codex":
		return []string{"OPENAI_BASE_URL=" + s.URL + "/v1", "CODEX_API_KEY=" + Key}, "gpt-5.5"
	case "copilot":
		return []string{"COPILOT_PROVIDER_BASE_URL=" + s.URL + "/v1", "COPILOT_PROVIDER_API_KEY=" + Key}, "gpt-5.4"
	case "gemini":
		return []string{"GOOGLE_GEMINI_BASE_URL=" + s.URL, "GEMINI_API_KEY=" + Key}, "gemini-2.5-pro"
	default:
		return []string{"OPENCODE_DISABLE_MODELS_FETCH=1", "LOCAL_API_KEY=" + Key, `OPENCODE_CONFIG_CONTENT={"provider": {"local": {"npm": "@ai-sdk/openai-compatible",
			"options": {"baseURL": "` + s.URL + `/v1", "apiKey": "{env:LOCAL_API_KEY}"},
			"models": {"m1": {"cost": {"input": 3, "output": 15}, "variants": {"high": {"reasoningEffort": "high"}}}}}}}`}, "local/m1"
	}
}
