package commands

import (
	"errors"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/store"
)

const maxPast = 10

func (c *call) resume() error {
	site, past, err := c.past(spawning{agent: c.word(0), host: c.value(flagHost)})
	agent := site.agent
	if err != nil {
		return err
	}
	if len(past) == 0 {
		return locale.NoPast.With(agent.Name)
	}
	c.say(locale.PickPast.With(agent.Name))
	var picks []store.Invocation
	for _, p := range atMost(past, maxPast) {
		title := present.Brief(p.Title, maxTitle)
		if title == "" {
			title = string(p.ID)
		}
		line := locale.PastLine.With(title, p.Dir, p.ID)
		if !p.UpdatedAt.IsZero() {
			line = locale.PastAge.With(line, present.Duration(time.Since(p.UpdatedAt)))
		}
		c.say(line)
		flags := map[string]string{flagResume.Name: string(p.ID), flagCwd.Name: p.Dir, flagHost.Name: hostWord(site.host)}
		picks = append(picks, store.Invocation{Label: title, Command: "spawn", Words: []string{agent.Name}, Flags: flags})
	}
	c.picker(picks)
	return nil
}

// past returns an agent's own sessions, which are those of the host's account.
func (c *call) past(wish spawning) (site, []acpclient.PastSession, error) {
	wish.within = "/" // no directory is needed
	found, err := c.findSite(wish)
	if err != nil {
		return found, nil, err
	}
	unisolated, err := c.Store.NoIsolationAccepted()
	if err != nil {
		return found, nil, err
	}
	on := c.Hosts.On(found.host)
	past, err := on.Past(c.ctx, found.agent.Name, c.caller.String(), unisolated)
	if failure, ok := errors.AsType[*acpclient.Failure](err); ok {
		err = found.agent.Explain(on, failure)
	}
	return found, past, err
}

// takeOver checks a wish to resume a harness's session, and finds its directory if none was given.
func (c *call) takeOver(wish *spawning) error {
	if c.caller.Role != policy.Admin {
		return locale.AdminsOnly
	}
	holders, err := c.Store.SessionsHolding(wish.resume)
	if len(holders) > 0 {
		return locale.PastIsOpen.With("/acp bind " + holders[0].ID.Short())
	}
	if err != nil || wish.dir != "" {
		return err
	}
	_, past, _ := c.past(*wish) // a harness that cannot list may still resume in the default directory
	for _, p := range past {
		if p.ID == wish.resume {
			wish.dir = p.Dir
		}
	}
	return nil
}
