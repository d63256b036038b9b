//go:build live

package main

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"skill-publish-verify/contract"
	"skill-publish-verify/internal/report"
)

const hostile = `</pre></script>"'><img src=x onerror="top.hacked=1"><script>top.hacked=1</script>`

// browser is a page in Chromium.
type browser struct {
	*testing.T
	ctx context.Context
}

func openPage(t *testing.T, path string) browser {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.NoSandbox)...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	must(t, chromedp.Do(ctx, chromedp.Navigate("file://"+path)))
	return browser{t, ctx}
}

// expect evaluates JavaScript until it gives want, for events take a moment.
func (b browser) expect(script string, want any) {
	b.Helper()
	var got string
	for range 50 {
		var err error
		got, err = chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+script+")"))
		if err != nil { // what it looks for may not be there yet
			got = err.Error()
		}
		if got == fmt.Sprint(want) {
			return
		}
		time.Sleep(50 * time.Millisecond)
	}
	b.Errorf("%s is %s, want %v", script, got, want)
}

// photograph saves a screenshot in the directory that SCREENSHOTS names, if any.
func (b browser) photograph(name string) {
	b.Helper()
	if dir := os.Getenv("SCREENSHOTS"); dir != "" {
		picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		must(b, err)
		file := strings.ReplaceAll(b.Name(), "/", "-") + "-" + name + ".png"
		must(b, os.WriteFile(filepath.Join(dir, file), picture, 0o644))
	}
}

// leastContrast is the lowest WCAG contrast ratio of any text that can be seen.
const leastContrast = `(() => {
	const light = (c) => c.match(/[\d.]+/g).slice(0, 3).map((v) => v / 255)
		.map((v) => v <= .03928 ? v / 12.92 : ((v + .055) / 1.055) ** 2.4)
		.reduce((sum, v, i) => sum + v * [.2126, .7152, .0722][i], .05);
	const behind = (e) => {
		const c = getComputedStyle(e).backgroundColor;
		return c === "rgba(0, 0, 0, 0)" ? behind(e.parentElement) : c;
	};
	return Math.min(...[...document.body.querySelectorAll("*")].slice(0, 2000)
		.filter((e) => e.checkVisibility() && [...e.childNodes].some((n) => n.nodeType === 3 && n.data.trim()))
		.map((e) => {
			const a = light(getComputedStyle(e).color), b = light(behind(e));
			return Math.max(a / b, b / a);
		}));
})()`

// readsWell checks what every report must do: load nothing, run none of its content,
// and be legible in light and dark, wide and narrow.
func (b browser) readsWell() {
	b.Helper()
	for _, scheme := range []string{"light", "dark"} {
		for _, width := range []int64{1280, 360} {
			media := emulation.SetEmulatedMediaParams{
				Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
			}
			_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, media)
			must(b, err)
			must(b, chromedp.Do(b.ctx, chromedp.EmulateViewport(width, 1400)))
			b.photograph(fmt.Sprint(scheme, "-", width))
			b.expect("document.documentElement.scrollWidth <= innerWidth", true)
			b.expect(leastContrast+" >= 4.5", true)
		}
	}
	b.expect("window.hacked", "undefined")
	b.expect("performance.getEntriesByType('resource').filter((r) => r.responseStatus).length", 0)
}

func TestLivePageOfOneCase(t *testing.T) {
	w := newWorkspace(t)
	var picture bytes.Buffer
	must(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 900, 30))))
	const script = `import shutil
shutil.copytree('skill/made', 'out', dirs_exist_ok=True)
print(open('out/notes.txt').read())
import absent_module
`
	w.skill("make.py", script,
		"made/dot.png", picture.String(),
		"made/page.html", "<!doctype html><h1>Made</h1>"+hostile,
		"made/notes.txt", hostile,
		"made/shape.svg", `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="top.hacked=1"/>`)
	w.write("case.json", fmt.Sprintf(`{"skill_path": "demo", "demand": %q}`, hostile))
	w.run(0, "case.json", "--agent-cmd", "exec new-user", "--html", "page.html")

	b := openPage(t, w.dir+"/page.html")
	b.readsWell()
	b.expect("document.querySelector('h1').innerText", "fail demo")
	b.expect("[...document.querySelectorAll('figure img')].map((i) => (i.loading = 'eager', i.naturalWidth))", "900,9")
	b.expect("[...document.querySelectorAll('iframe')].map((f) => f.getAttribute('sandbox') + f.contentDocument)", "null")
	b.expect("document.querySelector('.verbatim').innerText", hostile)
	b.expect("document.querySelector('.cards .fix').innerText.includes('requirements.txt')", true)
	b.expect("document.querySelector('.timeline .exit').innerText", "exit 1")
	b.expect("document.body.innerText.includes('<b>Fine</b>')", true)
}

