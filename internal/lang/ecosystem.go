package lang

import (
	"context"
	"slices"
	"strings"

	"skill-publish-verify/internal/finding"
	"skill-publish-verify/internal/skill"
	"skill-publish-verify/internal/skill/edit"
	"skill-publish-verify/internal/sys/lazy"
)

// Ecosystem is a language's packages: how a skill asks for them, and how they are installed.
type Ecosystem interface {
	// Declared returns what the skill's manifests ask for.
	Declared(s *skill.Skill) Mentions
	// InFile returns what else one published file, of any language, says of packages.
	InFile(s *skill.Skill, name string) Mentions
	// InInstall returns what is named by text that holds install commands.
	// arguments are the packages that it gives to the language's Installers.
	InInstall(text string, arguments []Argument) Mentions
	// Undeclared returns the imports that no promised or installed package supplies.
	Undeclared(survey *Survey) []Undeclared
	// Refused returns the parts of the skill's manifests that their installers would not take.
	Refused(survey *Survey) []Refusal
	// Undocumented returns the manifests with packages that no document has a user install.
	Undocumented(survey *Survey) []Manifest
	// Import says where a module that a published file imports should come from. The module is as the file or the
	// interpreter names it. installedAs, if not "", is a package that was seen to provide it, for the fix to name.
	Import(survey *Survey, file, module, installedAs string) Origin
	// Provider returns the installed package that a loaded file, given by its absolute path, belongs to.
	// It reports false for the standard library, and for a file that is in no package.
	Provider(survey *Survey, importer, loaded string) (Provider, bool)
	// Install installs what the skill declares, and adds to result. A dependency
	// that fails is part of the result, and stops nothing else. One that works goes in result.Installed.
	Install(ctx context.Context, request *InstallRequest, result *Installation) error
}

// Manifest is a published list of dependencies.
type Manifest struct {
	File string
	// Command installs it, from the skill's folder.
	Command string
	// Faulty is set if some installer refuses it, so that Command may fail.
	Faulty bool
}

// Supply says how surely the promised packages provide a module.
type Supply int

// Degrees of supply.
const (
	Unsupplied Supply = iota
	MaybeSupplied
	Supplied
)

// Origin is where an imported module should come from.
type Origin struct {
	// Name is the top-level module or the package, as findings name it. It is "" for a path.
	Name string
	// Standard is set for the language's own library, and Local for code that the skill ships.
	Standard bool
	Local    bool
	// Supply is Supplied if the importing file is promised the module's package, installed or not, or an installed
	// package that it is promised brings it. It is MaybeSupplied only through a package that is not installed.
	Supply Supply
	// Misplaced, if not "", is a clause that says where the skill does name the package, and why that does not count.
	Misplaced string
	// Fix says how to declare it, in the place that this file's supply is read from.
	Fix string
}

// Provider is an installed package.
type Provider struct {
	Name string
	// Accounted is set if the skill promises it to the importing file, or promises a package that needs it.
	Accounted bool
}

// Mentions are the packages that some part of a skill names.
type Mentions struct {
	Packages []Requirement
	// Names are normalised names that count as documented, and are not to be installed.
	Names []string
	// Prose is text in which every word counts so, unless the text denies it.
	Prose []string
}

// Argument is a word of an install command that names packages.
type Argument struct {
	Text string
	skill.Place
	// InSentence is set if the command has no code markup, so that any word after it may be taken for a package.
	InSentence bool
	// Installer is the program that the command starts with.
	Installer string
	// Inline is as in Requirement.
	Inline bool
}

// Locate returns a requirement that the argument names, with the argument's place.
func (a Argument) Locate(r Requirement) Requirement {
	r.File = a.File
	r.Line = a.Line
	r.InSentence = a.InSentence
	r.Installer = a.Installer
	r.Inline = a.Inline
	return r
}

