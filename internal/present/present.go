// Package present folds a session's events into what its conversations show.
package present

import (
	"fmt"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/outbox"
	"github.com/acpbot/acpbot/internal/secret"
	"github.com/acpbot/acpbot/internal/store"
)

// A Screen is where messages go: the outbox, or a [Mirror].
type Screen interface {
	Put(*store.Batch, outbox.Message)
	Preview(key string, to chat.Conversation, view chat.View)
	Stream(key string, to chat.Conversation, view chat.View)
	React(chat.MessageRef)
	Working(chat.MessageRef) (done func())
	Limits(chat.Platform) chat.Limits
}

// A Presenter shows sessions in chats.
type Presenter struct {
	Config config.Current
	Hosts  host.Hosts
	Outbox Screen
	// Masker is applied before any text is cut: the outbox would not know half a secret.
	Masker *secret.Masker
	// Undeliverable is told of each request whose card a platform refuses.
	Undeliverable func(event.RequestID)
}

// A Watcher shows one session. It is not safe for concurrent use.
type Watcher struct {
	*Presenter
	session *store.Session
	// batch is where durable messages go. It is nil while events are restored, and nothing is shown.
	batch *store.Batch
	// mirrors is set if it writes on a [Mirror].
	mirrors bool

	turn  *turn
	cards map[event.RequestID]card
	// delay is the message that says that the harness is slow to start, while it shows.
	delay *outbox.Message
}

// Watch returns the watcher for a session.
func (p *Presenter) Watch(session *store.Session) *Watcher {
	return &Watcher{Presenter: p, session: session}
}

// Restore learns what an earlier run has shown.
func (w *Watcher) Restore(records []event.Record) {
	for _, r := range records {
		w.Observe(nil, r)
	}
}

// Observe shows an event.
func (w *Watcher) Observe(b *store.Batch, r event.Record) {
	w.batch = b
	switch e := r.Event.(type) {
	case event.Delayed:
		w.delayed(e)
	case event.Away:
		w.away(e)
	case event.Opened:
		w.opened(e)
	case event.SpawnFailed:
		w.spawnFailed(e)
	case event.Closed:
		w.clearDelay()
	case event.Queued:
		w.react(e.Origin)
	case event.Discarded:
		w.discarded(e)
	case event.Tasked:
		w.tasked(e)
	case event.Reported:
		w.reported(e)
	case event.Aside:
		w.endPassage()
		w.put(outbox.Message{Key: w.key(string(Answer), r.Seq), To: e.Origin.Conversation, View: chat.View{Markdown: e.Text}})
	case event.Asked:
		w.asked(e)
	case event.Questioned:
		w.questioned(e)
	case event.Filled:
		w.filled(e)
	case event.Reminded:
		w.remind(e.ID)
	case event.Configured:
		w.configured(e)
	case event.Steered:
		w.endPassage()
		w.react(e.Prompt.Origin)
		w.echo(e.Prompt)
	case event.Attached:
		w.attached(e)
	case event.Decided:
		w.decided(e)
	case event.Changed:
		w.changed(e)
	case event.TurnStarted:
		w.startTurn(r, e)
	default:
		if w.turn != nil {
			w.inTurn(r)
		}
	}
}

// Tick keeps the time in the progress message fresh.
func (w *Watcher) Tick(now time.Time) {
	if w.turn != nil && w.turn.progress.shown {
		w.showProgress(now)
	}
}

func (w *Watcher) put(m outbox.Message) {
	if w.batch != nil {
		m.Inherited = w.turn != nil && w.turn.inherited
		w.Outbox.Put(w.batch, m)
	}
}

func (w *Watcher) react(to event.Origin) {
	if w.batch != nil {
		w.Outbox.React(ref(to))
	}
}

// tell answers a request with a notice.
func (w *Watcher) tell(to event.Origin, text locale.Phrase) { w.put(Reply(to, text)) }

// key names one of the session's messages, the same in every run.
func (w *Watcher) key(name string, seq event.Seq) string {
	return fmt.Sprintf("%s/%s/%d", w.session.ID, name, seq)
}

func (w *Watcher) brief(text string, units int) string { return Brief(w.Masker.Mask(text), units) }

func (w *Watcher) agent() host.Agent {
	agent, _ := host.FindAgent(w.Hosts.On(w.session.Host), w.session.Agent)
	return agent
}

func (w *Watcher) explain(f *acpclient.Failure) locale.Phrase {
	return Explain(w.Hosts, w.session.Spec, f)
}

// Explain names the cause of a failure of a session's harness, and its fix.
func Explain(hosts host.Hosts, s store.Spec, f *acpclient.Failure) locale.Phrase {
	on := hosts.On(s.Host)
	agent, _ := host.FindAgent(on, s.Agent)
	if s.Host == "" {
		return agent.Explain(on, f)
	}
	return locale.OnWorker.With(s.Host, agent.Explain(on, f))
}

// Reply returns the message that answers a request with some lines.
func Reply(to event.Origin, lines ...locale.Phrase) outbox.Message {
	return outbox.Message{To: to.Conversation, View: chat.View{Markdown: locale.MarkdownLines(to.Language, lines...), ReplyTo: to.Message}}
}

func ref(o event.Origin) chat.MessageRef {
	return chat.MessageRef{Conversation: o.Conversation, ID: o.Message}
}
