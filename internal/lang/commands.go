package lang

// Command is a program that a manifest declares, and that installing its package puts on PATH.
type Command struct {
	Name string
	// Manifest is the published file that declares it, and Package the name that it gives the whole.
	Manifest string
	Package  string
	// Target is the path of the file that it runs, which may not be published; "" if the manifest gives no path.
	Target string
	// Entry is the function that it calls, as the manifest writes it; "" if it runs Target as a script.
	Entry string
	// Install is a shell line that makes the command from the manifest's folder.
	Install string
	// Build is the line that builds the package, if there is one, and BuildsOnInstall is set if installing does that.
	Build           string
	BuildsOnInstall bool
}

// TaskCall is a command that runs an entry of a manifest.
type TaskCall struct {
	Name string
	// Folder is the path by which an option names the manifest's folder, or "".
	Folder string
	// Common is set for a name that any project may have, such as "build".
	Common bool
}

// TaskList is the entries of one manifest.
type TaskList struct {
	Manifest string
	Names    []string
}
