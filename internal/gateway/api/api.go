// Package api is the gateway's wire format, and a [Client] for it.
//
// Every route needs a bearer token, except /healthz and the one that signs in. A browser cannot set
// a header on a WebSocket, and so offers the subprotocols [Subprotocol] and "bearer.TOKEN".
//
//	GET    /healthz                        200 unless writes to the database are failing
//	GET    /metrics                        Prometheus
//	POST   /api/signin                     SignIn → Token
//	POST   /api/signout
//	GET    /api/me                         → Me
//	POST   /api/commands                   Command → Result
//	GET    /api/complete?line=             → []string, whole lines as they follow "/acp "
//	GET    /api/sessions                   → []Session, the most recently active first
//	GET    /api/sessions/{target}          → Session
//	POST   /api/sessions/{target}/prompts  Prompt → Accepted
//	GET    /api/sessions/{target}/messages?before=&limit=  → Page
//	WS     /api/sessions/{target}/live     → Page: the latest messages, and then each change
//	WS     /api/sessions/{target}/events?from=&turn=       → []Update
//	GET    /api/approvals                  → []Approval
//	GET    /api/changes?after=&wait=       → Changes, once there are any
//	POST   /api/messages                   Post
//	GET    /api/audit?before=&limit=&session=  → []AuditEntry, the newest first
//	GET    /api/doctor                     → Report
//	GET    /api/workers                    → []Worker
//	POST   /api/pairings                   → Pairing
//	GET    /api/tokens                     → []Token
//	POST   /api/tokens                     Grant → Token
//	DELETE /api/tokens/{id or person}
//
// A refusal is an [Error]. A command that was refused is a [Result] that is not OK.
package api

import (
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
)

const (
	// Subprotocol is what the gateway's WebSockets speak.
	Subprotocol = "acpbot.v1"
	// SurfaceHeader says which [event.Surface] a request comes from.
	SurfaceHeader = "Acpbot-Surface"
)

// An Error is a refusal, in the reader's language.
type Error struct {
	Status  int    `json:"-"`
	Message string `json:"error"`
}

func (e *Error) Error() string { return e.Message }

// Me is who a token names.
type Me struct {
	User  chat.User `json:"user"`
	Admin bool      `json:"admin"`
	// Local is set for the token that the daemon leaves in its data directory.
	Local    bool            `json:"local"`
	Language locale.Language `json:"language"`
	Version  string          `json:"version"`
	// Agents are those that are installed, the default first.
	Agents []string `json:"agents"`
}

// A Command is a row of the command table, given in one of three ways: by Name, as a Line, or by a Click.
type Command struct {
	Name string `json:"name,omitempty"`
	// Args are the words. Those beyond what the command takes begin its free text.
	Args  []string          `json:"args,omitempty"`
	Flags map[string]string `json:"flags,omitempty"`
	// Text is the command's free text, or what was typed into a click's form.
	Text string `json:"text,omitempty"`

	// Line is what a person would type after "/acp".
	Line  string      `json:"line,omitempty"`
	Click chat.Action `json:"click,omitempty"`

	// Session stands in for the session that is bound where a command is typed.
	Session event.SessionID `json:"session,omitempty"`
	// In has an admin's command run as if typed in that conversation, such as "telegram:-100/7".
	In string `json:"in,omitempty"`
	// Servers are for the session that the command spawns. Only a [Me.Local] token may name any.
	Servers []acpclient.MCPServer `json:"servers,omitempty"`
}

// A Result answers a command. That of a spawn or an option comes once the harness has done it.
type Result struct {
	OK      bool          `json:"ok"`
	Text    string        `json:"text"`
	HTML    string        `json:"html,omitempty"`
	Buttons []chat.Button `json:"buttons,omitempty"`
	// Form is the title of a text that the click needs. The same click, with that Text, completes it.
	Form string     `json:"form,omitempty"`
	File *chat.File `json:"file,omitempty"`
	// Sessions are those that the command listed, made or acted on, as they are afterwards.
	Sessions []Session `json:"sessions,omitempty"`
}

