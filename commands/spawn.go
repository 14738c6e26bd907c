package commands

import (
	"strings"
	"unicode/utf8"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/store"
)

const (
	maxLabel = 64
	maxTitle = 60
)

// A spawning is a wish for a session. Empty fields mean the defaults.
type spawning struct {
	origin            event.Origin
	agent, dir, label string
	host              string
	// within is the directory of another session, to be shared in place of dir.
	within            string
	prompt            *event.Prompt
	bind, thread      string
	model             string
	resume            acpclient.SessionID
	oneshot, worktree bool
}

func (c *call) spawn() error {
	if len(c.text) > MaxPrompt {
		return locale.PromptTooLong
	}
	var prompt *event.Prompt
	if c.text != "" {
		prompt = &event.Prompt{Text: c.text}
	}
	return c.start(spawning{
		origin:   c.Origin,
		agent:    c.word(0),
		dir:      c.value(flagCwd),
		label:    strings.TrimSpace(c.value(flagLabel)),
		prompt:   prompt,
		model:    respell(c.value(flagModel)),
		resume:   acpclient.SessionID(c.value(flagResume)),
		bind:     c.value(flagBind),
		thread:   c.value(flagThread),
		oneshot:  c.value(flagMode) == "oneshot",
		worktree: c.has(flagWorktree),
		host:     c.value(flagHost),
	})
}

func (c *call) start(wish spawning) error {
	if wish.resume != "" {
		if wish.worktree { // a harness keeps its sessions by directory
			return locale.FlagsClash.With("--"+flagResume.Name, "--"+flagWorktree.Name)
		}
		if err := c.takeOver(&wish); err != nil {
			return err
		}
	}
	spec, err := c.specify(wish)
	if err != nil {
		return err
	}
	where, err := c.placement(wish, &spec)
	if err != nil {
		return err
	}
	if where == newThread {
		// A thread cannot be taken back, so all that could refuse the spawn goes first.
		if err := c.Sessions.CheckLabel(spec); err != nil {
			return err
		}
		if err := c.openThread(wish, &spec); err != nil {
			return err
		}
	}
	if where != nowhere {
		spec.Bind = spec.Origin.Conversation
	}
	if c.awaitsStanding(spec.Bind) {
		return locale.StandingStays
	}

	var prompts []event.Prompt
	if wish.prompt != nil {
		wish.prompt.Origin = spec.Origin
		prompts = append(prompts, *wish.prompt)
	}
	if old := c.Sessions.Bound(spec.Bind); old != "" {
		return c.offerToReplace(old, spec, prompts)
	}
	return c.launch(spec, prompts)
}

// specify checks a wish, and fills in the defaults.
func (c *call) specify(wish spawning) (store.Spec, error) {
	if utf8.RuneCountInString(wish.label) > maxLabel || present.Brief(wish.label, 2*maxLabel) != wish.label {
		return store.Spec{}, locale.BadLabel.With(maxLabel)
	}
	if c.reserved(wish.label) {
		return store.Spec{}, locale.LabelTaken.With(wish.label)
	}
	site, err := c.findSite(wish)
	return store.Spec{
		Host: site.host, Agent: site.agent.Name, Dir: site.dir, Label: wish.label, Oneshot: wish.oneshot, Worktree: wish.worktree,
		Model: wish.model, Resume: wish.resume, Origin: wish.origin, Servers: c.Servers,
	}, err
}

func (c *call) offerToReplace(id event.SessionID, spec store.Spec, prompts []event.Prompt) error {
	old, err := c.Store.Session(id)
	if err != nil {
		return err
	}
	if !c.caller.Controls(old.Owner()) {
		return locale.BoundByOther.With(nameOf(old), ownerOf(old))
	}
	spec.Replaces = id
	if err := c.Sessions.CheckLabel(spec); err != nil {
		return err
	}
	c.say(locale.ReplaceBound.With(nameOf(old), old.Agent, spec.Agent))
	c.offer(store.Offer{Spec: &spec, Prompts: prompts}, locale.ButtonReplace, locale.ButtonKeep)
	return nil
}

// launch spawns a session. Its history begins with its binding.
func (c *call) launch(spec store.Spec, prompts []event.Prompt) error {
	if spec.IsBound() {
		c.Batch.ListenFrom(chat.Place{Conversation: spec.Bind, Direct: spec.Origin.Direct}, c.At)
	}
	id, err := c.Sessions.Spawn(c.Batch, spec, prompts...)
	c.concerns(id)
	c.reply.Await = &Await{Session: id, Spawn: true}
	return err
}
