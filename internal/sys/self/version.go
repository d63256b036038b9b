package self

import (
	"runtime/debug"
	"strings"
	"sync"

	"skill-publish-verify/internal/sys/digest"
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

// Build is Version, with a digest of the program where the version does not pin its code.
func Build() string { return build() }

var build = sync.OnceValue(func() string {
	v := Version()
	if v != "devel" && !strings.HasSuffix(v, "+dirty") {
		return v
	}
	sum, _ := digest.File(Path())
	return v + " " + sum[:min(len(sum), 12)]
})
