package sh

import (
	"embed"
	"path/filepath"
	"strings"

	"skill-publish-verify/internal/lang"
)

//go:embed hook/report.bash
var hookFiles embed.FS

// hook reaches only bash, and is lost when a script sets a trap of its own on EXIT.
var hook = &lang.Hook{
	Files:      hookFiles,
	Variable:   "BASH_ENV",
	Setting:    hookPath,
	StatusOnly: true,
}

// hookPath escapes what bash would expand.
func hookPath(dir string) string {
	return strings.NewReplacer(`\`, `\\`, "$", `\$`, "`", "\\`").Replace(filepath.Join(dir, "report.bash"))
}
