package session

import (
	"maps"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/store"
)

// journalSize is how many entries are surely remembered.
const journalSize = 512

// An Entry names an event that is no streamed output.
type Entry struct {
	Session event.SessionID
	Owner   chat.Person
	Seq     event.Seq
	Kind    string
	At      time.Time
}

// A Journal holds the latest entries of all sessions in this run. It is safe for concurrent use.
type Journal struct {
	mu      sync.Mutex
	entries []Entry
	// dropped counts the entries before those.
	dropped int
	counts  map[string]int
	// grown is nil while nobody waits.
	grown chan struct{}
}

func (j *Journal) add(s *store.Session, records []event.Record) {
	for _, r := range records {
		switch r.Event.(type) {
		case event.Text, event.Thought, event.Plan, event.Tool:
		default:
			j.note(Entry{s.ID, s.Owner(), r.Seq, r.Kind(), r.At})
		}
	}
}

func (j *Journal) note(e Entry) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.entries) == 2*journalSize {
		j.entries, j.dropped = slices.Delete(j.entries, 0, journalSize), j.dropped+journalSize
	}
	j.entries = append(j.entries, e)
	j.counts[e.Kind]++
	if j.grown != nil {
		close(j.grown)
		j.grown = nil
	}
}

// An Excerpt is the end of a journal.
type Excerpt struct {
	Entries []Entry
	// Missed is set if some that were asked for are forgotten.
	Missed bool
	// Length counts all entries so far, and Grown is closed when there are more.
	Length int
	Grown  <-chan struct{}
}

// After returns the entries that follow the first n.
func (j *Journal) After(n int) Excerpt {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.grown == nil {
		j.grown = make(chan struct{})
	}
	skip := min(max(0, n-j.dropped), len(j.entries))
	return Excerpt{slices.Clone(j.entries[skip:]), n < j.dropped, j.dropped + len(j.entries), j.grown}
}

// Next returns a channel that the next entry closes.
func (j *Journal) Next() <-chan struct{} { return j.After(math.MaxInt).Grown }

// Counts returns how many entries of each kind there have been.
func (j *Journal) Counts() map[string]int {
	j.mu.Lock()
	defer j.mu.Unlock()
	return maps.Clone(j.counts)
}
