package languages

import "testing"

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
