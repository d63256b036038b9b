package node

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill/edit"
)

var lockFiles = []string{"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock"}

// edits declares a package for a file. A name that is not known may be an alias or a private package,
// and whoever had it on the registry would then get to run code.
func (s *supplier) edits(e *edit.Editor, file, name string) edit.Fix {
	version, known := s.versionFor(name)
	if !known || s.Skill.HasFile(path.Join(path.Dir(file), name+path.Ext(file))) || s.origin(file, name).Local {
		return edit.Fix{}
	}
	home := s.homeOf(file)
	member := strconv.Quote(name) + ": " + strconv.Quote(version)
	fix := edit.New("added "+name+" to "+home, s.addDependency(e, home, member)...)
	for _, base := range lockFiles {
		if lock := path.Join(path.Dir(home), base); s.Skill.HasFile(lock) {
			fix.Next = "run `" + s.manifest(home).installCommand() + "` to renew " + lock
		}
	}
	if s.isMentioned() {
		return fix
	}
	return edit.All(fix, e.InstallLine(s.manifest(home).installCommand()))
}

// versionFor returns the range that another package.json of the skill gives, or else any version of a known package.
func (s *supplier) versionFor(name string) (version string, known bool) {
	at := slices.IndexFunc(s.Promised().Packages, func(r lang.Requirement) bool { return r.Name == name })
	if at < 0 {
		return "*", isWellKnown(name)
	}
	version = strings.TrimPrefix(s.Promised().Packages[at].Text, name+"@")
	return version, version == "*" || plainVersion().MatchString(version)
}

func (s *supplier) addDependency(e *edit.Editor, home, member string) []edit.Edit {
	if !s.Skill.Has(home) {
		t, create := e.Create(home, "{\n  \"private\": true,\n  \"dependencies\": {\n    "+member+"\n  }\n}\n")
		if t == nil {
			return nil
		}
		return []edit.Edit{create}
	}
	t := e.Open(home)
	if t == nil || len(s.manifest(home).refusals) > 0 {
		return nil
	}
	top, err := hujson.Parse([]byte(t.Content))
	if err != nil {
		return nil
	}
	newLine, indent := layoutOf(&top)
	if list := top.Find("/dependencies"); list != nil {
		return addMember(t, list, member, newLine+indent, indent)
	}
	member = `"dependencies": {` + newLine + indent + indent + member + newLine + indent + "}"
	return addMember(t, &top, member, newLine, indent)
}

// layoutOf returns the line end and the indentation of an object's members. Both are "" if it is on one line.
func layoutOf(value *hujson.Value) (newLine, indent string) {
	object, ok := value.Value.(*hujson.Object)
	if !ok || len(object.Members) == 0 {
		return "\n", "  "
	}
	before := string(object.Members[0].Name.BeforeExtra)
	at := strings.LastIndexByte(before, '\n')
	if at < 0 {
		return "", ""
	}
	return "\n", before[at+1:]
}

// addMember ends an object with a member. margin is what begins the line of the object's closing brace.
// The edit replaces a character, since two at once could repeat a key.
func addMember(t *edit.Text, value *hujson.Value, member, margin, indent string) []edit.Edit {
	object, ok := value.Value.(*hujson.Object)
	if !ok {
		return nil
	}
	if len(object.Members) == 0 {
		return []edit.Edit{t.Replace(value.StartOffset, value.EndOffset, "{"+margin+indent+member+margin+"}")}
	}
	gap := " "
	if newLine, own := layoutOf(value); newLine != "" {
		gap = newLine + own
	}
	end := object.Members[len(object.Members)-1].Value.EndOffset
	return []edit.Edit{t.Replace(end-1, end, t.Content[end-1:end]+","+gap+member)}
}
