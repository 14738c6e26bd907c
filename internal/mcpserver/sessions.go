package mcpserver

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/present"
)

type session struct {
	ID            event.SessionID `json:"id"`
	Label         string          `json:"label,omitempty"`
	Agent         string          `json:"agent"`
	Dir           string          `json:"dir"`
	Owner         string          `json:"owner"`
	State         string          `json:"state" jsonschema:"starting, running, asking (a request is open), idle, suspended (a prompt wakes it) or closed"`
	ActiveAt      time.Time       `json:"active_at"`
	Conversations []string        `json:"conversations,omitempty"`
}

func sessionOf(s api.Session) session {
	return session{s.ID, s.Label, s.Agent, s.Dir, present.Name(s.Owner), s.State, s.ActiveAt, s.Bindings}
}

type target struct {
	Session string `json:"session" jsonschema:"the session's ID, a unique start of it, or its label"`
}

func (s server) resolve(ctx context.Context, t target) (api.Session, error) {
	if t.Session == "" {
		return api.Session{}, errors.New("session is empty; list_sessions shows the IDs")
	}
	return s.client.Session(ctx, t.Session)
}

type sessionList struct {
	Sessions []session `json:"sessions,omitempty"`
	continued
	Agents []string `json:"agents,omitempty" jsonschema:"the installed agents, the default first"`
}

func (s server) listSessions(ctx context.Context, in paging) (out sessionList, err error) {
	all, err := s.client.Sessions(ctx)
	if err != nil {
		return out, err
	}
	all, out.continued = page(all, in)
	for _, one := range all {
		out.Sessions = append(out.Sessions, sessionOf(one))
	}
	me, err := s.client.Me(ctx)
	out.Agents = me.Agents
	return out, err
}

type history struct {
	limited
	Before uint32 `json:"before,omitempty" jsonschema:"the next_before of the previous page; leave it out for the latest messages"`
}

type sessionReading struct {
	target
	history
}

type message struct {
	Kind api.MessageKind `json:"kind" jsonschema:"prompt, answer, progress, card or notice"`
	At   time.Time       `json:"at"`
	From string          `json:"from,omitempty" jsonschema:"who wrote a prompt"`
	excerpt
	File string `json:"file,omitempty" jsonschema:"the name of an attached file"`
}

type transcript struct {
	Session    session   `json:"session"`
	Messages   []message `json:"messages,omitempty" jsonschema:"the oldest first"`
	NextBefore int       `json:"next_before,omitempty" jsonschema:"set if there are earlier messages; pass it as before"`
}

func (s server) readSession(ctx context.Context, in sessionReading) (out transcript, err error) {
	found, err := s.resolve(ctx, in.target)
	if err != nil {
		return out, err
	}
	latest, err := s.client.Messages(ctx, string(found.ID), int(in.Before), in.limit())
	var texts []string
	for _, m := range slices.Backward(latest.Messages) {
		texts = append(texts, m.Text)
	}
	kept := latest.Messages[len(texts)-fitting(texts):]
	if len(kept) > 0 && (latest.Earlier || len(kept) < len(texts)) {
		out.NextBefore = kept[0].Order
	}
	out.Session = sessionOf(found)
	for _, m := range kept {
		shown := message{Kind: m.Kind, At: m.At, From: m.From, excerpt: excerptOf(m.Text)}
		if m.File != nil {
			shown.File = m.File.Name
		}
		out.Messages = append(out.Messages, shown)
	}
	return out, err
}

type spawning struct {
	Agent string `json:"agent,omitempty" jsonschema:"one of the agents that list_sessions names; leave it out for the default"`
	Dir   string `json:"cwd,omitempty" jsonschema:"an absolute path inside acpbot's workspaces, or a project's name; leave it out for the default"`
	Label string `json:"label,omitempty" jsonschema:"a short unique name for the session"`
	Model string `json:"model,omitempty" jsonschema:"one of the agent's models"`
}

type spawned struct {
	Session session `json:"session"`
	Notice  string  `json:"notice" jsonschema:"what acpbot says of the session, such as what the agent does without asking"`
}

func (s server) spawnSession(ctx context.Context, in spawning) (spawned, error) {
	flags := map[string]string{"cwd": in.Dir, "label": in.Label, "model": in.Model}
	maps.DeleteFunc(flags, func(_, value string) bool { return value == "" })
	started, notice, err := s.client.Spawn(ctx, in.Agent, api.Command{Flags: flags})
	return spawned{sessionOf(started), notice}, err
}

type cancelling struct {
	target
	All bool `json:"all,omitempty" jsonschema:"also discard the prompts that wait in the queue"`
}

func (s server) cancelTurn(ctx context.Context, in cancelling) (done, error) {
	command := api.Command{Name: "cancel"}
	if in.All {
		command.Flags = map[string]string{"all": ""}
	}
	return s.runOn(ctx, in.target, command)
}

func (s server) closeSession(ctx context.Context, in target) (done, error) {
	return s.runOn(ctx, in, api.Command{Name: "close"})
}

func (s server) runOn(ctx context.Context, t target, command api.Command) (done, error) {
	found, err := s.resolve(ctx, t)
	if err != nil {
		return done{}, err
	}
	command.Args = []string{string(found.ID)}
	result, err := s.client.Do(ctx, command)
	return done{result.Text}, err
}