// Requirement is one dependency.
type Requirement struct {
	// Text is what an installer is given. It never starts with an option, but for "-e PATH" and "-r URL".
	Text string `json:"text"`
	// Name is the package's name in the form that compares equal; "" for a bare path or URL.
	Name   string   `json:"name,omitempty"`
	Extras []string `json:"extras,omitempty"`
	// Conditional is set if it may be ruled out on this platform.
	Conditional bool `json:"conditional,omitempty"`
	// InSentence is as in Argument.
	InSentence bool `json:"in_sentence,omitempty"`
	// Installer is as in Argument, and "" for an entry of a manifest.
	Installer string `json:"-"`
	// Inline is set if only the command or the script that names it gets it, as with "uv run --with".
	Inline bool `json:"-"`
	// OnlyDocumented is set for a package that is installed though no manifest has it.
	OnlyDocumented bool     `json:"-"`
	Hashes         []string `json:"-"`
	File           string   `json:"file,omitempty"`
	Line           int      `json:"line,omitempty"`
}

// InFurtherDocument reports whether a document in a subfolder names it. Those show options, more than the set-up.
func (r Requirement) InFurtherDocument() bool {
	return skill.IsDocument(r.File) && strings.Contains(r.File, "/")
}

// Promised is all that a skill tells its users to install for one language.
type Promised struct {
	Packages []Requirement
	// Listed are sorted, normalised words that count as documented packages of any language.
	Listed []string
}

// Has reports whether a package is promised.
func (p Promised) Has(name string) bool {
	return slices.ContainsFunc(p.Packages, func(r Requirement) bool { return r.Name == name }) || p.Lists(name)
}

// Installs reports whether an install command in a document names a package.
func (p Promised) Installs(name string) bool {
	return slices.ContainsFunc(p.Packages, func(r Requirement) bool { return r.Name == name && r.Installer != "" })
}

// Lists reports whether a name is among the listed words.
func (p Promised) Lists(name string) bool {
	_, found := slices.BinarySearch(p.Listed, Normalize(name))
	return found
}

// Without returns p less the packages that drop selects.
func (p Promised) Without(drop func(Requirement) bool) Promised {
	p.Packages = slices.DeleteFunc(slices.Clone(p.Packages), drop)
	return p
}

var nameSeparators = lazy.Regexp(`[-_.]+`)

// Normalize returns a name in lower case, with one hyphen for each run of separators, as PEP 503 does.
func Normalize(name string) string {
	return strings.ToLower(nameSeparators().ReplaceAllString(name, "-"))
}

// Script is a file that using a skill may run.
type Script struct {
	Name string
	// Language and Source are nil if they are not known.
	Language *Language
	Source   *Source
	// Documented is set if following the documents runs it.
	Documented bool
	// Launchers has an entry for each documented command that runs it; "" for one with no launcher.
	Launchers []string
	// Direct is set if such a command runs it as a program, by its path.
	Direct bool
}

// IsShell reports whether a shell reads the script.
func (s *Script) IsShell() bool { return s.Language != nil && s.Language.Shell }

// Survey is what has been gathered of a skill, as one language needs it. It is not safe for concurrent use.
// Import and Provider remember what they find installed, so call them once nothing more will be.
type Survey struct {
	*Sources
	// Scripts are those in the language that have a Source.
	Scripts []*Script
	// Documented has the documented files of every language.
	Documented map[string]bool
	// Promised is slow the first time, and most skills need no packages.
	Promised func() Promised
	// Launches are those of the scripts of every language.
	Launches func() []Launch
	// Instructions returns the text of the documents, and of the scripts that they have a user run.
	Instructions func() string
	Toolchain    Toolchain
	// Installed is set if the skill is a job's copy, whose dependencies have been installed.
	Installed bool

	memo any
}

// Memo returns what the survey's Ecosystem keeps between calls, which build makes the first time.
func Memo[T any](survey *Survey, build func(*Survey) *T) *T {
	kept, ok := survey.memo.(*T)
	if !ok {
		kept = build(survey)
		survey.memo = kept
	}
	return kept
}

// Undeclared is an import of a package that the skill does not ask for.
type Undeclared struct {
	Kind *finding.Kind
	skill.Place
	Package string
	// MayCome is set if the message should say that it may come with another package.
	MayCome bool
	// Misplaced is as in Origin.
	Misplaced string
	// Certain is set if following the documents is sure to fail on it.
	Certain bool
	Fix     string
	// Edits returns what carries out Fix, if that has one right form.
	Edits func(*edit.Editor) edit.Fix
}
