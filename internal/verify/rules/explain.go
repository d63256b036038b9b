package rules

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"skill-publish-verify/internal/jobenv"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/lang/languages"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/shell"
	"skill-publish-verify/internal/verify/observe"
)

// explain works out what a failure came of: from the interpreter's own report where there is one,
// then from what the process was seen to try, and last from its words. It may sharpen f.at.
func (in *inquiry) explain(f *failure) lack {
	p := f.process
	if absent := in.absentProgramBehind(f); absent != "" {
		return lack{lang.NoProgram, absent}
	}
	if f.hasOwnCrash() && p.Crash.Reason != "" {
		return lack{p.Crash.Reason, p.Crash.Subject}
	}
	if p != nil && endingOf(p) == refused {
		return lack{}
	}
	if c := f.call; c != nil && f.step.planned != nil && in.refusalOf(c) != "" && in.wordNotInCode(c) != "" {
		return lack{} // the keys and programs that its usage names are not why it stopped
	}
	explainers := []func(*failure) lack{in.failedImport, in.failedSpawn, in.absentScript, in.machineWords}
	if !f.hasOwnCrash() {
		// A script that stopped by its own choice says why in its own words.
		explainers = append(explainers, in.soughtProgram, in.wantedVariable, in.unfoundFile, in.silentRead)
	}
	for _, explainer := range explainers {
		if found := explainer(f); found.reason != "" {
			return found
		}
	}
	return lack{}
}

func (f *failure) hasOwnCrash() bool {
	return f.process != nil && f.process.Crash != nil && f.process.Crash.Reason != lang.ChildFailed
}

// words returns the text that may explain a failure. Other processes of its step cannot speak for one that crashed.
func (f *failure) words() string {
	if f.hasOwnCrash() {
		return f.process.Crash.Message
	}
	return f.step.Output()
}

// failedImport finds an import that the skill's code caught, only to give up.
func (in *inquiry) failedImport(f *failure) lack {
	if f.call == nil {
		return lack{}
	}
	for _, load := range slices.Backward(f.call.Loads) {
		at := skill.Place{File: in.Skill.Published(load.By.File), Line: load.By.Line}
		if load.File != "" || at.File == "" {
			continue
		}
		// An import that reading takes for optional may still be checked for, further down.
		imp, known := in.Skill.importAt(at)
		isNeeded := known && !imp.Optional && imp.Guarded
		origin := in.Skill.origin(f.call.language(), at.File, load.Module, "")
		isNamed := f.call.Crash == nil && namesModule(lastLines(*f.step.Step), origin)
		if isNeeded && f.call.Crash == nil || isNamed {
			f.at = at
			return lack{lang.NoModule, load.Module}
		}
	}
	return lack{}
}

// namesModule reports whether a script's last words ask for a module to be installed.
func namesModule(words string, origin lang.Origin) bool {
	asks := strings.Contains(strings.ToLower(words), "install") || hasWord(words, "required")
	return asks && strings.Contains(strings.ToLower(words), strings.ToLower(origin.Name))
}

// failedSpawn finds a program that the skill's code tried to start, and then named in giving up.
func (in *inquiry) failedSpawn(f *failure) lack {
	if f.call == nil {
		return lack{}
	}
	for _, spawn := range slices.Backward(f.call.Spawns) {
		at := in.Skill.placeOf(f.call, spawn.By)
		if program := in.programNotStarted(spawn, f); program != "" && at.File != "" {
			f.at = at
			return lack{lang.NoProgram, program}
		}
	}
	return lack{}
}

func (in *inquiry) programNotStarted(spawn lang.Spawn, f *failure) string {
	if spawn.NotFound && namesProgram(f.words(), spawn.Argv[0]) {
		return spawn.Argv[0]
	}
	for _, c := range shell.Commands(spawn.Argv) {
		if len(c.Args) > 0 && saysNotFound(f.words(), c.Args[0]) && !in.Job.hasProgram(c.Args[0]) {
			return c.Args[0]
		}
	}
	return ""
}

