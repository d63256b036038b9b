package python

import (
	"context"
	"embed"
	"fmt"
	"path/filepath"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/disk"
)

//go:embed hook/*.py
var hookFiles embed.FS

// hook reaches any Python through a sitecustomize on PYTHONPATH, and the job's own through a .pth file as well.
var hook = &lang.Hook{
	Files:     hookFiles,
	Variable:  "PYTHONPATH",
	Separator: ":",
	Setting:   func(dir string) string { return dir },
	Attach:    attachHook,
	Unflushed: 120,
}

// CodePageVars returns the variables with which the hook makes a code page Python's default encoding.
// Without streams, the standard ones stay as they are.
func CodePageVars(codePage string, streams bool) []string {
	vars := []string{"SKILL_VERIFY_CODE_PAGE=" + codePage}
	if streams {
		vars = append(vars, "SKILL_VERIFY_CODE_PAGE_STREAMS=1")
	}
	return vars
}

// hookLine does nothing outside an observed step.
const hookLine = `import os, sys; os.path.exists(os.environ.get(%q, "")) and os.path.isdir(%+[2]q) and ` +
	`(sys.path.insert(0, %+[2]q), __import__("_skill_verify").start())` + "\n"

func attachHook(ctx context.Context, files disk.Beneath, dir string, job lang.Toolchain) error {
	_ = placeHookBytecode(ctx, files, dir, job) // it only saves time
	line := fmt.Appendf(nil, hookLine, lang.ReportVariable, dir)
	return files.WriteFile(filepath.Join(job.PackageDir, "_skill_verify.pth"), line, 0o644)
}
