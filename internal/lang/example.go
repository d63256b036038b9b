package lang

// BrokenImport is an import of the skill's own code, in a block of SKILL.md, that cannot work.
type BrokenImport struct {
	Line int
	// Subject is what is to be mended: the absent name or module, or the module that cannot be loaded.
	Subject string
	Problem string
	Fix     string
}
