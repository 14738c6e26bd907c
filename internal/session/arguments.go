package session

import (
	"slices"
	"time"

	"github.com/acpbot/acpbot/acpclient"
)

// argumentsPatience is how long a request waits for its call's arguments. The tool may have none.
const argumentsPatience = time.Second

// askWithArguments holds back a request that has nothing to show yet. OpenCode asks about
// an MCP tool just before it reports the arguments, without which nobody could judge it.
func (a *actor) askWithArguments(t *turn, p acpclient.Permission) {
	call := p.Call
	if t == nil || call.Input != "{}" || len(call.Paths) > 0 || t.tools[call.ID].status != acpclient.Pending {
		a.ask(p)
		return
	}
	t.bare = append(t.bare, p)
	a.after(argumentsPatience, func() { a.askBare(t, call) })
}

// askBare lets the request about a call go on, if one was held back, with what is now known of the call.
func (a *actor) askBare(t *turn, call acpclient.ToolCall) {
	i := slices.IndexFunc(t.bare, func(p acpclient.Permission) bool { return p.Call.ID == call.ID })
	if i < 0 || a.turn != t || !t.sent { // the request has ended with its turn or its harness
		return
	}
	p := t.bare[i]
	t.bare, p.Call = slices.Delete(t.bare, i, i+1), call
	a.ask(p)
}

// dropBare forgets a request that the harness has withdrawn. A nil turn has none.
func (t *turn) dropBare(id acpclient.PermissionID) {
	if t != nil {
		t.bare = slices.DeleteFunc(t.bare, func(p acpclient.Permission) bool { return p.ID == id })
	}
}
