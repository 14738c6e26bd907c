package present

import (
	"strconv"
	"strings"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/outbox"
)

// longTurn is how long a turn must take for its end to notify the person who asked.
const longTurn = time.Minute

// A turn is what is shown of the running turn.
type turn struct {
	id     event.Seq
	origin event.Origin
	// inherited is set if an earlier run began it.
	inherited bool
	// The latest event stands in for the end of a turn that a crash cut off.
	startedAt, latestAt time.Time
	// stopWorking ends the typing indicator. It is nil while that is off.
	stopWorking func()

	// The answer comes in passages, since a card or notice must appear below what led to it.
	passage    strings.Builder
	passageKey string
	passages   int
	answered   bool
	// denied is set from a refusal until the harness says anything more.
	denied bool
	// noted is set if the refusal came with the next instruction.
	noted bool

	progress progress
	// stopping is set once the turn's last notice has its place. silence names a notice of silence.
	stopping bool
	silence  string
}

func (w *Watcher) startTurn(r event.Record, e event.TurnStarted) {
	w.turn = &turn{id: r.Seq, origin: e.Prompt.Origin, inherited: w.batch == nil, startedAt: r.At, latestAt: r.At}
	w.echo(e.Prompt)
	w.work(true)
}

// work switches the typing indicator.
func (w *Watcher) work(on bool) {
	switch t := w.turn; {
	case t == nil || w.batch == nil || w.inBackground(t.origin):
	case on && t.stopWorking == nil:
		t.stopWorking = w.Outbox.Working(ref(t.origin))
	case !on && t.stopWorking != nil:
		t.stopWorking()
		t.stopWorking = nil
	}
}

func (w *Watcher) inTurn(r event.Record) {
	t := w.turn
	if t.silence != "" {
		w.put(outbox.Message{Key: t.silence, To: t.origin.Conversation})
		t.silence = ""
	}
	if w.inBackground(t.origin) && !concernsPeople(r.Event) {
		return
	}
	switch e := r.Event.(type) {
	case event.Text:
		w.write(e.Text)
	case event.Thought, event.Plan, event.Tool:
		if w.advance(e) {
			w.showProgress(r.At)
		}
	case event.Notice:
		w.endPassage()
		w.put(outbox.Message{To: t.origin.Conversation, View: chat.View{Markdown: e.Text, Quiet: true}})
	case event.Snapped:
		if e.Failure != "" {
			w.tell(t.origin, locale.NoSnapshot.With(e.Failure))
		}
	case event.Silent:
		m := Reply(t.origin, locale.Silent.With(w.session.Agent, Duration(e.For)))
		t.silence = w.key("silence", r.Seq)
		m.Key, m.Open, m.View.Buttons = t.silence, true, []chat.Button{w.stopButton()}
		w.put(m)
	case event.Stopping:
		w.endPassage()
		m := Reply(t.origin, locale.Stopping)
		m.Key, m.Open, t.stopping = w.key("end", t.id), true, true
		w.put(m)
	case event.TurnEnded:
		w.endTurn(r.At, e)
	}
	t.latestAt = r.At
}

func (w *Watcher) write(text string) {
	t := w.turn
	if t.passageKey == "" {
		if strings.TrimSpace(text) == "" {
			return
		}
		// Not the event's number: a crash may lose the event after it showed.
		t.passages++
		t.passageKey = w.key("answer"+strconv.Itoa(t.passages), t.id)
		text = strings.TrimLeft(text, "\n")
	}
	t.passage.WriteString(text)
	t.answered, t.denied = true, false
	if w.batch != nil {
		w.Outbox.Stream(t.passageKey, t.origin.Conversation, t.passageView())
	}
}

func (t *turn) passageView() chat.View {
	view := chat.View{Markdown: t.passage.String(), For: t.origin.Addressee()}
	if !t.origin.Direct {
		view.ReplyTo = t.origin.Message
	}
	return view
}

func (w *Watcher) attached(e event.Attached) {
	w.endPassage()
	if w.turn != nil {
		w.turn.answered = true
	}
	file := &chat.File{Name: e.Name, Data: e.Data, Image: strings.HasPrefix(e.MIME, "image/")}
	w.put(outbox.Message{To: e.Origin.Conversation, View: chat.View{File: file}})
}

// endPassage makes the text so far final.
func (w *Watcher) endPassage() {
	t := w.turn
	if t == nil || t.passageKey == "" {
		return
	}
	w.put(outbox.Message{Key: t.passageKey, To: t.origin.Conversation, View: t.passageView()})
	t.passageKey = ""
	t.passage.Reset()
}

func (w *Watcher) endTurn(at time.Time, e event.TurnEnded) {
	t := w.turn
	took := at.Sub(t.startedAt)
	w.work(false)
	w.clearDelay()
	if e.Stop == event.StopInterrupted {
		w.endProgress(t.latestAt.Sub(t.startedAt), true)
	} else {
		w.endProgress(took, false)
	}
	w.endPassage()

	background := w.inBackground(t.origin)
	t.answered = t.answered || background // its report tells
	notice, needed := w.ending(e)
	needed = needed && (!background || e.Stop != event.StopCancelled)
	long := took >= longTurn && e.By.ID == "" && !background
	if !needed {
		notice = locale.Finished.With(Duration(took))
	}
	if needed || long || t.stopping {
		m := Reply(t.origin, notice)
		m.Key, m.View.Buttons = w.key("end", t.id), retryButtons(t.origin.Language, e.Retry, e.Failure)
		if long {
			m.View.Notify = t.origin.Addressee()
		}
		w.put(m)
	}
	w.turn = nil
}

// ending says how a turn ended, unless its answer says it all.
func (w *Watcher) ending(e event.TurnEnded) (notice locale.Phrase, needed bool) {
	agent := w.session.Agent
	switch {
	case e.Failure != nil:
		return w.explain(e.Failure), true
	case e.Stop != "":
		notice = stopped(e, w.session.Options.Timeout)
		if e.Forced {
			notice = locale.Forced.With(notice, agent)
		}
		return notice, true
	case w.turn.denied && (e.Reason == acpclient.EndTurn || e.Reason == acpclient.Cancelled):
		return locale.StoppedAfterDenial.With(agent), !w.turn.noted
	}
	switch e.Reason {
	case acpclient.EndTurn:
		return locale.NoAnswer.With(agent), !w.turn.answered
	case acpclient.Cancelled:
		return locale.Cancelled, true
	case acpclient.MaxTokens:
		return locale.MaxTokens.With(agent), true
	case acpclient.MaxTurnRequests:
		return locale.MaxRequests.With(agent), true
	case acpclient.Refusal:
		return locale.Refused.With(agent), true
	default:
		return locale.OddEnding.With(agent, Brief(string(e.Reason), 100)), true
	}
}

func stopped(e event.TurnEnded, limit time.Duration) locale.Phrase {
	switch {
	case e.Stop == event.StopTimedOut && limit > 0:
		return locale.TimedOut.With(Duration(limit))
	case e.Stop == event.StopLoosened:
		return locale.LooseningUndone
	case e.Stop == event.StopSteered:
		return locale.Redirected.With(Name(e.By))
	case e.Stop == event.StopInterrupted:
		return locale.Interrupted
	case e.Stop == event.StopTooLong:
		return locale.AnswerTooLong
	case e.Stop == event.StopUnattended:
		return locale.StoppedUnattended
	case e.By.ID != "":
		return locale.CancelledBy.With(Name(e.By))
	default:
		return locale.Cancelled
	}
}
