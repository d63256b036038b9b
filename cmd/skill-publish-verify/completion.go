package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	agentcli "skill-publish-verify/internal/agent/cli"
)

// The scripts ask the program itself, so they stay right from one release to the next. Where it offers nothing, they complete file names.
const (
	bashCompletion = `_skill_publish_verify() {
  local IFS=$'\n'
  COMPREPLY=($(skill-publish-verify complete -- "${COMP_WORDS[@]:1:COMP_CWORD}"))
  if ((COMP_CWORD == 1)); then
    compopt -o filenames 2>/dev/null
    COMPREPLY+=($(compgen -f -- "${COMP_WORDS[1]}"))
  fi
}
complete -o default -F _skill_publish_verify skill-publish-verify
`
	zshCompletion = `#compdef skill-publish-verify
_skill_publish_verify() {
  local -a offers=(${(f)"$(skill-publish-verify complete -- "${(@)words[2,CURRENT]}")"})
  compadd -a offers
  if (($#offers == 0 || CURRENT == 2)); then _files; fi
}
if [[ $funcstack[1] == _skill-publish-verify ]]; then _skill_publish_verify; else compdef _skill_publish_verify skill-publish-verify; fi
`
	fishCompletion = `function __skill_publish_verify
  set -l current (commandline -ct)
  skill-publish-verify complete -- (commandline -opc)[2..] "$current"
end
complete -c skill-publish-verify -a '(__skill_publish_verify)'
`
)

type completionCmd struct {
	Shell string `arg:"" enum:"bash,zsh,fish" name:"SHELL" help:"bash, zsh or fish. To load it: eval \"$(skill-publish-verify completion bash)\""`
}

func (c *completionCmd) Run(out *console) error {
	_, err := fmt.Fprint(out.stdout, map[string]string{"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion}[c.Shell])
	return err
}

// completeCmd is what those scripts call.
type completeCmd struct {
	Words []string `arg:"" optional:"" help:"The command line so far; the last word is the one to complete."`
}

func (c *completeCmd) Run(parsed *kong.Context, out *console) error {
	if len(c.Words) == 0 {
		return nil
	}
	before, current, prefix := c.Words[:len(c.Words)-1], c.Words[len(c.Words)-1], ""
	// bash splits --flag=value into three words, and the other shells leave it whole.
	before = slices.DeleteFunc(before, func(word string) bool { return word == "=" })
	if flag, value, joined := strings.Cut(current, "="); joined && strings.HasPrefix(flag, "--") {
		before, current, prefix = append(before, flag), value, flag+"="
	} else if current == "=" {
		current = ""
	}
	for _, offer := range offers(parsed.Model.Node, before, current) {
		if strings.HasPrefix(offer, current) {
			if _, err := fmt.Fprintln(out.stdout, prefix+offer); err != nil {
				return err
			}
		}
	}
	return nil
}

// offers returns what can follow the words before the current one.
func offers(node *kong.Node, before []string, current string) (all []string) {
	if slices.Contains(before, "--") {
		return nil
	}
	for _, word := range before {
		if at := slices.IndexFunc(node.Children, func(child *kong.Node) bool { return child.Name == word }); at >= 0 {
			node = node.Children[at]
		}
	}
	for _, flag := range slices.Concat(cmp.Or(node.DefaultCmd, node).AllFlags(true)...) {
		takesValue := len(before) > 0 && before[len(before)-1] == "--"+flag.Name && !flag.IsBool()
		switch {
		case takesValue && flag.Name == "agent":
			return agentcli.Names()
		case takesValue && flag.Name == "ignore":
			return kindNames()
		case takesValue:
			return slices.DeleteFunc(flag.EnumSlice(), func(value string) bool { return value == "" })
		case strings.HasPrefix(current, "-"):
			all = append(all, "--"+flag.Name)
		}
	}
	for _, child := range node.Children {
		if !child.Hidden {
			all = append(all, child.Name)
		}
	}
	for _, argument := range node.Positional {
		if argument.Enum != "" {
			all = append(all, argument.EnumSlice()...)
		}
		if argument.Name == "KIND" {
			all = append(all, kindNames()...)
		}
	}
	return all
}