func namesProgram(words, program string) bool {
	return slices.ContainsFunc(lang.ProgramNames(path.Base(program)), func(name string) bool {
		return hasWord(words, name)
	})
}

// absentScript finds that the agent tried to run a script which is not there.
func (in *inquiry) absentScript(f *failure) lack {
	if f.call != nil || f.process == nil || f.process.Script == "" || f.process.Code != "" {
		return lack{}
	}
	return lack{lang.NoFile, f.process.Script}
}

// machineWords finds a line that says the network, the disk or the sandbox was in the way.
func (in *inquiry) machineWords(f *failure) lack {
	output := f.words()
	line := cmp.Or(noNetwork().FindString(output), obstacle().FindString(output))
	if f.step.planned != nil {
		line = cmp.Or(line, refusedBind().FindString(f.step.Output()))
	}
	if !f.hasOwnCrash() && slices.ContainsFunc(f.step.Ran, isFailedInstall) {
		line = cmp.Or(line, jobenv.Obstacle(output), in.Job.IndexFault)
	}
	if line != "" {
		return lack{lang.NoNetwork, line}
	}
	for _, word := range slices.Backward(pathsIn(output, refusedWrite())) {
		isOutside := (path.IsAbs(word) || strings.HasPrefix(word, "../")) && !disk.Within(in.Skill.JobDir, word)
		if isOutside && f.step.ExitCode != proc.ExitCannotRun {
			return lack{lang.WriteRefused, word}
		}
	}
	return lack{}
}

func isFailedInstall(p observe.Process) bool {
	_, _, installs := installOf(&p)
	return installs && endingOf(&p).failed()
}

// soughtProgram finds a program that a failing script looks for, names in its complaint, and would not find.
func (in *inquiry) soughtProgram(f *failure) lack {
	if f.call == nil {
		return lack{}
	}
	for _, program := range in.Skill.Programs.LookedFor(f.call.script) {
		if !in.Job.hasProgram(program) && namesProgram(lastLines(*f.step.Step), program) {
			return lack{lang.NoProgram, program}
		}
	}
	return lack{}
}

// wantedVariable finds a documented variable that a failure names, or a key that it asks for.
func (in *inquiry) wantedVariable(f *failure) lack {
	words := lastLines(*f.step.Step)
	names := variableName().FindAllString(words, maxLinesRead)
	if wantsKey().MatchString(words) { // "Please provide an API key"
		for _, name := range variableName().FindAllString(in.Skill.Text, -1) {
			if lang.IsSecretName(name) {
				names = append(names, name)
			}
		}
	}
	for _, name := range names {
		if in.lacksVariable(*f, name) && (lang.IsSecretName(name) || in.reads(f.call, name)) {
			return lack{lang.NoVariable, name}
		}
	}
	return lack{}
}

// unfoundFile finds a path that a failure says is not there, if that may be the skill's concern.
func (in *inquiry) unfoundFile(f *failure) lack {
	for _, word := range pathsIn(f.step.Output(), noFile()) {
		name := in.Skill.Named(word, f.dir())
		if in.Skill.Has(path.Clean(word)) || name != "" && !in.Skill.Has(name) {
			return lack{lang.NoFile, word}
		}
	}
	return lack{}
}

// dir returns the directory that the failing process ran in, or "".
func (f *failure) dir() string {
	if f.process == nil {
		return ""
	}
	return f.process.Dir
}

// silentRead finds the read in a shell script that failed without a word, as one does at the end of its input.
func (in *inquiry) silentRead(f *failure) lack {
	if f.call == nil || f.call.ExitCode != 1 || f.step.Stderr != "" || !languages.All.IsShell(f.call.script) {
		return lack{}
	}
	text := in.Skill.text(f.call.script)
	commands, _ := shell.Parse(text)
	for _, c := range commands {
		at := skill.Place{File: f.call.script, Line: c.Line}
		line := strings.TrimSpace(in.Skill.Line(at))
		if strings.HasPrefix(line, "read ") && !strings.Contains(line, "<") {
			f.at = at
			return lack{reason: lang.NoInput}
		}
	}
	return lack{}
}
