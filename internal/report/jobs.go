package report

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/sys/tty"
)

// Jobs prints a table of jobs. A single job that can be resumed gets its command too.
func Jobs(w io.Writer, jobs []contract.JobStatus, now time.Time) error {
	if len(jobs) == 0 {
		_, err := fmt.Fprintln(w, "No jobs.")
		return err
	}
	table := newTable(w)
	fmt.Fprintln(table, "STATE\tNODE\tIDLE\tSKILL\tCASE\tVERDICT\tJOB_DIR")
	for _, job := range jobs {
		idle := tty.Duration(now.Sub(job.UpdatedAt))
		_, caseName := filepath.Split(job.Case)
		for _, cell := range []string{string(job.State), job.Node, idle, job.Skill, caseName, string(job.Verdict)} {
			fmt.Fprintf(table, "%s\t", cmp.Or(tty.Line(cell), "-"))
		}
		fmt.Fprintln(table, tty.Line(job.WorkDir))
	}
	if job := jobs[0]; len(jobs) == 1 && (job.State == contract.JobWaiting || job.State == contract.JobInterrupted) {
		fmt.Fprintf(table, "\nResume it with: %s\n", tty.Line(job.ResumeCmd))
	}
	if slices.ContainsFunc(jobs, func(job contract.JobStatus) bool { return job.State == contract.JobDamaged }) {
		fmt.Fprintf(table, "\nA damaged job cannot be resumed. Remove it with: %s clean\n", contract.Tool)
	}
	return table.Flush()
}

// Cleaned prints what the clean command removed.
func Cleaned(w io.Writer, cleaned contract.Cleaned) error {
	verb := "Removed"
	if cleaned.DryRun {
		verb = "Would remove"
	}
	for _, dir := range cleaned.Removed {
		fmt.Fprintln(w, tty.Line(dir))
	}
	_, err := fmt.Fprintf(w, "%s %s.\n", verb, count(len(cleaned.Removed), "job"))
	return err
}
