package outbox

import (
	"slices"
	"time"

	"github.com/acpbot/acpbot/internal/store"
)

const (
	// quietDelay holds back the start of a quiet preview. A tool call's card follows it at once, and should have the first send.
	quietDelay = 20 * time.Millisecond
	// commitTime is more than a commit takes on a disk that works.
	commitTime = 50 * time.Millisecond
)

// A grade says how much a version matters.
type grade int

const (
	// A stored version must arrive.
	stored grade = iota
	preview
	// A growing version is a preview that the platform's own streaming can show.
	growing
)

// A version is the newest wanted state of a message.
type version struct {
	Message
	grade  grade
	number int
	// rows are the stored versions that are done with once this one shows.
	rows []store.ID
}

// An entry is one message on its way to the platform.
type entry struct {
	// Outbox.mu guards these.
	wanted version
	queued bool
	// due is when the entry next needs its lane. It lies ahead while a draft shows, and until quietAt.
	due, quietAt time.Time
	// served is the lane's count of calls when the entry last had one.
	served int
	// visible is set once the message has its place in the conversation.
	visible bool

	// The lane's goroutine owns the rest.
	shown    store.Shown
	recorded bool
	layout   layout
	draft    draft
	// unsure is set if a send may have arrived although it failed, until one succeeds.
	unsure bool
	// rejected is the number of a version whose text the platform refused.
	rejected int
}

// A draft is text that shows without being a message.
type draft struct {
	sum uint64
	at  time.Time
}

// want makes m the newest version of its entry. The caller holds o.mu.
func (o *Outbox) want(m Message, g grade, row store.ID) {
	l := o.lane(m.To)
	if l == nil {
		return
	}
	e := o.entries[m.Key]
	if e == nil {
		e = &entry{shown: store.Shown{Key: m.Key}, quietAt: time.Now().Add(quietDelay)}
		if m.Replaces != "" {
			e.shown.Text = []store.ShownPart{{ID: m.Replaces}}
		}
		o.entries[m.Key] = e
	}
	m.Inherited = m.Inherited || e.wanted.Inherited
	rows := e.wanted.rows
	if g == stored {
		rows = append(slices.Clip(rows), row)
	}
	e.wanted, e.due = version{m, g, e.wanted.number + 1, rows}, time.Time{}
	if g == preview && m.View.Quiet && len(rows) == 0 {
		e.due = e.quietAt
	}
	if !e.queued {
		e.queued = true
		l.entries = append(l.entries, e)
	}
	l.woken.ring()
}

// supersede holds a message's preview back for the version that is being stored, which would else wait behind its call.
func (o *Outbox) supersede(key string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if e := o.entries[key]; e != nil && !e.wanted.urgent() {
		e.due = time.Now().Add(commitTime)
	}
}

// urgent reports whether a stored version waits for this one to show.
func (v version) urgent() bool { return len(v.rows) > 0 }

// class takes any stored message with buttons for a card, since it waits for a person.
func (v version) class() class {
	switch {
	case !v.urgent():
		return passingClass
	case len(v.View.Buttons) > 0 && !v.View.Quiet:
		return cardClass
	default:
		return storedClass
	}
}

// adds reports whether the entry's layout still needs a new message.
func (e *entry) adds() bool {
	return len(e.shown.Text) < len(e.layout.text) || e.shown.Files < len(e.layout.files)
}

// rank orders a lane's entries, lowest first. Equal ranks keep their order.
func (e *entry) rank() int {
	switch {
	case !e.wanted.urgent():
		return 2 + e.served
	case e.visible && e.wanted.View.Quiet:
		return 1
	default:
		return 0
	}
}
