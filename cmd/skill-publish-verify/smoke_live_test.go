//go:build live

package main

import (
	"path/filepath"
	"strconv"
	"testing"

	"github.com/chromedp/chromedp"

	"skill-publish-verify/contract"
)

func TestLiveSmokeCarriesOnAfterAKill(t *testing.T) {
	w := newWorkspace(t)
	w.scriptedSkills(2)
	w.write("skills/1/demo/go.py", "import time\ntime.sleep(600)\n")
	args := []string{"smoke", "skills", "--json", "--concurrency", "1", "--timeout", "2", "--out", "out"}
	killed := w.command(args...)
	must(t, killed.Start())
	eventually(t, "the second skill's job", func() bool {
		begun, _ := filepath.Glob(w.dir + "/out/cases/*/job.json")
		return len(begun) == 2
	})
	must(t, killed.Process.Kill())
	_ = killed.Wait() // it was killed

	skills := envelopeOf[contract.Smoke](t, w.run(0, args...)).Data.Skills
	if !skills[0].Cached || skills[1].Cached || skills[1].Commands[0].Reached != contract.ReachedAccepted {
		t.Errorf("got %+v", skills)
	}
	if left := w.jobs(); len(left) > 0 {
		t.Errorf("jobs were left: %q", left)
	}
}

func TestLivePageOfSmoke(t *testing.T) {
	w := newWorkspace(t)
	w.scriptedSkills(10)
	w.write("skills/0/demo/go.py", "print("+strconv.Quote(hostile)+")\n")
	w.run(1, "smoke", "skills", "demo", "--html", "page.html")

	b := openPage(t, w.dir+"/page.html")
	b.readsWell()
	b.expect("document.querySelector('h1').innerText", "fail 1 of 11 skills did not pass")
	b.expect("document.querySelector('.commands .badge').innerText", "failed")
	b.expect("document.querySelector('.commands .stderr').innerText.includes('AttributeError')", true)
	b.expect("[...document.querySelectorAll('.commands pre')].some((p) => p.textContent.includes('<script>'))", true)
	must(t, chromedp.Do(b.ctx, chromedp.SendKeys(chromedp.CSS("input"), "nothing was tried")))
	b.expect("document.querySelector('.row:not([hidden]) .name').innerText", "demo")
}
