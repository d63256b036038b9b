package self

import (
	"bytes"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"sync"

	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/lazy"
)

// version is stamped by a release build, with -ldflags "-X skill-publish-verify/internal/sys/self.version=...".
var version string

// Version returns the program's version, or "devel".
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

// repository is the address of the source, which a release build stamps as it does version.
var repository string

var onGitHub = lazy.Regexp(`(?:^|[/@])github\.com[/:]([\w.-]+/[\w.-]+?)(?:\.git|/v\d+)?/?$`)

// GitHubRepository returns the owner/name under which GitHub has the program's source, or "" if the build does not know.
func GitHubRepository() string {
	address := repository
	if info, ok := debug.ReadBuildInfo(); ok && address == "" {
		address = info.Main.Path
	}
	return gitHubName(address)
}

func gitHubName(address string) string {
	if match := onGitHub().FindStringSubmatch(address); match != nil {
		return match[1]
	}
	return ""
}

// Build is Version, with a digest of the program where the version does not pin its code.
func Build() string { return build() }

var build = sync.OnceValue(func() string {
	v := Version()
	if v != "devel" && !strings.HasSuffix(v, "+dirty") {
		return v
	}
	sum := programDigest(Path())
	return v + " " + sum[:min(len(sum), 12)]
})

// buildIDMarks stand before the build ID in an ELF and in a Mach-O file.
var buildIDMarks = []string{"S\x00\x00\x00\x04\x00\x00\x00Go\x00\x00", "\xff Go build ID: \""}

// programDigest returns a digest that changes with a program's code, or "" if it cannot be read. The go command
// puts a hash of the whole file near its start, in the build ID, which spares reading tens of megabytes.
func programDigest(path string) string {
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return ""
	}
	start, err := io.ReadAll(io.LimitReader(f, 32<<10))
	if err != nil {
		return ""
	}
	for _, mark := range buildIDMarks {
		if bytes.Contains(start, []byte(mark)) {
			return digest.Of(start, info.Size())
		}
	}
	sum, _ := digest.File(path)
	return sum
}
