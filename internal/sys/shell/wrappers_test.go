package shell

import (
	"strings"
	"testing"
)

func TestUnwrap(t *testing.T) {
	for line, want := range map[string]string{
		"nice -n 10 bash go.sh":                  "bash go.sh",
		"timeout -k 5 60 sudo -u me bash go.sh":  "bash go.sh",
		"/usr/bin/env -u A B=1 stdbuf -oL ./a x": "./a x",
		"exec -a name ./a":                       "./a",
		"xargs -n 1 ./a":                         "xargs -n 1 ./a",
		"timeout -k":                             "",
	} {
		if got := strings.Join(Unwrap(strings.Fields(line)), " "); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
		if program := strings.Fields(line)[0]; !IsWrapper(program) {
			t.Errorf("%s is no wrapper", program)
		}
	}
}

func TestShebang(t *testing.T) {
	for text, want := range map[string]string{"#! /bin/sh -e\r\nls": "/bin/sh|-e", "ls\n#!/bin/sh": ""} {
		if got := strings.Join(Shebang(text), "|"); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
