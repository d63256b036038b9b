package macos

// tool is the command line of one of a Mac's programs.
type tool struct {
	// short is as getopt has it: a letter with ":" takes a value, and one with "::" may have a value joined to it.
	short string
	// long are the long options. One that ends in "=" takes a value.
	long string
	// permutes is set if an option may follow an operand, as it may with all of GNU's tools.
	permutes bool
	// runs is set if the operands are a command or an expression, with options of their own.
	runs bool
	// brew is the package of GNU's version, if that is not coreutils.
	brew string
	// twins are as in Fault.
	twins []string
	// instead has what to write in place of an option. A key may list several.
	instead map[string]string
	// check looks for what is wrong beyond the names of the options.
	check func(c commandLine) []Fault
}

const digits = "0123456789"

var grep = tool{
	short: digits + "A:B:C:D:EFGHIJLMOSRUVXZabcd:e:f:hilm:nopqrsuvwxyz",
	long: "binary-files= help mmap line-buffered label= null color colour exclude= include= exclude-dir= " +
		"include-dir= after-context= text before-context= byte-offset context count devices= directories= " +
		"extended-regexp regexp= fixed-strings file= basic-regexp no-filename with-filename ignore-case " +
		"bz2decompress files-with-matches files-without-match max-count= lzma line-number only-matching quiet " +
		"silent recursive no-messages binary unix-byte-offsets invert-match version word-regexp line-regexp xz " +
		"null-data decompress",
	permutes: true,
	brew:     "grep",
	instead: map[string]string{
		"-P --perl-regexp": "Use `grep -E`, or `perl -nle 'print $& while /PATTERN/g'` if the pattern needs Perl's syntax",
	},
}

const (
	withPython     = "Do it in Python, as in `python3 -c "
	makeParentsToo = "Make the folder with `mkdir -p`, then copy the file there"
	targetLast     = "Give the target as the last argument"
)