// A Session is one at one moment.
type Session struct {
	ID      event.SessionID `json:"id"`
	Key     string          `json:"key"`
	Label   string          `json:"label,omitempty"`
	Agent   string          `json:"agent"`
	Dir     string          `json:"dir"`
	Owner   chat.User       `json:"owner"`
	Oneshot bool            `json:"oneshot,omitempty"`
	// Title is what the harness calls it, if it says.
	Title string `json:"title,omitempty"`
	// Host is the worker that it runs on, if any.
	Host string `json:"host,omitempty"`
	// Branch is that of its worktree, if it has one.
	Branch string `json:"branch,omitempty"`
	// State is starting, running, asking, idle, suspended or closed.
	State     string    `json:"state"`
	CreatedAt time.Time `json:"created_at"`
	ActiveAt  time.Time `json:"active_at"`
	// Bindings name conversations, as in "telegram:-100/7".
	Bindings []string        `json:"bindings"`
	Usage    acpclient.Usage `json:"usage"`

	// A list of sessions leaves the rest out.
	Queued   int                 `json:"queued,omitempty"`
	Requests []event.RequestID   `json:"requests,omitempty"`
	Harness  acpclient.Info      `json:"harness,omitzero"`
	Settings acpclient.Settings  `json:"settings,omitzero"`
	Commands []acpclient.Command `json:"commands,omitempty"`
	// Last is the number of its latest event.
	Last event.Seq `json:"last,omitempty"`
}

// Busy reports whether a turn is under way.
func (s Session) Busy() bool { return s.State == "running" || s.State == "asking" }

// Resting reports whether the session is open, and nothing is under way in it.
func (s Session) Resting() bool {
	return (s.State == "idle" || s.State == "suspended") && len(s.Requests) == 0
}

// A Prompt is the input of one turn. Wherever the session is bound, the turn shows too.
type Prompt struct {
	Text    string                `json:"text"`
	Context []acpclient.Reference `json:"context,omitempty"`
	Files   []Upload              `json:"files,omitempty"`
	// Ref comes back in the prompt's [event.Origin], so that a client knows its own.
	Ref string `json:"ref,omitempty"`
	// Unattended says that the sender answers no request. Unless a chat can, each is refused at once.
	Unattended bool `json:"unattended,omitempty"`
}

// An Upload is a file that goes with a prompt.
type Upload struct {
	Name string `json:"name"`
	MIME string `json:"mime,omitempty"`
	Data []byte `json:"data"`
}

// Accepted says that a prompt is on disk. Its events have numbers from From on.
type Accepted struct {
	Session event.SessionID `json:"session"`
	From    event.Seq       `json:"from"`
}

// A Message is what a chat would show of a session.
type Message struct {
	// ID is the same for all versions of a message, and Order is its place in the session, from 1.
	ID    string      `json:"id"`
	Order int         `json:"order"`
	Kind  MessageKind `json:"kind"`
	At    time.Time   `json:"at"`
	// From names who wrote a prompt.
	From string `json:"from,omitempty"`
	// Text has no markup. Only the web page gets HTML, and only others get Text.
	Text    string        `json:"text,omitempty"`
	HTML    string        `json:"html,omitempty"`
	Buttons []chat.Button `json:"buttons,omitempty"`
	// File has no data unless the message is new: transcripts keep only names.
	File    *chat.File `json:"file,omitempty"`
	Removed bool       `json:"removed,omitempty"`
}

// MessageKind says what a [Message] is.
type MessageKind string

// The kinds of message.
const (
	PromptMessage   MessageKind = "prompt"
	AnswerMessage   MessageKind = "answer"
	ProgressMessage MessageKind = "progress"
	CardMessage     MessageKind = "card"
	NoticeMessage   MessageKind = "notice"
)

