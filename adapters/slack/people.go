package slack

import (
	"cmp"
	"context"
	"time"

	"github.com/slack-go/slack"

	"github.com/acpbot/acpbot/chat"
)

// A profile is what Slack's events leave out about a person.
type profile struct {
	name, language, team string
	expires              time.Time
}

// profile does without rather than make an acknowledgement late.
func (a *adapter) profile(ctx context.Context, id chat.UserID) profile {
	cached, _ := a.people.Load(id)
	p, _ := cached.(profile)
	if time.Now().Before(p.expires) {
		return p
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if user, err := a.api.GetUserInfoContext(ctx, string(id)); err != nil {
		a.log.Debug("Slack does not name a person", "user", id, "error", err)
		p.expires = time.Now().Add(time.Minute)
	} else {
		p = profile{cmp.Or(user.Profile.DisplayName, user.RealName, user.Name), user.Locale, user.TeamID, time.Now().Add(time.Hour)}
	}
	a.people.Store(id, p)
	return p
}

func (a *adapter) user(ctx context.Context, id chat.UserID) chat.User {
	p := a.profile(ctx, id)
	return chat.User{Person: chat.Person{Platform: platform, ID: id}, Name: p.name, Language: p.language}
}

// identity returns who the bot is.
func (a *adapter) identity(ctx context.Context) (*slack.AuthTestResponse, error) {
	if me := a.me.Load(); me != nil {
		return me, nil
	}
	me, err := a.api.AuthTestContext(ctx)
	if err != nil {
		return nil, err
	}
	a.me.Store(me)
	return me, nil
}
