package lang

import (
	"context"
	"slices"

	"skill-publish-verify/internal/skill"
)

// ParseRequest is what a language's Parser is given.
type ParseRequest struct {
	// Skills come together, so that a language which needs its interpreter can start that once.
	Skills    []*skill.Skill
	Toolchain Toolchain
	// Languages are all that there are, since a script may run one in another.
	Languages Set
}

// Parse returns what a published file shows, or nil if it cannot be read.
type Parse func(s *skill.Skill, name string) *Source

// EachFile returns a Language.Parser for a language that needs nothing to be made ready.
func EachFile(parse Parse) func(context.Context, ParseRequest) (Parse, error) {
	return func(context.Context, ParseRequest) (Parse, error) { return parse, nil }
}

// Sources is the code of one skill. Each file is parsed once, when it is first asked for.
type Sources struct {
	Skill      *skill.Skill
	Languages  Set
	Toolchains Toolchains

	parsers map[*Language]Parse
	parsed  map[string]*Source
}

// Parse returns the Sources of each skill. A language that needs a toolchain and has none is not parsed.
func (set Set) Parse(ctx context.Context, toolchains Toolchains, skills ...*skill.Skill) ([]*Sources, error) {
	parsers := map[*Language]Parse{}
	for _, l := range set {
		toolchain, found := toolchains[l]
		if l.Parser == nil || l.Locate != nil && !found {
			continue
		}
		parse, err := l.Parser(ctx, ParseRequest{Skills: skills, Toolchain: toolchain, Languages: set})
		if err != nil {
			return nil, err
		}
		parsers[l] = parse
	}
	all := make([]*Sources, len(skills))
	for i, s := range skills {
		all[i] = &Sources{Skill: s, Languages: set, Toolchains: toolchains, parsers: parsers}
		all[i].parsed = map[string]*Source{}
	}
	return all, nil
}

// Of returns what a published file shows, or nil if it is not parsed.
func (s *Sources) Of(name string) *Source {
	source, done := s.parsed[name]
	if done {
		return source
	}
	if parse := s.parsers[s.Languages.Of(s.Skill, name)]; parse != nil {
		source = parse(s.Skill, name)
	}
	s.parsed[name] = source
	return source
}

// AlwaysLoaded returns the files given, and those that running them is sure to load.
func (s *Sources) AlwaysLoaded(names ...string) map[string]bool {
	return s.follow(names, func(imp Import) bool { return imp.Required(false) })
}

// MaybeLoaded returns the files given, and all that running them may load.
func (s *Sources) MaybeLoaded(names ...string) map[string]bool {
	return s.follow(names, func(Import) bool { return true })
}

func (s *Sources) follow(names []string, followed func(Import) bool) map[string]bool {
	reached := map[string]bool{}
	for queue := slices.Clone(names); len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if reached[name] {
			continue
		}
		reached[name] = true
		source := s.Of(name)
		if source == nil {
			continue
		}
		for _, imp := range source.Imports {
			if followed(imp) {
				queue = append(queue, imp.Files...)
			}
		}
	}
	return reached
}
