package macos_test

import (
	"strings"
	"testing"

	"skill-publish-verify/internal/lint/macos"
	"skill-publish-verify/internal/sys/shell"
)

func TestRefuses(t *testing.T) {
	for line, want := range map[string]string{
		`grep -rnoP a .`:                 "grep -P",
		`grep a . --perl-regexp`:         "grep --perl-regexp",
		`grep -e -P -A3 a --include=*.c`: "",
		`grep -- -P a`:                   "",
		`sed -i s/a/b/ f`:                "sed -i",
		`sed -Ei -e s/a/b/ f`:            "sed -i",
		`sed -i '' s/a/b/ f`:             "",
		`sed -i.bak s/a/b/ f`:            "",
		`sed s/a/b/ -i f`:                "sed -i",
		`sed -i '1i title' f`:            "sed -i, sed text",
		`sed -E 's/\s+//' f`:             "sed escape",
		`sed 's/\\s//' f`:                "",
		`sed -n '/a/,/c/p' f`:            "",
		`sed --version`:                  "",
		`date -u -d @1 +%F`:              "date -d",
		`date -Iseconds`:                 "",
		`head -20 f`:                     "",
		`head -n -1 f`:                   "head with a negative count",
		`rm build -rf`:                   "rm with a late option",
		`ls $options -l`:                 "",
		`cut -d - -f1`:                   "",
		`base64 -w0 f`:                   "base64 FILE",
		`base64 -d`:                      "",
		`find -name a`:                   "find with no folder",
		`find . -type f -printf %p`:      "find -printf",
		`find -L . -newermt 2020-01-01`:  "",
		`xargs -I {} grep -P a {}`:       "",
		`xargs -d , echo`:                "xargs -d",
		`install -Dm755 a b/c`:           "install -D",
		`/usr/bin/timeout 1 a`:           "timeout",
		`./timeout 1 a`:                  "",
	} {
		commands, err := shell.Parse(line)
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, fault := range macos.Refuses(commands[0].Args) {
			names = append(names, fault.Name)
		}
		if got := strings.Join(names, ", "); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestNewerBash(t *testing.T) {
	for _, line := range []string{
		`readarray -t a`, `echo ${a^^}`, `echo ${a@Q}`, `local -rA a`, `local -n a=b`, `declare -g a`, `echo ${a[-1]}`,
		`echo ${a:0:-1}`, `a &>>b`, `a |& b`, `case a in a) b ;;& esac`, `coproc a`, `[[ -v a ]]`, `wait -n`,
		`shopt -s globstar`, `shopt -s lastpipe`,
	} {
		if got := macos.NewerBash(line, false); len(got) != 1 {
			t.Errorf("%s: got %v, want one fault", line, got)
		}
	}
	const old = `declare -a a; export -n a; echo ${a: -1} ${a:-1} ${a%,} ${a//,/^} ${!a} ${a[@]} &>b; shopt -s nullglob`
	if got := macos.NewerBash(old, false); got != nil {
		t.Errorf("got %v for what bash 3.2 has", got)
	}
}
