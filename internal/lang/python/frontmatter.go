package python

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
)

// readFrontmatter reads the key "dependencies", which has no standard form.
func readFrontmatter(front skill.Frontmatter) *manifest {
	m := &manifest{source: sourceFrontmatter}
	field, ok := front.Get("dependencies")
	if !ok {
		return m
	}
	walk(field.Value, nil, func(entry string, groups []string) {
		isPython := !slices.ContainsFunc(groups, func(group string) bool { return !isPythonGroup(group) })
		if isPython {
			m.add(entry, skill.Place{File: skill.FileName, Line: field.Line})
		} else if entry != "" {
			m.others = append(m.others, other{text: entry, program: m.programIn(entry)})
		}
	})
	return m
}

var (
	isPythonGroup = lang.OneOf("python", "pip", "pypi", "packages", "python-packages", "required", "uv")
	versionOnly   = lazy.Regexp(`^(?:[<>=!~^]+\s*\d.*|\d[\d.*]*|\*|)$`)
)

// walk visits each entry below a node, with the normalised keys that it is grouped under.
func walk(node *yaml.Node, groups []string, visit func(entry string, groups []string)) {
	var entries []string
	switch node.Kind {
	case yaml.ScalarNode:
		if node.Tag != "!!null" {
			entries = splitEntries(node.Value)
		}
	case yaml.SequenceNode:
		for _, item := range node.Content {
			if item.Kind == yaml.ScalarNode {
				entries = append(entries, item.Value)
			} else {
				walk(item, groups, visit)
			}
		}
	case yaml.MappingNode:
		walkMapping(node, groups, visit)
	}
	for _, entry := range rejoin(entries) {
		visit(entry, groups)
	}
}

// walkMapping reads one package as {name, version}, a table of names and versions, or groups.
func walkMapping(node *yaml.Node, groups []string, visit func(entry string, groups []string)) {
	var entry struct{ Name, Version string }
	if node.Decode(&entry) == nil && entry.Name != "" {
		visit(strings.TrimSpace(entry.Name+versionSpec(entry.Version)), groups)
		return
	}
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0].Value
		value := pair[1]
		if value.Kind == yaml.ScalarNode && versionOnly().MatchString(value.Value) {
			visit(strings.TrimSpace(key+versionSpec(value.Value)), groups)
		} else {
			walk(value, append(slices.Clip(groups), lang.Normalize(key)), visit)
		}
	}
}

// splitEntries splits a list that is written as one string.
func splitEntries(list string) []string {
	list = strings.TrimSpace(list)
	// A flow list that YAML rejects, such as [a[x], b], arrives as a string.
	if strings.HasPrefix(list, "[") && strings.HasSuffix(list, "]") {
		list = list[1 : len(list)-1]
	}
	entries := strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == '\n' || r == '，' })
	for i, entry := range entries {
		entries[i] = unquote(strings.TrimPrefix(strings.TrimSpace(entry), "- "))
	}
	return entries
}

func unquote(entry string) string {
	last := len(entry) - 1
	if last >= 1 && entry[0] == entry[last] && (entry[0] == '"' || entry[0] == '\'') {
		return entry[1:last]
	}
	return entry
}

// rejoin mends entries that were split at a comma of their own, as in "a>=1,<2" and "b[x,y]".
func rejoin(parts []string) []string {
	var entries []string
	for _, part := range parts {
		part = strings.TrimSpace(part)
		if last := len(entries) - 1; last >= 0 && continues(entries[last], part) {
			entries[last] += "," + part
		} else {
			entries = append(entries, part)
		}
	}
	return entries
}

func continues(entry, part string) bool {
	inBrackets := strings.LastIndexAny(entry, "[(") > strings.LastIndexAny(entry, "])")
	return part != "" && (inBrackets || strings.ContainsAny(part[:1], "<>=!~"))
}
