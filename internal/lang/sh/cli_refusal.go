package sh

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"skill-publish-verify/internal/lang"
)

// maxHelperDepth is how far to look into the functions that print a message.
const maxHelperDepth = 3

var talks = lang.OneOf("echo", "printf", "cat", "sed", "grep", "head", "tail", "awk", "exit", "return")

// refuses reports whether statements turn a command line down: they only print, and then fail or have shown the usage.
// last is set if the script has nothing to do after them.
func (s *script) refuses(body []*syntax.Stmt, last bool) bool {
	if !s.onlyTalks(body, 0) {
		return false
	}
	showsUsage := slices.ContainsFunc(body, func(stmt *syntax.Stmt) bool {
		text := strings.ToLower(s.source(stmt))
		return strings.Contains(text, "usage") || strings.Contains(text, "help") || strings.Contains(text, "unknown")
	})
	return s.fails(body) || showsUsage && (last || s.exitStatus(body, 0) != "")
}

func (s *script) onlyTalks(body []*syntax.Stmt, depth int) bool {
	return depth <= maxHelperDepth && !slices.ContainsFunc(body, func(stmt *syntax.Stmt) bool {
		switch command := stmt.Cmd.(type) {
		case *syntax.Block:
			return !s.onlyTalks(command.Stmts, depth)
		case *syntax.BinaryCmd:
			return !s.onlyTalks([]*syntax.Stmt{command.X, command.Y}, depth)
		}
		words := s.words(stmt)
		if len(words) == 0 {
			return true
		}
		if function, defined := s.functions[words[0]]; defined {
			return !s.onlyTalks(function, depth+1)
		}
		return !talks(words[0])
	})
}

func (s *script) fails(body []*syntax.Stmt) bool {
	status := s.exitStatus(body, 0)
	return status != "" && status != "0" && !strings.Contains(status, "$")
}

// exitStatus returns the status, as it is written, that statements always exit with; "" if they may not exit.
func (s *script) exitStatus(body []*syntax.Stmt, depth int) string {
	for _, stmt := range body {
		words := s.words(stmt)
		status := ""
		switch block, isBlock := stmt.Cmd.(*syntax.Block); {
		case isBlock:
			status = s.exitStatus(block.Stmts, depth)
		case len(words) == 0 || depth > maxHelperDepth:
		case words[0] == "exit" || words[0] == "return" && depth == 0:
			status = append(words, "$?")[1]
		default:
			status = s.exitStatus(s.functions[words[0]], depth+1)
		}
		if status != "" {
			return status
		}
	}
	return ""
}
