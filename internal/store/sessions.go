package store

import (
	"strings"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/checkout"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/policy"
)

// A Spec is what a session is spawned from.
type Spec struct {
	Agent   string `json:"agent"`
	Dir     string `json:"dir"`
	Label   string `json:"label,omitempty"`
	Oneshot bool   `json:"oneshot,omitempty"`
	Model   string `json:"model,omitempty"`
	// Host is the worker that it runs on, if any.
	Host host.Name `json:"host,omitempty"`
	// Worktree asks for a checkout of its own, to which Dir then moves.
	Worktree bool `json:"worktree,omitempty"`
	// Resume is a session of the harness's own to take over.
	Resume acpclient.SessionID `json:"resume,omitempty"`
	// Origin's sender owns the session, and its conversation hears how the start went.
	Origin event.Origin `json:"origin"`
	// Bind is the conversation to bind, or zero.
	Bind chat.Conversation `json:"bind,omitzero"`
	// Standing identifies the configured binding whose one session this is. Such a session has no owner.
	Standing string `json:"standing,omitempty"`
	// Replaces is the session that was bound there. It is closed once this one has started.
	Replaces event.SessionID `json:"replaces,omitempty"`
	// Parent is the session whose task it was spawned for. Depth counts it and those above.
	Parent event.SessionID `json:"parent,omitempty"`
	Depth  int             `json:"depth,omitempty"`
	// Inherited is the permission mode that it starts with, if not the configuration's.
	Inherited config.PermissionMode `json:"inherited,omitempty"`
	// Servers are an editor's MCP servers, which add to the agent's.
	Servers []acpclient.MCPServer `json:"servers,omitempty"`
	// Remarks are lines of Markdown for the spawn reply.
	Remarks []string `json:"remarks,omitempty"`
}

// IsBound reports whether the spawn binds a conversation.
func (s Spec) IsBound() bool { return !s.Bind.IsZero() }

// A Session is all that outlives a session's process, apart from its queue and transcript.
type Session struct {
	ID       event.SessionID `json:"-"`
	Starting bool            `json:"-"`
	Closed   bool            `json:"-"`
	ActiveAt time.Time       `json:"-"`
	// LiveFrom is the first event of whatever a crash would cut off, or zero.
	LiveFrom event.Seq `json:"-"`

	Spec
	CreatedAt time.Time `json:"created_at"`

	// Context is the harness's session, once it has had a prompt and so can be resumed.
	Context acpclient.SessionID `json:"context,omitempty"`
	// Answered is set once the context holds something that a person would miss.
	Answered    bool               `json:"answered,omitempty"`
	Harness     acpclient.Info     `json:"harness"`
	Settings    acpclient.Settings `json:"settings"`
	Usage       acpclient.Usage    `json:"usage"`
	Isolated    bool               `json:"isolated,omitempty"`
	LastFailure *acpclient.Failure `json:"last_failure,omitempty"`

	// Title is what the harness calls the session, if it says.
	Title string `json:"title,omitempty"`

	// Tree is its worktree, once that has been made.
	Tree *checkout.Worktree `json:"tree,omitempty"`
	// Overlapped is the latest of its turns during which another session's ran in the same checkout.
	Overlapped event.Seq `json:"overlapped,omitempty"`
	// Preface is what the harness is told ahead of its next prompt.
	Preface string `json:"preface,omitempty"`

	// Delegated counts the tasks that it and those below it have handed on since a person last spoke.
	Delegated int `json:"delegated,omitempty"`
	// ToolsMissed is set if the harness went through a turn without fetching acpbot's tools.
	ToolsMissed bool `json:"tools_missed,omitempty"`

	// BaseMode is the mode in which the session started.
	BaseMode string         `json:"base_mode,omitempty"`
	Options  Options        `json:"options,omitzero"`
	Grants   []policy.Grant `json:"grants,omitempty"`
}

