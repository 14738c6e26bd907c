package commands

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/session"
)

var states = map[session.State]locale.Phrase{
	session.Starting:  locale.StateStarting,
	session.Running:   locale.StateRunning,
	session.Asking:    locale.StateAsking,
	session.Idle:      locale.StateIdle,
	session.Suspended: locale.StateSuspended,
}

func (c *call) status() error {
	row, err := c.target(c.word(0))
	if err != nil {
		return err
	}
	s, err := c.Sessions.Status(row.ID)
	if err != nil {
		return err
	}
	agent, _ := host.FindAgent(c.hostOf(row), s.Agent)
	lifetime := locale.Persistent
	if s.Oneshot {
		lifetime = locale.OneTurn
	}
	harness := strings.TrimSpace(cmp.Or(s.Harness.Name, agent.Harness.Name) + " " + s.Harness.Version)

	c.say(
		locale.StatusHead.With(nameOf(row), states[s.State]),
		locale.StatusKey.With(s.Key()),
		locale.StatusAgent.With(s.Agent, present.Brief(harness, 100)),
		locale.StatusOwner.With(ownerOf(row), lifetime, present.Duration(time.Since(s.CreatedAt))),
		locale.StatusDir.With(s.Dir),
		c.bindings(s),
		locale.StatusQueue.With(len(s.Queue)),
	)
	if s.Host != "" {
		w, _ := c.Hosts.Worker(s.Host)
		if c.say(locale.RunsOn.With(s.Host)); !w.Online && !w.Seen.IsZero() {
			problem, _ := present.WorkerProblem(w)
			c.say(locale.OnWorker.With(s.Host, problem))
		}
	}
	if s.Parent != "" {
		c.say(locale.StatusParent.With(s.Parent.Short()))
	}
	if s.ToolsMissed {
		c.say(locale.StatusNoTools)
	}
	if s.Tree != nil {
		c.say(locale.OnBranch.With(s.Tree.Branch))
	}
	for _, id := range s.Requests {
		c.say(locale.StatusRequest.With(id))
	}
	c.say(locale.StatusPermissions.With(c.permissionsOf(s.Session)))
	if limit := s.Options.Timeout; limit > 0 {
		c.say(locale.OptionIs.With("timeout", limitText(limit)))
	}
	if options := optionsOf(s.Settings); options != "" {
		c.say(locale.StatusOptions.With(options))
	}
	if abilities := abilitiesOf(s.Harness); abilities != "" {
		c.say(locale.StatusAbilities.With(abilities))
	}
	c.say(usageOf(s.Usage)...)
	if s.Isolated {
		c.say(locale.StatusIsolated)
	} else if !s.Starting {
		c.say(locale.NotIsolated)
	}
	c.say(agent.Unasked(s.Settings.Mode))
	if agent.Harness.Reopen != "" && s.Context != "" && c.caller.Role == policy.Admin {
		c.say(locale.StatusReopen.With(fmt.Sprintf(agent.Harness.Reopen, s.Context)))
	}
	if s.LastFailure != nil {
		c.say(locale.StatusFailure.With(present.Explain(c.Hosts, s.Spec, s.LastFailure)))
	}
	return nil
}

func (c *call) bindings(s session.Status) locale.Phrase {
	if len(s.Bindings) == 0 {
		return locale.StatusUnbound
	}
	places := make([]string, len(s.Bindings))
	for i, place := range s.Bindings {
		places[i] = place.String()
		if place == c.Origin.Conversation {
			places[i] = locale.Here.Plain(c.Origin.Language)
		}
	}
	return locale.StatusBound.With(strings.Join(places, ", "))
}

func optionsOf(s acpclient.Settings) string {
	var pairs []string
	if s.Mode != "" {
		pairs = append(pairs, "mode="+s.Mode)
	}
	for _, o := range s.Options {
		if pair := o.ID + "=" + o.Value; pair != "mode="+s.Mode {
			pairs = append(pairs, pair)
		}
	}
	return present.Brief(strings.Join(pairs, ", "), 400)
}

func abilitiesOf(h acpclient.Info) string {
	var names []string
	for _, ability := range []struct {
		name string
		has  bool
	}{{"load", h.Load}, {"resume", h.Resume}, {"list", h.List}, {"steering", h.Steering}, {"image", h.Images}, {"audio", h.Audio}} {
		if ability.has {
			names = append(names, ability.name)
		}
	}
	return strings.Join(names, ", ")
}

func usageOf(u acpclient.Usage) (lines []locale.Phrase) {
	if u.Size > 0 {
		lines = append(lines, locale.StatusContext.With(u.Used, u.Size, 100*u.Used/u.Size))
	}
	if u.Currency != "" {
		lines = append(lines, locale.StatusCost.With(fmt.Sprintf("%.2f", u.Cost), present.Brief(u.Currency, 8)))
	}
	return lines
}
