package programs

import (
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/sys/wordsearch"
)

var (
	//go:embed words.txt
	wordList string

	everydayWords = sync.OnceValue(func() map[string]bool { return wordsOf(wordList) })

	aboutNeeds = lazy.Regexp(`(?i)\b(?:install\w*|require[sd]?|requirements?|prerequisites?|dependenc\w+)\b`)
	// beforeTool and afterTool match what stands beside a word that is meant as a program.
	beforeTool = lazy.Regexp(`\b(?:needs?|uses?|using|with|via|runs?|calls?)\W+$`)
	afterTool  = lazy.Regexp(`^\W{0,3}(?:cli|commands?|tool|toolchain|binary|program|utility|v?\d+[.+])`)

	isMetadataFile = lang.OneOf("brewfile", "aptfile", "skill.json", "_meta.json", "plugin.json", "skill.yaml")
)

func (p *Programs) readStatements() string {
	var all strings.Builder
	all.WriteString(p.skill.Documents())
	for _, name := range p.skill.Files {
		states := languages.All.IsManifest(name) || isMetadataFile(strings.ToLower(path.Base(name)))
		if states && !skill.IsSample(name) {
			text, _ := p.skill.Read(name)
			all.WriteString(text + "\n")
		}
	}
	return strings.ToLower(all.String())
}

func (p *Programs) isDocumented(program string) bool {
	if len(p.files().named[program]) > 0 || p.isInPluginBin(program) {
		return true
	}
	return slices.ContainsFunc(lang.ProgramNames(program), func(name string) bool {
		name = strings.ToLower(name)
		return p.mentions(name) || p.isPromised(name)
	})
}

func (p *Programs) isPromised(name string) bool {
	name = lang.Normalize(name)
	return slices.ContainsFunc(p.promisedPackages(), func(r lang.Requirement) bool {
		return !r.InSentence && lang.Normalize(path.Base(r.Name)) == name
	})
}

func (p *Programs) promisedPackages() []lang.Requirement {
	var all []lang.Requirement
	for _, l := range languages.All {
		all = append(all, p.skill.Needs().For(l).Packages...)
	}
	return all
}

// mentions reports whether the skill names a program or a package, given in lower case.
func (p *Programs) mentions(name string) bool {
	text := p.statements()
	if !everydayWords()[name] {
		spaced := strings.ReplaceAll(name, "-", " ")
		return wordsearch.Exact.Has(text, name) || wordsearch.Exact.Has(text, spaced)
	}
	if !wordsearch.Exact.Has(text, name) {
		return false
	}
	return p.isInFrontmatter(name) || slices.ContainsFunc(p.skill.Files, func(file string) bool {
		return skill.IsDocument(file) && slices.ContainsFunc(p.skill.Document(file).Blocks, func(b *skill.Block) bool {
			return namesAsTool(b, name)
		})
	})
}

// isInFrontmatter reports whether a field that states needs has a name.
func (p *Programs) isInFrontmatter(name string) bool {
	return slices.ContainsFunc(p.skill.Front.Fields, func(field skill.Field) bool {
		switch field.Key {
		case "name", "license", "tags", "keywords", "triggers":
			return false
		case "description":
			return isToolIn(strings.ToLower(field.Value.Value), name)
		}
		return hasValue(field.Value, name)
	})
}

func hasValue(node *yaml.Node, name string) bool {
	return wordsearch.AnyCase.Has(node.Value, name) ||
		slices.ContainsFunc(node.Content, func(child *yaml.Node) bool { return hasValue(child, name) })
}

// namesAsTool reports whether a block may mean an everyday word as a program.
func namesAsTool(b *skill.Block, name string) bool {
	text := strings.ToLower(b.Text)
	if !wordsearch.Exact.Has(text, name) {
		return false
	}
	for _, command := range b.Commands() {
		args := shell.Unwrap(command.Args)
		_, installs := languages.All.Install(command)
		if len(args) > 0 && strings.EqualFold(args[0], name) || installs && slices.Contains(args, name) {
			return true
		}
	}
	if b.Code {
		return false
	}
	underNeeds := len(b.Headings) > 1 && aboutNeeds().MatchString(b.Headings[len(b.Headings)-1])
	return underNeeds || isToolIn(text, name)
}

func isToolIn(prose, name string) bool {
	for _, sentence := range skill.Sentences(prose) {
		if wordsearch.Exact.Has(sentence, name) && aboutNeeds().MatchString(sentence) {
			return true
		}
		for at := range wordsearch.Exact.Offsets(sentence, name) {
			before := sentence[max(0, at-20):at]
			after := sentence[at+len(name):]
			if beforeTool().MatchString(before) || afterTool().MatchString(after) {
				return true
			}
		}
	}
	return false
}

// statesNeed reports whether a value of the frontmatter, under some key, says that a user needs a program.
func statesNeed(key string, node *yaml.Node, name string) bool {
	if lang.OneOf("compatibility", "requires", "bins", "anyBins", "dependencies")(key) {
		return hasValue(node, name)
	}
	return hasValueUnder(node, func(key string, value *yaml.Node) bool { return statesNeed(key, value, name) })
}

// hasValueUnder reports whether a test holds of some entry of a mapping.
func hasValueUnder(node *yaml.Node, test func(key string, value *yaml.Node) bool) bool {
	if node.Kind != yaml.MappingNode {
		return false
	}
	for pair := range slices.Chunk(node.Content, 2) {
		if test(pair[0].Value, pair[1]) {
			return true
		}
	}
	return false
}
