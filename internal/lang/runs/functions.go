package runs

import (
	"slices"
	"strings"
)

// maxRelays is far above the number of helpers that a real file starts programs through.
const maxRelays = 20

// use is a call of a function.
type use struct {
	argument []string
	at       Context
}

// relay is a command, as words or as a line of shell, that a function makes of its Parameter.
type relay struct {
	args []string
	line string
	at   Context
}

// Use records a call of a function. argument has the words of the first thing that it is given.
func (r *Recorder) Use(function string, argument []string, at Context) {
	if r.uses == nil {
		r.uses = map[string][]use{}
	}
	r.uses[function] = append(r.uses[function], use{argument: argument, at: at})
	if at.Optional || at.Alternative {
		r.found.Tried = append(r.found.Tried, function)
	}
}

// followRelays records a command for each call of a function that runs what it is given.
// The relays that this adds are followed in turn.
func (r *Recorder) followRelays() {
	for i := 0; i < len(r.relays) && i < maxRelays; i++ {
		relay := r.relays[i]
		for _, u := range r.uses[relay.at.Function] {
			if len(u.argument) > 0 {
				r.follow(relay, strings.Join(u.argument, " "), u)
			}
		}
	}
}

func (r *Recorder) follow(relay relay, line string, u use) {
	at := u.at.with(relay.at)
	words := u.argument
	if len(words) == 1 {
		words = strings.Fields(line)
	}
	switch {
	case len(words) == 0:
	case relay.line != "":
		r.Line(line+strings.TrimPrefix(relay.line, Parameter), at)
	case relay.args[0] == Parameter:
		r.Use(words[0], nil, at) // in shell, it may be a function
		r.Command(slices.Concat(words, relay.args[1:]), at)
	default:
		r.LookFor(words[0])
	}
}

// withCallers adds to a context the guards that every use of its function has. guards keeps those of each function.
func (r *Recorder) withCallers(at Context, guards map[string]Context) Context {
	shared, known := guards[at.Function]
	if !known && len(r.uses[at.Function]) > 0 {
		guards[at.Function] = Context{} // in case it calls itself
		shared = Context{Handled: true, Optional: true, Alternative: true}
		for _, u := range r.uses[at.Function] {
			caller := r.withCallers(u.at, guards)
			shared.Handled = shared.Handled && caller.Handled
			shared.Optional = shared.Optional && caller.Optional
			shared.Alternative = shared.Alternative && (caller.Alternative || caller.Optional)
		}
		shared.Alternative = shared.Alternative && !shared.Optional
		guards[at.Function] = shared
	}
	return at.with(shared)
}

// tested returns c for a call that is a condition.
func (c Context) tested() Context { return c.with(Context{Handled: true, Optional: true}) }

// with returns c with the guards of another context too.
func (c Context) with(other Context) Context {
	c.Handled = c.Handled || other.Handled
	c.Optional = c.Optional || other.Optional
	c.Alternative = c.Alternative || other.Alternative
	return c
}