var tools = map[string]tool{
	"grep":  grep,
	"egrep": grep,
	"fgrep": grep,
	"sed": {
		short: "EHI:ae:f:i:lnru",
		brew:  "gnu-sed",
		twins: []string{"sed -i ''", `sed -i ""`},
		check: checkSed,
		instead: map[string]string{
			"--in-place":        inPlaceFix,
			"-z --null-data":    "Use `perl -0777 -pe`",
			"--regexp-extended": "Write `-E`",
			"--expression":      "Write `-e`",
			"--quiet --silent":  "Write `-n`",
		},
	},
	"date": {
		short: "f:I::jnRr:uv:z:",
		twins: []string{"date -v", "date -j", "date -r", "date -u -v", "date -u -j", "date -u -r"},
		instead: map[string]string{
			"-d --date":  withPython + "'import datetime as d; print(d.date.today() - d.timedelta(days=7))'`",
			"--iso-8601": "Write `-I`, as in `date -Iseconds`",
			"--utc":      "Write `-u`",
			"--rfc-3339": "Give a format, as in `date '+%F %T%z'`",
		},
	},
	"stat": {
		short: "f:FlLnqrst:x",
		twins: []string{"stat -f"},
		instead: map[string]string{
			"-c --format --printf": "Fall back on a Mac's form, as in `stat -c %s FILE 2>/dev/null || stat -f %z FILE`",
		},
	},
	"du": {
		short: "AB:HI:LPasd:cghklmnrt:x",
		long:  "si",
		instead: map[string]string{
			"-b --bytes":  "Use `du -k`, or `wc -c <FILE` for the bytes of one file",
			"--max-depth": "Write `-d N`",
			"--exclude":   "Choose the paths with `find`, and give them to `du`",
		},
	},
	"xargs": {
		short: "0E:I:J:L:n:oP:pR:S:s:rtx",
		long:  "exit interactive max-args= max-chars= max-procs= no-run-if-empty null verbose",
		runs:  true,
		brew:  "findutils",
		instead: map[string]string{
			"-d --delimiter": "Write `tr '\\n' '\\0' | xargs -0`",
			"-a --arg-file":  "Write `xargs COMMAND <FILE`",
			"-i --replace":   "Write `-I {}`",
		},
	},
	"cp": {
		short: "HLPRacfilNnprSsvXx",
		instead: map[string]string{
			"-u --update":           "Use `rsync -u`",
			"-t --target-directory": targetLast,
			"-T":                    "Write `cp -R SOURCE/. TARGET`",
			"--parents":             makeParentsToo,
		},
	},
	"install": {short: "B:bCcD:df:g:h:l:M:m:N:o:pSsT:Uv", check: checkInstall},
	"base64": {
		short:    "b:Ddhi:o:w:",
		long:     "decode break= breaks= input= output= ignore-garbage wrap= help version",
		permutes: true,
		twins:    []string{"base64 -i"},
		check:    checkBase64,
	},
	"find": {runs: true, short: "EHLPXdf:sx", brew: "findutils", check: checkFind},
	"head": {short: digits + "n:c:", long: "bytes= lines=", check: checkHead},
	"tail": {short: digits + "Fb:c:fn:qrv", long: "blocks= bytes= lines= quiet silent verbose"},
	"ls":   {short: "@1ABCD:FGHILOPRSTUWXabcdefghiklmnopqrstuvwxy%,", long: "color"},
	"mv":   {short: "fhinv", instead: map[string]string{"-t --target-directory": targetLast}},
	"ln":   {short: "FLPfhinsvw", instead: map[string]string{"-T": "Write `-n`"}},
	"cat":  {short: "belnstuv", instead: map[string]string{"-A --show-all": "Write `cat -vet`"}},
	"df":   {short: "abcgHhIiklmnPtT:Y,", long: "si", instead: map[string]string{"-B --output": "Write `df -Pk`"}},
	"uniq": {
		short: digits + "D::cdif:s:u",
		long:  "all-repeated count repeated skip-fields= ignore-case skip-chars= unique",
	},
	"realpath": {
		short: "q",
		instead: map[string]string{
			"-m -s":         withPython + "'import os, sys; print(os.path.abspath(sys.argv[1]))' PATH`",
			"--relative-to": withPython + "'import os, sys; print(os.path.relpath(*sys.argv[1:]))' PATH START`",
			"-e":            "Leave it out",
		},
	},
	"readlink": {short: "fn", instead: map[string]string{"-e -m --canonicalize": "Write `readlink -f`"}},
	"mktemp": {
		short:    "dp:qt:u",
		long:     "directory tmpdir quiet dry-run",
		permutes: true,
		instead:  map[string]string{"--suffix": "Make a folder with `mktemp -d`, and name the file inside it"},
	},
	"hostname": {short: "fsd", instead: map[string]string{"-I -i": "On a Mac, use `ipconfig getifaddr en0`"}},
	"split":    {short: digits + "a:b:cdl:n:p:"},
	"touch":    {short: "A:acd:fhmr:t:"},
	"cut":      {short: "b:c:d:f:snw"},
	"column":   {short: "c:s:tx"},
	"mkdir":    {short: "m:pv"},
	"rmdir":    {short: "pv"},
	"rm":       {short: "dfiIPRrvWx"},
	"wc":       {short: "clmwL"},
	"tee":      {short: "ai"},
	"tr":       {short: "Ccdsu", runs: true},
}

// gnuPrimaries are the parts of an expression that only GNU's find has, each with what to write instead.
var gnuPrimaries = map[string]string{
	"-printf":     "Use `-print`, or `-exec` with a command that prints what you need",
	"-fprintf":    "Use `-print`, and redirect it",
	"-regextype":  "Use `-name`, or pipe the paths to `grep -E`",
	"-executable": "Write `-perm -u+x`",
	"-readable":   "Write `-perm -u+r`",
	"-writable":   "Write `-perm -u+w`",
	"-xtype":      "Write `-type l ! -exec test -e {} \\; -print` to find broken links",
	"-daystart":   "Write `-newermt DATE`",
}
