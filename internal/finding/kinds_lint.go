package finding

import "skill-publish-verify/contract"

// Kinds that come from reading a skill.
var (
	FrontmatterInvalid = define(Kind{
		Name:      "frontmatter_invalid",
		From:      FromLint,
		Severity:  contract.SeverityError,
		ErrorWhen: "It is anything but a list or a mapping under `compatibility`.",
		Summary:   "The frontmatter is missing, or agents or installers cannot read it. An unknown key is no fault.",
		Example:   "`description: Use when: asked`; a key given twice, at any depth; a space after the first `---`.",
		Fix:       "Quote the value, or correct the YAML.",
	})
	DescriptionMissing = define(Kind{
		Name:     "description_missing",
		From:     FromLint,
		Severity: contract.SeverityError,
		Summary:  "The frontmatter has no description as text.",
		Example:  "`description: [a, b]`; `description: null`",
		Fix:      "Say what the skill does and when to use it.",
	})
	DescriptionTooLong = define(Kind{
		Name:     "description_too_long",
		From:     FromLint,
		Severity: contract.SeverityError,
		Summary:  "The description has more than 1,024 characters.",
		Example:  "A description that holds the whole procedure.",
		Fix:      "Move the details to the body.",
	})
	SkillMDCase = define(Kind{
		Name:     "skill_md_case",
		From:     FromLint,
		Severity: contract.SeverityError,
		Summary:  "`SKILL.md` is spelt in another letter case.",
		Example:  "`skill.md`",
		Fix:      "Run `git mv skill.md SKILL.md`.",
	})
	UnknownFlag = define(Kind{
		Name:     "unknown_flag",
		From:     FromLint,
		Severity: contract.SeverityError,
		Summary:  "A document gives a script a flag that it does not take: in a command, a list of options or a sentence.",
		Example:  "`python scripts/a.py --dest x`, where the argparse parser has only `--output`.",
		Fix:      "Correct the command, or add the flag.",
		Separate: true,
	})
	BadArguments = define(Kind{
		Name:     "bad_arguments",
		From:     FromLint,
		Severity: contract.SeverityError,
		Summary: "A script or an installer would refuse a documented command for its subcommand, a value, or a missing " +
			"or extra argument.",
		Example:  "`python scripts/a.py --format xml`, where the choices are `json` and `csv`.",
		Fix:      "Correct the command, or change the script to take it.",
		Separate: true,
	})
	NotExecutable = define(Kind{
		Name:     "not_executable",
		From:     FromLint,
		Severity: contract.SeverityError,
		Summary:  "A script is called directly, and cannot be run that way.",
		Example:  "`./scripts/a.sh` with no executable bit; `./scripts/a.py` with no `#!` line.",
		Fix:      "Run `chmod +x`, or call it through its interpreter.",
	})
	CRLFScript = define(Kind{
		Name:     "crlf_script",
		From:     FromLint,
		Severity: contract.SeverityError,
		Summary:  "Windows line ends break a script.",
		Example:  "A shell script that has them, or any script that has them and is called directly.",
		Fix:      "Convert it to LF.",
	})
	BadSymlink = define(Kind{
		Name:     "bad_symlink",
		From:     FromLint,
		Severity: contract.SeverityError,
		Summary:  "A link will not work in a user's copy.",
		Example:  "A link that is absolute, leaves the skill or leads nowhere.",
		Fix:      "Ship the file itself.",
	})
	IgnoredFile = define(Kind{
		Name:     "ignored_file",
		About:    File,
		From:     FromLint,
		Severity: contract.SeverityError,
		Summary:  "The skill needs a file that git ignores.",
		Example:  "`SKILL.md` links to `notes.md`, and `.gitignore` lists it.",
		Fix:      "Run `git add -f`, or narrow the pattern.",
	})
	ShippedSecret = define(Kind{
		Name:     "shipped_secret",
		From:     FromLint,
		Severity: contract.SeverityError,
		Summary:  "A secret would be published.",
		Example:  "A `.env` with values, or a private key.",
		Fix:      "Remove it, and replace the secret.",
	})
	MissingFile = define(Kind{
		Name:     "missing_file",
		About:    File,
		From:     FromLint | FromRun,
		Severity: contract.SeverityError,
		Summary:  "The skill needs a file that it does not ship.",
		Example:  "`[guide](references/guide.md)`, and there is no such file.",
		Fix:      "Add the file, or correct the path.",
		ErrorWhen: "It is a link, a script of the skill's own that a command or a hook runs, wrong only in letter " +
			"case or extension, or a file that a documented script always loads. In a run, also when a step " +
			"failed to run it, or the agent supplied it.",
	})
	UndeclaredImport = define(Kind{
		Name:     "undeclared_import",
		About:    Package,
		From:     FromLint,
		Severity: contract.SeverityError,
		Summary:  "A Python script imports a package that the skill does not ask for.",
		Example:  "`import yaml`, and nothing names PyYAML.",
		Fix:      "Declare the distribution that the finding names, in `requirements.txt` or the script's PEP 723 block.",
		ErrorWhen: "A documented script cannot succeed without the import, and no declared or documented package " +
			"could supply it.",
	})
	UndeclaredNodePackage = define(Kind{
		Name:      "undeclared_node_package",
		About:     Package,
		From:      FromLint,
		Severity:  contract.SeverityError,
		Summary:   "A Node script imports a package that the skill does not ask for.",
		Example:   "`require(\"sharp\")`, with no `package.json` or install line.",
		Fix:       "Run `npm install` with its name, and ship `package.json`.",
		ErrorWhen: "The import is top-level in a script that is run with Node.",
	})
	HardcodedPath = define(Kind{
		Name:     "hardcoded_path",
		From:     FromLint,
		Severity: contract.SeverityError,
		Summary:  "A path leads into one person's home directory, or to where the author keeps the skill.",
		Example:  "`python /Users/NAME/dev/report/scripts/a.py`, with the author's own name; `cd ~/kit/skills/report`.",
		Fix:      "Use a path relative to the skill.",
		ErrorWhen: "A command, a `cd`, a variable or a documented script reaches the skill's own files through it; " +
			"it is in the `#!` line of a script that is called directly; " +
			"or a command's path from the top of the author's repository is absent even there.",
		Separate: true,
	})
	OutsideReference = define(Kind{
		Name:      "outside_reference",
		From:      FromLint,
		Severity:  contract.SeverityError,
		Summary:   "A path leads out of the skill, which is installed on its own.",
		Example:   "`python ../other/scripts/a.py`",
		Fix:       "Copy the file into the skill.",
		ErrorWhen: "It is a script that a command runs.",
	})
	SyntaxError = define(Kind{
		Name:      "syntax_error",
		From:      FromLint,
		Severity:  contract.SeverityError,
		Summary:   "A script cannot be parsed.",
		Example:   "`print(1))` in Python; an `if` with no `fi` in bash.",
		Fix:       "Correct it.",
		ErrorWhen: "The script is documented, and the skill does not ask for a newer Python than the one at hand.",
	})
	UndeclaredProgram = define(Kind{
		Name:     "undeclared_program",
		About:    Program,
		From:     FromLint | FromRun,
		Severity: contract.SeverityError,
		Summary: "A script runs a program that is not stock and that no document names, even if this machine has " +
			"it.",
		Example:   "A script calls `jq`, and `SKILL.md` never mentions it.",
		Fix:       "Say in `SKILL.md` that the skill needs it.",
		ErrorWhen: "The script is documented or was run, and does not look for the program first.",
	})
	CommandUnavailable = define(Kind{
		Name:      "command_unavailable",
		About:     Program,
		From:      FromLint | FromRun,
		Severity:  contract.SeverityError,
		Summary:   "The documents run a command of the skill's own, and no documented step yields it.",
		Example:   "`tallyho count`, where the file is `bin/tallyho.py`.",
		Fix:       "Call the file by its path, or document the step that installs the command.",
		ErrorWhen: "The command is the skill's own by its manifest or its files, or a step failed for want of it.",
	})
	BrokenImport = define(Kind{
		Name:     "broken_import",
		From:     FromLint,
		Severity: contract.SeverityError,
		Summary:  "A Python block in `SKILL.md` imports the skill's own code, and that cannot work.",
		Example:  "`from scripts.go import hello`, where `go.py` lacks `hello` or imports a neighbour by bare name.",
		Fix:      "Correct the name, or have the block put the folder on `sys.path`.",
	})
	MissingSkill = define(Kind{
		Name:     "missing_skill",
		From:     FromLint,
		Severity: contract.SeverityWarning,
		Summary:  "The skill needs another skill, which does not come with it.",
		Example:  "\"Draft it with the `outline-maker` skill.\"",
		Fix:      "Say how to install that skill, or ship both in one plugin.",
	})
	ShellQuoting = define(Kind{
		Name:     "shell_quoting",
		From:     FromLint,
		Severity: contract.SeverityWarning,
		Summary:  "A command's quotes make the shell pass something other than what is meant.",
		Example:  "`\"$250\"`, which becomes `50`; `'~/notes.txt'`, whose `~` stays as it is.",
		Fix:      "Write `'$250'`, or `\"$HOME/notes.txt\"`.",
	})
	SelfInstall = define(Kind{
		Name:     "self_install",
		From:     FromLint | FromRun,
		Severity: contract.SeverityWarning,
		Summary:  "A script installs packages into whichever Python or Node runs it.",
		Example:  "A script calls `pip install` when an import fails.",
		Fix:      "Declare the packages, and leave installing them to the user.",
	})
	InstallUndocumented = define(Kind{
		Name:     "install_undocumented",
		From:     FromLint,
		Severity: contract.SeverityWarning,
		Summary:  "No document mentions a manifest. This tool installs it, but a host does not.",
		Example:  "A `requirements.txt` that `SKILL.md` never names.",
		Fix:      "Add the install command to `SKILL.md`.",
	})
	NameInvalid = define(Kind{
		Name:      "name_invalid",
		From:      FromLint,
		Severity:  contract.SeverityError,
		ErrorWhen: "The name is missing or is not text, as in `name: 2048`.",
		Summary:   "The name is missing, or breaks the rules for names.",
		Example:   "`name: My_Skill`",
		Fix:       "Use up to 64 lower-case letters, digits and single hyphens.",
	})
	NameMismatch = define(Kind{
		Name:     "name_mismatch",
		From:     FromLint,
		Severity: contract.SeverityWarning,
		Summary:  "The name differs from the folder's.",
		Example:  "`name: pdf` in the folder `pdf-tools`.",
		Fix:      "Rename one of them.",
	})
	BOM = define(Kind{
		Name:      "bom",
		From:      FromLint,
		Severity:  contract.SeverityError,
		ErrorWhen: "It is in `SKILL.md`.",
		Summary:   "A byte order mark hides the start of a file.",
		Example:   "A mark before `---` or `#!`.",
		Fix:       "Save the file as UTF-8 without one.",
	})
	AssumedInstallPath = define(Kind{
		Name:     "assumed_install_path",
		From:     FromLint,
		Severity: contract.SeverityWarning,
		Summary:  "A path assumes where the skill is installed.",
		Example:  "`python ~/.claude/skills/report/scripts/a.py`",
		Fix:      "Use a path relative to the skill.",
	})
	PythonVersionUnstated = define(Kind{
		Name:      "python_version_unstated",
		From:      FromLint,
		Severity:  contract.SeverityError,
		ErrorWhen: "The skill states an older version, and the script is documented.",
		Summary:   "A script needs a newer Python than the skill asks for.",
		Example:   "`match` with no version given; `tuple[int]` in a signature, where the skill says 3.8.",
		Fix:       "Add `compatibility: Needs Python 3.10 or newer.`",
	})
	ScriptUnread = define(Kind{
		Name:     "script_unread",
		From:     FromLint,
		Severity: contract.SeverityNote,
		Summary:  "A documented script is too large to read, so lint has not checked it.",
		Example:  "A JavaScript bundle of more than 512 KiB.",
		Fix:      "Run `smoke`, which tries its documented commands.",
	})
	UndocumentedEnv = define(Kind{
		Name:     "undocumented_env",
		From:     FromLint,
		Severity: contract.SeverityWarning,
		Summary:  "A script reads a variable that no document names.",
		Example:  "`os.environ[\"ACME_TOKEN\"]`",
		Fix:      "Say what it is and where to get it.",
	})
)
