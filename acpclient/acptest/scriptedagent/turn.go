package main

import (
	"context"
	"fmt"
	"path/filepath"
	"time"
)

// A turn plays one prompt.
type turn struct {
	*session
	request *message
	// cancelled is nil once a cancel no longer matters.
	cancelled <-chan struct{}
	ended     bool
	messageID string
	offers    []offer
	// extra holds parameters for the next call to the client.
	extra object
}

func (s *session) begin(request *message) *turn {
	ctx, cancel := context.WithCancel(context.Background())
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cancelTurn = cancel
	s.running.Store(true)
	return &turn{session: s, request: request, cancelled: ctx.Done(), offers: usualOffers}
}

func (t *turn) play(prompt string) {
	defer func() {
		if mistake := recover(); mistake != nil {
			t.fail(codeInvalidParams, fmt.Sprint("bad script: ", mistake), nil)
		}
	}()
	check(t.record(prompt))
	for _, s := range parse(prompt) {
		steps[s[0]](t, s)
		if t.isCancelled() {
			t.stop("cancelled")
			return
		}
	}
	t.stop("end_turn")
}

func (t *turn) isCancelled() bool {
	select {
	case <-t.cancelled:
		return true
	default:
		return false
	}
}

// end reports whether the turn was still running.
func (t *turn) end() bool {
	running := !t.ended
	if running {
		t.running.Store(false)
	}
	t.ended, t.cancelled = true, nil
	return running
}

func (t *turn) stop(reason string) {
	if t.end() {
		t.request.reply(object{"stopReason": reason})
	}
}

func (t *turn) fail(code int, text string, data any) {
	if t.end() {
		t.request.refuse(code, text, data)
	}
}

func (t *turn) say(text string) {
	chunk := object{"content": textBlock(text)}
	if t.messageID != "" {
		chunk["messageId"] = t.messageID
	}
	t.update("agent_message_chunk", chunk)
}

func (t *turn) sleep(pause time.Duration) {
	select {
	case <-time.After(pause):
	case <-t.cancelled:
	}
}

// times calls do with 1 to count, a pause apart, until the turn is cancelled.
func (t *turn) times(count int, pause time.Duration, do func(n string)) {
	for n := 1; n <= count && !t.isCancelled(); n++ {
		do(fmt.Sprint(n))
		if pause > 0 && n < count {
			t.sleep(pause)
		}
	}
}

func (t *turn) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return t.dir + string(filepath.Separator) + name // not cleaned: the client must judge ".."
}
