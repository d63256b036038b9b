package languages

import (
	"strings"
	"testing"

	"skill-publish-verify/internal/lang"
	"skill-publish-verify/internal/sys/shell"
)

func TestEachLanguageHasThePartsThatGoTogether(t *testing.T) {
	for _, l := range All {
		if l.Name == "" || len(l.Extensions) == 0 {
			t.Errorf("%+v needs Name and Extensions", l)
		}
		if len(l.Installers) > 0 && (l.InstallLines == nil || l.Ecosystem == nil) {
			t.Errorf("%s has Installers, so it needs InstallLines and Ecosystem too", l.Name)
		}
	}
	if All[len(All)-1] != other {
		t.Error("other has to come last, or it takes the extensions of the languages after it")
	}
}

func TestOfFence(t *testing.T) {
	for mark, want := range map[string]string{
		"python": "Python", "py": "Python", "TypeScript": "Node", "bash": "shell", "json": "", "": "",
	} {
		if got := All.OfFence(mark); got != All.Named(want) {
			t.Errorf("%q: got %v, want %q", mark, got, want)
		}
	}
}

func TestInstallScope(t *testing.T) {
	for line, want := range map[string]lang.InstallScope{
		"uv pip install a": lang.Shared, "conda install a": lang.Shared, "npm i -g a": lang.Shared,
		"npm i a":  lang.InProject,
		"uv add a": lang.Isolated, "uv tool install a": lang.Isolated, "sudo python3 -m pipx install a": lang.Isolated,
	} {
		if install, ok := All.Install(shell.Command{Args: strings.Fields(line)}); !ok || install.Scope != want {
			t.Errorf("%s: got %+v, want scope %d", line, install, want)
		}
	}
}

func TestOnlyStarredNamesMeanAProgramAmongDependencies(t *testing.T) {
	for name, want := range map[string]string{
		"jq": "jq", "poppler-utils": "pdftoppm", "node-js": "node", "python": "python3", "pytest": "", "torch": "",
	} {
		if got := lang.ProgramFor(name); got != want || want != "" && !lang.IsKnownProgram(want) {
			t.Errorf("%s: got %q, want the known program %q", name, got, want)
		}
	}
}
