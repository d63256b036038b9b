package python

import (
	"bufio"
	"context"
	"path/filepath"
	"strings"
	"time"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/excerpt"
	"skill-publish-verify/internal/sys/lazy"
	"skill-publish-verify/internal/sys/proc"
)

var noVersions = lazy.Regexp(
	`(?:satisfies the requirement|No matching distribution found for) ([A-Za-z0-9][\w.-]*)`)

// IndexFault looks into pip's word that it found no version of a package. It
// says the same of an index that answers with errors, and only its debug log
// tells the two apart. The result is the index's fault, or "" if it has none.
func IndexFault(ctx context.Context, job lang.Job, toolchain lang.Toolchain, pipOutput string) string {
	return excerpt.Clip(job.Redactor().Replace(askIndex(ctx, job, toolchain, pipOutput, failedFetch)), lang.MaxDetail)
}

var pinnedVersion = lazy.Regexp(`the requirement [\w.,\[\]-]+==([\d.]*\d)`)

// isForOtherMachines reports whether the package of which pip found no version has one for another system or Python.
func isForOtherMachines(ctx context.Context, job lang.Job, toolchain lang.Toolchain, pipOutput string) bool {
	version := ""
	if m := pinnedVersion().FindStringSubmatch(pipOutput); m != nil {
		version = "-" + m[1]
	}
	passedOver := func(log *bufio.Scanner) string {
		for log.Scan() {
			line := log.Text()
			unfit := strings.Contains(line, "none of the wheel's tags") || strings.Contains(line, "a different Python")
			if unfit && strings.Contains(line, version) {
				return line
			}
		}
		return ""
	}
	return askIndex(ctx, job, toolchain, pipOutput, passedOver) != ""
}

// askIndex returns what find makes of pip's debug log, as pip looks for the package that it found no version of.
func askIndex(
	ctx context.Context, job lang.Job, toolchain lang.Toolchain, pipOutput string, find func(*bufio.Scanner) string,
) string {
	m := noVersions().FindStringSubmatch(pipOutput)
	if m == nil {
		return ""
	}
	log := filepath.Join(job.Scratch(), "pip-index.log")
	defer func() { _ = job.Files().RemoveAll(log) }()
	// Asked for a version that cannot exist, pip reads the index and downloads nothing.
	c := job.Command(pipCommand(toolchain, "download", "--no-deps", "--no-cache-dir", "--retries", "0",
		"--timeout", "10", "--log", log, "--dest", job.Scratch(), m[1]+"===0.0.0.none")...)
	c.Timeout = time.Minute
	if _, err := proc.Run(ctx, c); err != nil {
		return ""
	}
	f, err := job.Files().Open(log)
	if err != nil {
		return ""
	}
	defer f.Close()
	lines := bufio.NewScanner(f)
	lines.Buffer(nil, 1<<24)
	return find(lines)
}

// failedFetch returns the line of pip's debug log where an index could not be
// read. A 404 is an answer. So is a 403 beside one, as some indexes say that of
// any package that they lack.
func failedFetch(lines *bufio.Scanner) string {
	var forbidden string
	var notFound bool
	for lines.Scan() {
		_, line, found := strings.Cut(lines.Text(), "Could not fetch URL ")
		switch {
		case !found, strings.HasPrefix(line, "file:"):
		case strings.Contains(line, "404 Client Error"):
			notFound = true
		case strings.Contains(line, "403 Client Error"):
			forbidden = line
		default:
			return line
		}
	}
	if notFound {
		return ""
	}
	return forbidden
}