// A Page holds messages in their order.
type Page struct {
	Messages []Message `json:"messages"`
	// Earlier is set if there are messages before these. In a stream only the first page says so.
	Earlier bool `json:"earlier,omitempty"`
	// Session is set on the first page, and whenever the session has changed.
	Session *Session `json:"session,omitempty"`
}

// An Update is one step of a session: an event, or news of the session as a whole.
type Update struct {
	Record *event.Record `json:"record,omitempty"`
	// Messages are the cards and notices, and their new versions, that the event causes.
	Messages []Message `json:"messages,omitempty"`

	// Session first comes when all that was stored has been sent, and then whenever
	// its state, settings, usage or commands change.
	Session *Session `json:"session,omitempty"`
}

// An Approval is an open request or question that the reader may decide.
type Approval struct {
	ID      event.RequestID `json:"id"`
	Session Session         `json:"session"`
	Card    Message         `json:"card"`
}

// Changes lists what has happened in the reader's sessions, apart from streamed output.
type Changes struct {
	// Cursor is the next call's "after". A call without one returns only the cursor, at once.
	Cursor string `json:"cursor"`
	// Missed is set if changes since that cursor are no longer known.
	Missed  bool     `json:"missed,omitempty"`
	Changes []Change `json:"changes"`
}

// A Change names an event.
type Change struct {
	Session event.SessionID `json:"session"`
	Seq     event.Seq       `json:"seq"`
	Kind    string          `json:"kind"`
	At      time.Time       `json:"at"`
}

// A Post is a message from the bot to a conversation. It needs an admin, or the owner of the session there.
type Post struct {
	Conversation string `json:"conversation"`
	Markdown     string `json:"markdown"`
}

// An AuditEntry is one line of the audit log.
type AuditEntry struct {
	ID      int64           `json:"id"`
	At      time.Time       `json:"at"`
	Person  string          `json:"person"`
	Action  string          `json:"action"`
	Session event.SessionID `json:"session,omitempty"`
	Detail  string          `json:"detail,omitempty"`
}

// A Report is the result of the doctor's checks.
type Report struct {
	Healthy bool    `json:"healthy"`
	Checks  []Check `json:"checks"`
}

// A Check is one finding. Its result is ok, warning or failure.
type Check struct {
	Subject string `json:"subject"`
	Result  string `json:"result"`
	Detail  string `json:"detail"`
}

// A Worker is another machine that runs harnesses.
type Worker struct {
	Name    string    `json:"name"`
	Version string    `json:"version"`
	Online  bool      `json:"online"`
	Drained bool      `json:"drained"`
	Seen    time.Time `json:"seen"`
	// Problem says why it cannot be used, if it cannot.
	Problem     string `json:"problem,omitempty"`
	Sessions    int    `json:"sessions"`
	MaxSessions int    `json:"max_sessions"`
}

// A Pairing is a one-time code that makes someone an admin on a chat platform.
type Pairing struct {
	Code    string    `json:"code"`
	Expires time.Time `json:"expires"`
}

// A Grant asks for a token. Anyone may get a link for themselves; the rest needs an admin.
type Grant struct {
	// Person is empty for the caller, "platform:id" for someone who has a role, or a name
	// for someone who uses only the gateway. Such a person becomes a user, or an admin if Admin is set.
	Person string `json:"person,omitempty"`
	Admin  bool   `json:"admin,omitempty"`
	// Link asks for a link that signs one browser in.
	Link bool `json:"link,omitempty"`
}

// A Token names a person, whose role of the moment it has.
type Token struct {
	ID     string `json:"id"`
	Person string `json:"person"`
	// Kind is program, browser or link.
	Kind    string    `json:"kind"`
	Created time.Time `json:"created"`
	Expires time.Time `json:"expires,omitzero"`
	// Secret, or else Link, is set when the token is made, and never again.
	Secret string `json:"secret,omitempty"`
	Link   string `json:"link,omitempty"`
}

// SignIn trades the code in a link, which follows "#signin=", for a browser's token.
type SignIn struct {
	Code string `json:"code"`
}
