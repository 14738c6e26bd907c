package policy

import (
	"regexp"
	"slices"

	"github.com/acpbot/acpbot/acpclient"
)

// endsTurn matches how harnesses name a refusal that also ends the turn. ACP has no field for that.
var endsTurn = regexp.MustCompile(`(?i)abort|cancel|stop|interrupt|halt|\bend\b`)

// AllowOption returns the index of the option that plain Allow picks, or -1. It never grants more than once.
func AllowOption(options []acpclient.PermissionOption) int {
	return slices.IndexFunc(options, func(o acpclient.PermissionOption) bool { return o.Kind == acpclient.AllowOnce })
}

// DenyOption returns the index of the option that plain Deny picks, or -1.
// If there is a choice, it lets the turn go on.
func DenyOption(options []acpclient.PermissionOption) int {
	first := -1
	for i, o := range options {
		switch {
		case o.Kind != acpclient.RejectOnce:
		case !endsTurn.MatchString(string(o.ID) + " " + o.Name):
			return i
		case first < 0:
			first = i
		}
	}
	return first
}

// NeedsAdmin reports whether an option may reach beyond one request. Unknown kinds may.
func NeedsAdmin(option acpclient.PermissionOption) bool {
	return option.Kind != acpclient.AllowOnce && !Refuses(option)
}

// Refuses reports whether an option keeps the action from running.
func Refuses(option acpclient.PermissionOption) bool {
	return option.Kind == acpclient.RejectOnce || option.Kind == acpclient.RejectAlways
}
