package telegramtest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
)

// A queue holds updates until a poll with a higher offset confirms them.
type queue struct {
	pending []queued
	latest  queued
	allowed []string
	webhook string
	rival   bool
	polls   int           // counts polls, so that one can tell that a newer has come
	drops   int           // counts calls of Disconnect
	wake    chan struct{} // closed to wake the waiting poll
}

type queued struct {
	id   int64
	data json.RawMessage
	// again is set until a redelivered update has gone out, so that no offset confirms it sooner.
	again bool
}

func (q *queue) interrupt() {
	if q.wake != nil {
		close(q.wake)
		q.wake = nil
	}
}

func (s *Server) publish(kind string, u update) {
	if q := &s.queue; len(q.allowed) == 0 || slices.Contains(q.allowed, kind) {
		u.ID = cmp.Or(q.latest.id, 500_000) + 1
		q.latest = queued{id: u.ID, data: adaptertest.JSON(u)}
		s.enqueue(q.latest)
	}
}

func (s *Server) enqueue(u queued) {
	s.queue.pending = append(s.queue.pending, u)
	s.NoteUnacknowledged(len(s.queue.pending))
	s.queue.interrupt()
}

// Redeliver implements [adaptertest.Simulator].
func (s *Server) Redeliver() {
	defer s.lock()()
	u := s.queue.latest
	if u.data == nil {
		panic("telegramtest: nothing to redeliver")
	}
	u.again = true
	s.enqueue(u)
}

// Disconnect implements [adaptertest.Simulator]. The waiting poll fails, and Telegram keeps every update.
func (s *Server) Disconnect() {
	s.Inject(adaptertest.Fault{Failure: adaptertest.Outage, Call: adaptertest.CallReceive, Times: 1})
	defer s.lock()()
	s.queue.drops++
	s.queue.interrupt()
}

// SetRival starts or stops another poller of the same token, which wins every poll.
func (s *Server) SetRival(polling bool) {
	defer s.lock()()
	s.queue.rival = polling
	s.queue.interrupt()
}

// SetWebhook sets a webhook, which forbids polling, or removes it if url is empty.
// The URL is only reported, never called.
func (s *Server) SetWebhook(url string) {
	defer s.lock()()
	s.queue.webhook = url
	s.queue.interrupt()
}

func (s *Server) getUpdates(req *request) (any, error) {
	q := &s.queue
	if err := req.object("allowed_updates", &q.allowed); err != nil {
		return nil, err
	}
	q.polls++
	q.interrupt()
	poll, drops := q.polls, q.drops
	if err := q.conflict(poll); err != nil {
		return nil, err
	}
	s.confirm(req.number("offset"))

	timeout := time.After(time.Duration(req.number("timeout")) * time.Second)
	for waiting := true; waiting && drops == q.drops && len(q.pending) == 0; {
		wake := make(chan struct{})
		q.wake, waiting = wake, false
		s.mu.Unlock()
		select {
		case <-wake:
			waiting = true
		case <-timeout:
		case <-req.ctx.Done():
		case <-s.closed:
		}
		s.mu.Lock()
		if err := q.conflict(poll); err != nil {
			return nil, err
		}
	}

	limit := min(max(cmp.Or(int(req.number("limit")), 100), 1), 100)
	batch := make([]json.RawMessage, min(limit, len(q.pending)))
	for i := range batch {
		batch[i], q.pending[i].again = q.pending[i].data, false
	}
	return batch, nil
}

// confirm forgets the updates before offset. A negative one counts from the end.
func (s *Server) confirm(offset int64) {
	q := &s.queue
	if offset < 0 {
		offset += q.latest.id + 1
	}
	q.pending = slices.DeleteFunc(q.pending, func(u queued) bool { return u.id < offset && !u.again })
	s.NoteUnacknowledged(len(q.pending))
}

func (q *queue) conflict(poll int) error {
	switch {
	case q.webhook != "":
		return &refusal{Code: http.StatusConflict, Description: "Conflict: can't use getUpdates method while webhook is active; use deleteWebhook to delete the webhook first"}
	case q.rival || poll != q.polls:
		return &refusal{Code: http.StatusConflict, Description: "Conflict: terminated by other getUpdates request; make sure that only one bot instance is running"}
	}
	return nil
}

func (s *Server) getWebhookInfo(*request) (any, error) {
	return struct {
		URL         string `json:"url"`
		Certificate bool   `json:"has_custom_certificate"`
		Pending     int    `json:"pending_update_count"`
	}{URL: s.queue.webhook, Pending: len(s.queue.pending)}, nil
}
