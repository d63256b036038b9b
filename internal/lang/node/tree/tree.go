// Package tree parses JavaScript and TypeScript with esbuild's parser, and says what the names in a file stand for.
//
// esbuild keeps its syntax tree internal. The module that is used here is its source with those packages exported.
package tree

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/ije/esbuild-internal/config"
	js "github.com/ije/esbuild-internal/js_ast"
	"github.com/ije/esbuild-internal/js_parser"
	"github.com/ije/esbuild-internal/logger"

	"skill-publish-verify/internal/sys/excerpt"
)

// The parser's stack grows with the nesting, and its memory with the size. Only a bundler writes more than this.
const (
	maxSize    = 512 << 10
	maxNesting = 1000
	// maxStretch is for text with no comma or semicolon, since a = b = c nests without a bracket.
	maxStretch = 32 << 10
)

// patience is for the few texts, such as a ? (b) : c => ... nested, on which the parser tries ever more readings.
// It cannot be stopped, so it is then left to itself.
const patience = 10 * time.Second

// ErrUnread is for a text of which it is not known whether it is valid.
var ErrUnread = errors.New("the parser cannot take the text")

// Syntax is what a text may have beyond plain JavaScript.
type Syntax struct {
	Types bool
	JSX   bool
	// ParameterDecorators are TypeScript's experimental ones.
	ParameterDecorators bool
}

// SyntaxError is the first fault of a text.
type SyntaxError struct {
	Line    int
	Problem string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Problem) }

// File is a parsed text. Its types are gone, and so are the imports that TypeScript drops as unused.
type File struct {
	Text       string
	Statements []js.Stmt

	ast   js.AST
	lines func() excerpt.Lines
	names
}

// Parse takes a module and CommonJS alike. Its error is a *SyntaxError, or is ErrUnread.
func Parse(text string, syntax Syntax) (*File, error) {
	if len(text) > maxSize || nestedTooDeeply(text) {
		return nil, ErrUnread
	}
	var file *File
	done := make(chan error, 1)
	go func() {
		var err error
		file, err = parse(text, syntax)
		done <- err
	}()
	select {
	case err := <-done:
		return file, err
	case <-time.After(patience):
		return nil, ErrUnread
	}
}

func parse(text string, syntax Syntax) (file *File, err error) {
	defer func() {
		if cause := recover(); cause != nil { // esbuild's own callers do the same
			file = nil
			err = fmt.Errorf("%w: %v", ErrUnread, cause)
		}
	}()
	log := logger.NewDeferLog(logger.DeferLogNoVerboseOrDebug, nil)
	ast, ok := js_parser.Parse(log, logger.Source{Index: 1, Contents: text}, syntax.options())
	for _, message := range log.Done() {
		if at := message.Data.Location; message.Kind == logger.Error && at != nil {
			return nil, &SyntaxError{Line: min(at.Line, excerpt.LineAt(text, len(text))), Problem: message.Data.Text}
		}
	}
	if !ok {
		return nil, ErrUnread
	}
	file = &File{Text: text, ast: ast}
	file.lines = sync.OnceValue(func() excerpt.Lines { return excerpt.NewLines(text) })
	for _, part := range ast.Parts {
		file.Statements = append(file.Statements, part.Stmts...)
	}
	file.index()
	return file, nil
}

func (s Syntax) options() js_parser.Options {
	options := config.Options{
		Defines:             &config.ProcessedDefines{},
		TS:                  config.TSOptions{Parse: s.Types},
		JSX:                 config.JSXOptions{Parse: s.JSX, Preserve: true},
		OmitRuntimeForTests: true, // or esbuild's helpers would be among the imports
	}
	if s.ParameterDecorators {
		options.TS.Config.ExperimentalDecorators = config.True
	}
	return js_parser.OptionsFromConfig(&options)
}

func nestedTooDeeply(text string) bool {
	depth := 0
	start := 0
	for i := range len(text) {
		switch text[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth = max(0, depth-1)
		case ';', ',':
			start = i
		}
		if depth > maxNesting || i-start > maxStretch {
			return true
		}
	}
	return false
}

// Line returns the line of a place, from 1.
func (f *File) Line(at logger.Loc) int { return f.lines().At(int(at.Start)) }

// Before returns the end of the text between two places.
func (f *File) Before(from, to logger.Loc) string {
	const most = 200
	return f.Text[min(max(from.Start, to.Start-most), to.Start):to.Start]
}

// ModuleSyntax returns the first thing that only an ES module may have, and its line; or "".
func (f *File) ModuleSyntax() (what string, line int) {
	for _, s := range f.Statements {
		if _, ok := s.Data.(*js.SImport); ok {
			return "an import statement", f.Line(s.Loc)
		}
	}
	if keyword := f.ast.ExportKeyword; keyword.Len > 0 {
		return "an export statement", f.Line(keyword.Loc)
	}
	if keyword := f.ast.TopLevelAwaitKeyword; keyword.Len > 0 {
		return "await outside a function", f.Line(keyword.Loc)
	}
	return "", 0
}
