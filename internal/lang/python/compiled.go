package python

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"skill-publish-verify/internal/sys/digest"
	"skill-publish-verify/internal/sys/disk"
	"skill-publish-verify/internal/sys/self"
)

var (
	//go:embed read.py
	readScript string
	//go:embed read_cli.py
	readCLI string
	//go:embed read_argv.py
	readArgv string
)

// readModules are read.py and what it imports, each after those that it needs.
var readModules = []struct{ Name, Code string }{{"read_cli", readCLI}, {"read_argv", readArgv}, {"read", readScript}}

// importReadScript returns code that runs read.py as a module in the user's cache, where Python keeps its bytecode.
// Compiling it takes as long as all the rest of reading a small skill.
func importReadScript() (code string, ok bool) {
	cache := self.CacheDir()
	if cache == "" {
		return "", false
	}
	dir := filepath.Join(cache, "readers", digest.Of(readModules)[:20])
	for _, module := range readModules {
		path := filepath.Join(dir, module.Name+".py")
		if kept, _ := os.ReadFile(path); string(kept) == module.Code {
			continue
		}
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return "", false
		}
		if err := disk.WriteFile(path, []byte(module.Code), 0o600); err != nil {
			return "", false
		}
	}
	return fmt.Sprintf("import sys; sys.path.append(%+q); import read", dir), true
}

// inlineReadScript returns code that runs read.py with no file.
func inlineReadScript() string {
	var code strings.Builder
	code.WriteString("import sys\n")
	for _, module := range readModules {
		fmt.Fprintf(&code, "module = sys.modules[%[1]q] = type(sys)(%[1]q)\n", module.Name)
		fmt.Fprintf(&code, "exec(%+q, vars(module))\n", module.Code)
	}
	return code.String()
}
