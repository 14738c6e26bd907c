package policy

import (
	"cmp"
	"slices"

	"github.com/acpbot/acpbot/acpclient"
)

// A Grant lets requests pass for the rest of a session: one exact command in one
// directory or, if it is zero, edits inside the session's directory.
type Grant struct {
	Command string `json:"command,omitempty"`
	Dir     string `json:"dir,omitempty"`
}

// GrantFor returns the grant that would cover a request, if any could.
func (p Policy) GrantFor(request acpclient.Permission) (Grant, bool) {
	if p.ceiling(request) != Allow {
		return Grant{}, false
	}
	return p.scope(request)
}

func (p Policy) granted(request acpclient.Permission) bool {
	grant, ok := p.scope(request)
	return ok && slices.Contains(p.Grants, grant)
}

func (p Policy) scope(request acpclient.Permission) (Grant, bool) {
	if p.onlyRuns(request) {
		return Grant{Command: request.Call.Command, Dir: cmp.Or(request.Call.Dir, p.Dir)}, true
	}
	return Grant{}, p.onlyEdits(request)
}

// onlyRuns reports whether a request is a command and nothing else, and names nothing protected.
func (p Policy) onlyRuns(request acpclient.Permission) bool {
	call := request.Call
	return call.Kind == acpclient.ToolExecute && call.Command != "" && len(call.Diffs) == 0 && p.harmlessPaths(request) &&
		!slices.ContainsFunc(p.names(request), protected) && !p.mentionsProtected(call.Command+" "+call.Dir)
}

// onlyEdits reports whether a request shows changes to harmless files and nothing else.
// Deleting and moving do not count: a directory may hold anything.
func (p Policy) onlyEdits(request acpclient.Permission) bool {
	call := request.Call
	return call.Kind == acpclient.ToolEdit && call.Command == "" && len(call.Diffs) > 0 && p.harmlessPaths(request) &&
		!slices.ContainsFunc(call.Diffs, func(diff acpclient.Diff) bool { return !slices.Contains(call.Paths, diff.Path) })
}