// Options are what people have set on a session. Zero fields mean the configuration's values.
type Options struct {
	Permissions config.PermissionMode `json:"permissions,omitempty"`
	Progress    config.Progress       `json:"progress,omitempty"`
	Timeout     time.Duration         `json:"timeout,omitempty"`

	Mode      string               `json:"mode,omitempty"`
	Overrides []acpclient.Override `json:"overrides,omitempty"`
	// Originals are the values that the overridden options had at first.
	Originals []acpclient.Override `json:"originals,omitempty"`
}

// Owner returns who spawned the session. That of a standing binding has no ID.
func (s *Session) Owner() chat.Person {
	if s.Standing != "" {
		return chat.Person{Platform: s.Bind.Platform}
	}
	return s.Origin.From.Person
}

// Key returns the session's full name.
func (s *Session) Key() string { return "agent:" + s.Agent + ":acp:" + string(s.ID) }

// SaveSession stores a new or changed session.
func (b *Batch) SaveSession(s *Session) {
	b.exec(`INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET
		label = excluded.label, starting = excluded.starting, closed = excluded.closed,
		active_at = excluded.active_at, live_from = excluded.live_from, details = excluded.details`,
		s.ID, s.Owner().String(), s.Label, s.Starting, s.Closed, s.ActiveAt.UnixMilli(), s.LiveFrom, asJSON(s))
}

// SaveLiveFrom is SaveSession for the one field that changes with every turn.
func (b *Batch) SaveLiveFrom(s *Session) {
	b.exec(`UPDATE sessions SET live_from = ? WHERE id = ?`, s.LiveFrom, s.ID)
}

func (s *Store) sessions(where string, args ...any) ([]Session, error) {
	return list(s.db, func(row *Session) []any {
		return []any{&row.ID, &row.Starting, &row.Closed, fromMillis{&row.ActiveAt}, &row.LiveFrom, fromJSON{row}}
	}, `SELECT id, starting, closed, active_at, live_from, details FROM sessions WHERE `+where, args...)
}

// Session returns one session, open or closed.
func (s *Store) Session(id event.SessionID) (Session, error) { return first(s.sessions(`id = ?`, id)) }

// SessionsLabelled returns the open sessions with a label, in any case.
func (s *Store) SessionsLabelled(label string) ([]Session, error) {
	return s.sessions(`NOT closed AND label = ? AND label != ''`, label)
}

// SessionsWithPrefix returns the open sessions whose ID begins with prefix.
func (s *Store) SessionsWithPrefix(prefix string) ([]Session, error) {
	prefix = strings.ToLower(prefix)
	return s.sessions(`id >= ? AND id < ? AND NOT closed`, prefix, prefix+"~")
}

// RecentSessions returns up to limit open sessions, the most recently active first.
func (s *Store) RecentSessions(limit int) ([]Session, error) {
	return s.sessions(`NOT closed ORDER BY active_at DESC LIMIT ?`, limit)
}

// RecentSessionsOf is RecentSessions for one owner.
func (s *Store) RecentSessionsOf(owner chat.Person, limit int) ([]Session, error) {
	return s.sessions(`NOT closed AND owner = ? ORDER BY active_at DESC LIMIT ?`, owner.String(), limit)
}

// StandingSessions returns the open sessions of configured bindings.
func (s *Store) StandingSessions() ([]Session, error) {
	return s.sessions(`NOT closed AND owner LIKE '%:'`)
}

// SessionsHolding returns the open sessions whose context is a given session of a harness.
func (s *Store) SessionsHolding(context acpclient.SessionID) ([]Session, error) {
	return s.sessions(`NOT closed AND CAST(details AS TEXT) ->> 'context' = ?`, context)
}

// UnfinishedSessions returns the sessions that had work to do when the daemon stopped.
func (s *Store) UnfinishedSessions() ([]event.SessionID, error) {
	return list(s.db, only[event.SessionID],
		`SELECT id FROM sessions WHERE NOT closed AND (starting OR live_from OR id IN (SELECT session FROM queue))
		UNION ALL SELECT id FROM sessions INDEXED BY sessions_concluding WHERE closed AND live_from`)
}
