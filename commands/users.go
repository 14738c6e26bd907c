package commands

import (
	"cmp"
	"strings"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/access"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
)

// usersWords leaves room for a full name in place of the ID, so that the reply can say what is wanted.
const usersWords = 6

func (c *call) users() error {
	action, err := keyword(cmp.Or(c.word(0), "list"), "add", "remove", "list")
	switch {
	case err != nil:
		return err
	case action != "add" && c.has(flagAdmin):
		return locale.UserAdminFlag
	case action == "list":
		return c.listUsers()
	}
	person, err := c.namedPerson(action == "add")
	switch {
	case err != nil:
		return err
	case action == "add":
		return c.addUser(person)
	}
	return c.removeUser(person)
}

// namedPerson reads whom the command is about.
func (c *call) namedPerson(adding bool) (chat.Person, error) {
	typed := c.word(1)
	person, ok := pastedPerson(typed, c.caller.Person)
	if c.caller.Platform == access.Web { // they have no platform of their own to manage
		var err error
		if person, err = c.ParsePerson(typed); err != nil {
			return person, err
		}
		if adding && !strings.Contains(typed, ":") {
			return person, locale.UserNeedsPlatform.With(person.ID)
		}
		ok = true
	}
	if !ok || c.word(2) != "" {
		return person, locale.UserNeedsID.With(c.caller.ID)
	}
	return person, nil
}

func (c *call) listUsers() error {
	if extra := c.word(1); extra != "" {
		return locale.ExtraArgument.With(brief(extra))
	}
	platform := c.caller.Platform
	if platform == access.Web {
		platform = ""
	} else {
		c.say(locale.UsersHeading.With(platform))
	}
	for _, entry := range c.Roster.List(platform) {
		line := locale.UserEntry
		if entry.Configured {
			line = locale.UserEntryConfigured
		}
		c.say(line.With(strings.TrimPrefix(entry.String(), string(platform)+":"), roleName(entry.Role)))
	}
	return nil
}

func (c *call) addUser(p chat.Person) error {
	role := policy.User
	if c.has(flagAdmin) {
		role = policy.Admin
	}
	had, err := c.Roster.Add(c.Batch, c.caller.Person, p, role)
	switch {
	case err != nil:
		return err
	case had >= role:
		return locale.UserAlready.With(p.ID, roleName(had))
	}
	c.say(locale.UserAdded.With(p.ID, roleName(role)))
	return nil
}

func (c *call) removeUser(p chat.Person) error {
	left, err := c.Roster.Remove(c.Batch, c.caller.Person, p)
	switch {
	case err != nil:
		return err
	case left == policy.Stranger:
		c.say(locale.UserRemoved.With(p.ID))
	default:
		c.say(locale.UserDemoted.With(p.ID))
	}
	return nil
}
