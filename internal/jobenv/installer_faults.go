package jobenv

import (
	"cmp"
	"fmt"
	"strings"
	"syscall"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/proc"
	"skill-publish-verify/internal/sys/secret"
)

var (
	unreachable = lazy.Regexp(`(?i)connection broken by|NewConnectionError|ProxyError|SSLError|ConnectTimeout|` +
		`Read timed out|Temporary failure in name resolution|Name or service not known|nodename nor servname|` +
		`Could not resolve host|Network is unreachable|Failed to connect to|problem confirming the ssl certificate|` +
		`too many 5\d\d error|\b(?:401|407|429|5\d\d) (?:Client|Server) Error|HTTP error (?:401|407|429|5\d\d)|` +
		`User for \S+:|error sending request for url|Could not find a suitable TLS CA|not a trusted or secure host|` +
		`npm (?:error|ERR!) code (?:ENOTFOUND|EAI_AGAIN|ECONN\w+|ETIMEDOUT|E(?:HOST|NET)UNREACH|ENOTCACHED|` +
		`E401|E407|E429|E5\d\d|\w*CERT\w*|UNABLE_TO_\w+|ERR_SOCKET_\w+)`)
	noCompiler = lazy.Regexp(`(?i)command '\S*(?:gcc|g\+\+|cc|c\+\+|clang\S*)' failed: No such file|` +
		`unable to execute '\S*(?:gcc|cc|clang)'|` +
		`\b(?:gcc|g\+\+|cc|clang|make|cmake|cargo|rustc|gfortran): (?:command )?not found|` +
		`No such file or directory: '(?:gcc|g\+\+|cc|clang|make|cmake|cargo|rustc|git)'|Python\.h: No such file|` +
		`can't find Rust compiler|Cargo, the Rust package manager, is not installed|Unknown compiler\(s\)|` +
		`No CMAKE_\w+_COMPILER could be found|no acceptable C compiler|Microsoft Visual C\+\+|` +
		`invalid active developer path|not found: make|Cannot find command 'git'`)
	cannotWrite = lazy.Regexp(`(?i)\bE(?:ACCES|PERM|ROFS|NOTDIR|EXIST)\b|permission denied|read-only file system|` +
		`operation not permitted|not a directory|file exists`)
	// Node has no name for an exhausted quota, and gives its number on Linux.
	noSpace        = lazy.Regexp(`(?i)no space left on device|dis[ck] quota exceeded|\bEDQUOT\b|system error -122\b`)
	installerError = lazy.Regexp(`(?m)^(?:ERROR: |npm (?:error|ERR!) )(.+)`)
)

// diagnose says why an installer failed. A problem that is not this machine's gets the given reason.
func diagnose(result proc.Result, secrets secret.Redactor, reason contract.SkipReason) (*lang.Problem, error) {
	output := secrets.Replace(result.Stdout.String() + "\n" + result.Stderr.String())
	if isDiskFull(output) {
		return nil, fmt.Errorf("installing dependencies: %w", syscall.ENOSPC)
	}
	if result.ExitCode > 128 && result.Stderr.String() == "" {
		return machineProblem(reason, fmt.Sprintf("the installer was killed by signal %d", result.ExitCode-128)), nil
	}
	if line := matchingLine(unreachable(), output); line != "" {
		return machineProblem(contract.SkipIndexUnreachable, clip(line)), nil
	}
	if line := matchingLine(noCompiler(), output); line != "" {
		return machineProblem(reason, "this machine lacks a build tool: "+clip(line)), nil
	}
	return &lang.Problem{Reason: reason, Detail: clip(errorLines(output))}, nil
}

// blamesCache reports whether an installer may have failed because it cannot write to its cache.
func blamesCache(result proc.Result, cache string) bool {
	output := result.Stdout.String() + "\n" + result.Stderr.String()
	// Neither pip nor npm says which disk is full.
	return isDiskFull(output) || strings.Contains(output, cache) && cannotWrite().MatchString(output)
}

func isDiskFull(output string) bool { return noSpace().MatchString(output) }

func machineProblem(reason contract.SkipReason, detail string) *lang.Problem {
	return &lang.Problem{Reason: reason, Detail: detail, Machine: true}
}

// errorLines returns the first few lines that an installer marks as errors, or else its last line.
func errorLines(output string) string {
	var lines []string
	for _, match := range installerError().FindAllStringSubmatch(output, 6) {
		isNoise := strings.HasPrefix(match[1], "path ") || strings.HasPrefix(match[1], "A complete log")
		if len(lines) < 3 && !isNoise {
			lines = append(lines, strings.TrimSpace(match[1]))
		}
	}
	if lines == nil {
		return excerpt.LastLines(output, 1)
	}
	return strings.Join(lines, "; ")
}

// Obstacle returns the line of an installer's output that shows it lacked its index or a build tool, or "".
func Obstacle(output string) string {
	return cmp.Or(matchingLine(unreachable(), output), matchingLine(noCompiler(), output))
}

func matchingLine(re *lazy.Pattern, text string) string {
	at := re.FindStringIndex(text)
	if at == nil {
		return ""
	}
	line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:at[0]], '\n')+1:], "\n")
	return strings.TrimSpace(line)
}

func clip(line string) string { return excerpt.Clip(line, lang.MaxDetail) }
