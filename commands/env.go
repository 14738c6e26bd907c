package commands

import (
	"log/slog"
	"sync"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/access"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/doctor"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/outbox"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/session"
	"github.com/acpbot/acpbot/internal/speech"
	"github.com/acpbot/acpbot/internal/store"
)

// Env is what commands act on.
type Env struct {
	Config   config.Current
	Store    *store.Store
	Hosts    host.Hosts
	Sessions *session.Manager
	Outbox   *outbox.Outbox
	Roster   *access.Roster
	Doctor   *doctor.Doctor
	// Speech is nil if recordings are not transcribed.
	Speech *speech.Transcriber
	Log    *slog.Logger

	listening notedPlaces
	scheduler scheduler
	// delegating is held from the count of a session's tasks until a new one is stored.
	delegating sync.Mutex
}

// A Request says who asks, where and when.
type Request struct {
	Origin event.Origin
	At     time.Time
	// Clicked is set if the request is a click.
	Clicked *chat.Click
	// Batch is committed with the request's effects. The caller commits what is left in it.
	Batch *store.Batch

	// Session stands in for the one bound here. The sender of a direct request has been found to control it.
	Session event.SessionID
	// Servers are for the session that a direct request spawns.
	Servers []acpclient.MCPServer
}

// A Reply is the direct answer to a request. It is empty if the effects speak for themselves.
type Reply struct {
	Lines []locale.Phrase
	// Block is Markdown that follows the lines.
	Block   string
	Buttons []chat.Button
	File    *chat.File
	// Form answers a click by asking for a text.
	Form *chat.Form
	// Lasting is set if it answers even a click with a message, and not with a toast.
	Lasting bool
	// Unfinished is set if shutdown cut the request short. Its batch must not be committed, so that the next run serves it.
	Unfinished bool

	// Failed is set if the lines say why nothing was done.
	Failed bool
	// Sessions are those that it is about.
	Sessions []event.SessionID
	Await    *Await
}

// Message returns the reply as a chat shows it.
func (r Reply) Message(to event.Origin) outbox.Message {
	m := present.Reply(to, r.Lines...)
	m.View.Buttons, m.View.File = r.Buttons, r.File
	if r.Block != "" {
		m.View.Markdown += "\n" + r.Block
	}
	return m
}

// An Await says which events complete the reply to a direct request.
type Await struct {
	Session event.SessionID
	From    event.Seq
	// Spawn is set if the reply is how the session started, and not how it took an option.
	Spawn bool
}
