package programs

import (
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"

	"skill-publish-verify/internal/sys/shell"
)

var (
	//go:embed stock.txt
	stockList string
	//go:embed interpreters.txt
	interpreterTable string

	baseSystem = sync.OnceValue(func() map[string]bool { return wordsOf(stockList) })
)

// wordsOf returns the words of a data file, less its comments.
func wordsOf(list string) map[string]bool {
	words := map[string]bool{}
	for line := range strings.Lines(list) {
		line, _, _ = strings.Cut(line, "#")
		for word := range strings.FieldsSeq(line) {
			words[word] = true
		}
	}
	return words
}

func (p *Programs) isStock(name string) bool {
	if baseSystem()[name] || strings.HasSuffix(name, ".exe") {
		return true
	}
	// A trace gives the file that a link leads to, as python3.12 is for python3.
	unversioned := strings.TrimRight(name, "0123456789.")
	return p.interpreters()[name] || p.interpreters()[unversioned]
}

// findInterpreters returns the programs that run the skill's own scripts, and those that come with them.
func (p *Programs) findInterpreters() map[string]bool {
	found := map[string]bool{}
	extensions := map[string]bool{}
	for _, script := range p.skill.Scripts {
		extensions[strings.ToLower(path.Ext(script.Name))] = true
		if words := shell.Unwrap(shell.Shebang(p.skill.Shebang(script.Name))); len(words) > 0 {
			found[path.Base(words[0])] = true
		}
	}
	for line := range strings.Lines(interpreterTable) {
		left, right, _ := strings.Cut(line, ":")
		commands := strings.Fields(right)
		if strings.HasPrefix(line, "#") || len(commands) == 0 {
			continue
		}
		isShipped := slices.ContainsFunc(strings.Fields(left), func(e string) bool { return extensions[e] })
		if isShipped || found[commands[0]] {
			for _, command := range commands {
				found[command] = true
			}
		}
	}
	return found
}
