package node

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/lazy"
)

var (
	plainTask    = lazy.Regexp(`^[a-z][\w:.-]*$`)
	isCommonTask = lang.OneOf("build", "check", "clean", "deploy", "dev", "format", "lint", "preview", "serve", "start",
		"test", "typecheck", "watch")
	namesFolder       = lang.OneOf("--prefix", "--dir", "--cwd", "-C")
	namesMember       = lang.OneOf("--workspace", "--filter", "-F")
	choosesAllMembers = lang.OneOf("--workspaces", "-ws", "--recursive", "-r")
	// isImpliedTask is for those that npm has without an entry.
	isImpliedTask = lang.OneOf("env", "restart", "start")
)

// calledTask reads "npm run X" and "pnpm run X". Yarn and Bun run a file or a program of that name too.
func calledTask(args []string) (lang.TaskCall, bool) {
	name, _ := taskName(args)
	isRun := slices.Contains(args, "run") || slices.Contains(args, "run-script")
	if !plainTask().MatchString(name) || !isRun || args[0] != "npm" && args[0] != "pnpm" || isImpliedTask(name) {
		return lang.TaskCall{}, false
	}
	family, _, _ := strings.Cut(name, ":")
	call := lang.TaskCall{Name: name, Common: isCommonTask(family)}
	for i := 1; i < len(args) && args[i] != "--"; i++ {
		option, value, isJoined := strings.Cut(args[i], "=")
		switch {
		case namesFolder(option) && isJoined:
			call.Folder = value
		case namesFolder(args[i-1]):
			call.Folder = args[i]
		case namesFolder(option), option == "-s", option == "--silent":
		case strings.HasPrefix(option, "-"): // it may choose a workspace, or allow the entry to be absent
			return lang.TaskCall{}, false
		}
	}
	return call, true
}

func tasksIn(s *skill.Skill, dir string) (lang.TaskList, bool) {
	var manifest struct{ Scripts map[string]string }
	file := path.Join(dir, PackageJSON)
	text, _ := s.Read(file)
	if json.Unmarshal([]byte(text), &manifest) != nil {
		return lang.TaskList{}, false
	}
	return lang.TaskList{Manifest: file, Names: slices.Sorted(maps.Keys(manifest.Scripts))}, true
}
