package lang

import "skill-publish-verify/internal/skill"

// Loader says how to start a language's code in a job. Any of its parts may be nil.
type Loader struct {
	// Script returns commands that load a script, in the script's own folder, without doing its work.
	// There are none if that cannot be done.
	Script func(s *skill.Skill, script *Script) [][]string
	// Example returns what runs the imports of a block of code, if any is of the skill's own code.
	// locate gives the absolute path that a path in the block stands for.
	Example func(s *skill.Skill, block *skill.Block, locate func(written string) string) (Example, bool)
	// Lead returns the words that start a script in a job, for those that the documents have.
	// It changes only a launcher for which the job's own interpreter stands in.
	Lead func(written []string) []string
	// Environment returns the folder in which a command makes an environment, for which the job's own stands in.
	Environment func(args []string) (dir string, ok bool)
	// Command returns the words that run one of Language.Commands without installing it.
	Command func(s *skill.Skill, c Command) []string
	// Task returns the entry of one of the skill's manifests that a command runs, as "npm run build" does.
	// dir is the skill's folder that the documents have changed to, or "".
	Task func(s *skill.Skill, dir string, args []string) (Task, bool)
}

// Example is the imports of a block of code.
type Example struct {
	// Line and Text are those of the first import of the skill's own code, and Script is the file that it loads.
	Line   int
	Text   string
	Script string
	// Argv runs the imports in Dir, which is relative to the skill.
	Argv []string
	Dir  string
}

// Task is a named command of a manifest.
type Task struct {
	Name string
	// Dir is where it is run, relative to the skill.
	Dir string
}

// JobLead is Loader.Lead for any language.
func (set Set) JobLead(written []string) []string {
	for _, l := range set {
		if l.Loader.Lead != nil && len(written) > 0 {
			written = l.Loader.Lead(written)
		}
	}
	return written
}

// Environment is Loader.Environment for any language.
func (set Set) Environment(args []string) (dir string, ok bool) {
	for _, l := range set {
		if l.Loader.Environment != nil && !ok {
			dir, ok = l.Loader.Environment(args)
		}
	}
	return dir, ok
}

// Task is Loader.Task for any language.
func (set Set) Task(s *skill.Skill, dir string, args []string) (task Task, ok bool) {
	for _, l := range set {
		if l.Loader.Task != nil && !ok {
			task, ok = l.Loader.Task(s, dir, args)
		}
	}
	return task, ok
}
