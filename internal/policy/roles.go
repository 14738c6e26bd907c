package policy

import (
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/config"
)

// Role is what a person may do. Each role may do all that a lower one may.
type Role int

// The roles.
const (
	Stranger Role = iota
	User
	Admin
)

// A Caller is a person with their present role.
type Caller struct {
	chat.User
	Role Role
}

// Controls reports whether the caller has full control of what owner owns.
func (c Caller) Controls(owner chat.Person) bool {
	return c.Role == Admin || c.Role == User && c.Person == owner
}

// MayDecide reports whether the caller may settle a request in requester's turn of owner's session.
func (c Caller) MayDecide(approvers config.Approvers, requester, owner chat.Person) bool {
	switch approvers {
	case config.ApproversUsers:
		return c.Role >= User
	case config.ApproversRequester:
		return c.Controls(requester) || c.Controls(owner)
	default:
		return c.Role == Admin
	}
}