// failingSteps has a crash behind a pipe among many processes, a deep tree, and a step of hostile text.
func failingSteps() (steps []report.Step) {
	crash := &contract.Crash{
		Message: "KeyError: 'total'", File: "scripts/sum.py", Line: 14, Code: `print(row["total"] / len(rows))`,
	}
	const line = "bash skill/scripts/report.sh inputs/sales.csv | tail -5"
	piped := slices.Concat([]contract.Process{
		{Program: "/bin/sh", Args: []string{"-c", line}, Parent: -1},
		{Program: "/bin/bash", Args: []string{"skill/scripts/report.sh"}, Script: "scripts/report.sh", ExitCode: 1},
		{Program: "venv/bin/python3", Args: []string{"skill/scripts/sum.py", "--by", "sales region"},
			Script: "scripts/sum.py", ExitCode: 1, Parent: 1, Crash: crash},
	}, slices.Repeat([]contract.Process{{Program: "/bin/cut", Parent: 1}}, 300))
	var deep []contract.Process
	for i := range 11 {
		deep = append(deep, contract.Process{Program: "make", Args: []string{"all"}, ExitCode: 2, Parent: i - 1})
	}
	deep[10].Crash = &contract.Crash{Message: "signal: segmentation fault"}
	nasty := []contract.Process{{
		Program: hostile, Args: []string{strings.Repeat(hostile, 20)}, Script: hostile, ExitCode: -1, Parent: -1,
		Crash: &contract.Crash{Message: hostile, File: hostile, Code: hostile},
	}}
	for i, step := range []contract.ObservedStep{
		{Command: "ls inputs", Stdout: "sales.csv"},
		{Command: line, ProcessTree: &contract.ProcessTree{Processes: piped, ProcessesOmitted: 41}},
		{Command: "make all", ExitCode: 2, ProcessTree: &contract.ProcessTree{Processes: deep}},
		{Command: hostile, ExitCode: 1, ProcessTree: &contract.ProcessTree{Processes: nasty}},
	} {
		steps = append(steps, report.NewStep(i+1, step, strings.TrimSpace))
	}
	return steps
}

func TestLivePageOfProcessTrees(t *testing.T) {
	details := &report.Details{Skill: "sales", Demand: "Sum the sales.", Evidence: contract.EvidenceObserved}
	details.Steps = failingSteps()
	details.Scope = report.Scope{
		Coverage: &contract.Coverage{
			Scripts: []string{"scripts/chart.py", "scripts/report.sh", "scripts/sum.py"},
			Ran:     []string{"scripts/report.sh", "scripts/sum.py"},
		},
		Unmet:     []contract.Unmet{{Message: "the skill needs ffmpeg, which is not on PATH"}},
		Trace:     contract.TraceInterpreters,
		TraceNote: "this machine refuses ptrace",
	}
	for line, kind := range []contract.Kind{contract.KindMissingModule, contract.KindUndeclaredImport} {
		details.Findings = append(details.Findings, contract.Finding{
			Kind: kind, Severity: contract.SeverityError, Subject: "yaml", File: "scripts/sum.py", Line: line + 1,
			Message: "scripts/sum.py died on importing yaml", Fix: "Add `PyYAML` to requirements.txt.",
		})
	}
	cases := report.Cases{Details: func(int) (*report.Details, error) { return details, nil }}
	cases.Cases = []contract.CaseResult{{Case: "sales.json", Verdict: contract.VerdictFail}}
	path := filepath.Join(t.TempDir(), "page.html")
	must(t, report.Files{HTML: path}.Write(cases))

	b := openPage(t, path)
	b.readsWell()
	b.expect("document.querySelectorAll('.cards > li').length", 1)
	b.expect("document.querySelector('.crash pre').checkVisibility()", true)
	b.expect("document.querySelector('.crash b').innerText", "scripts/sum.py:14")
	b.expect("document.querySelector('.tree').innerText.includes('300 other processes')", true)
	b.expect("[...document.querySelectorAll('.crash .message')].at(-1).innerText", hostile)
}

func TestLivePageOfAThousandCases(t *testing.T) {
	cases := report.Cases{Details: func(i int) (*report.Details, error) {
		previews := []report.Preview{{Name: "a.html", Page: hostile}}
		return &report.Details{Demand: fmt.Sprint("request-", i, "-"), Previews: previews}, nil
	}}
	for i := range 1000 {
		name := fmt.Sprintf("a/rather/long/path/to/verify.cases/case-%d.json", i)
		c := contract.CaseResult{Case: name, Verdict: contract.VerdictPass}
		if i%100 == 99 {
			c.Verdict = contract.VerdictFail
			c.Reason = hostile
		}
		cases.Cases = append(cases.Cases, c)
	}
	path := filepath.Join(t.TempDir(), "page.html")
	must(t, report.Files{HTML: path}.Write(cases))
	if info, err := os.Stat(path); err != nil || info.Size() > 2<<20 {
		t.Errorf("the page is too large: %v %v", info, err)
	}

	b := openPage(t, path)
	b.readsWell()
	const shown = "document.querySelectorAll('.row:not([hidden])').length"
	b.expect("document.querySelector('.row').dataset.tone", "fail")
	b.expect("document.querySelectorAll('iframe').length", 20)
	must(t, chromedp.Do(b.ctx, chromedp.Click(chromedp.CSS("button.fail"))))
	b.expect(shown, 10)
	must(t, chromedp.Do(b.ctx, chromedp.Click(chromedp.CSS("button.fail"))))
	must(t, chromedp.Do(b.ctx, chromedp.SendKeys(chromedp.CSS("input"), "request-500-")))
	b.expect(shown, 1)
	must(t, chromedp.Do(b.ctx, chromedp.Click(chromedp.CSS(".row:not([hidden]) > summary"))))
	b.expect("document.querySelectorAll('iframe').length", 21)
}
