package host

import (
	"context"
	"sync"

	"github.com/acpbot/acpbot/acpclient"
)

// A retry holds a prompt until the harness has begun on it, since some ask for a login only then.
type retry struct {
	mu     sync.Mutex
	prompt *acpclient.Prompt
	// abort is set while the prompt waits for the login.
	abort func()
}

// hold keeps a prompt only for a configured method: a key must not replace a login that has merely expired.
func (r *retry) hold(a *agent, prompt acpclient.Prompt) {
	if a.authMethod != "" {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.prompt = &prompt
	}
}

func (r *retry) cancel() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.prompt = nil
	if r.abort != nil {
		r.abort()
	}
}

// retries reports whether an update ends a turn that is to start again after a login.
func (s *session) retries(update acpclient.Update) bool {
	r := &s.retry
	r.mu.Lock()
	defer r.mu.Unlock()
	switch u := update.(type) {
	case acpclient.Text, acpclient.Thought, acpclient.ToolCall, acpclient.Permission, acpclient.Question:
		r.prompt = nil // it would do that work twice
	case acpclient.TurnEnded:
		prompt := r.prompt
		r.prompt = nil
		if prompt != nil && u.Failure != nil && u.Failure.Cause == acpclient.SignedOut {
			ctx, abort := context.WithCancel(context.Background())
			r.abort = abort
			go s.promptAgain(ctx, *prompt, u.Failure)
			return true
		}
	}
	return false
}

func (s *session) promptAgain(ctx context.Context, prompt acpclient.Prompt, refusal *acpclient.Failure) {
	ended := acpclient.TurnEnded{Failure: s.process.signIn(ctx, refusal)}
	r := &s.retry
	r.mu.Lock()
	if ctx.Err() != nil {
		ended = acpclient.TurnEnded{Reason: acpclient.Cancelled}
	}
	r.abort()
	r.abort = nil
	if ended == (acpclient.TurnEnded{}) {
		defer r.mu.Unlock() // so that a cancel follows the prompt
		s.remote.Prompt(prompt)
		return
	}
	r.mu.Unlock()
	s.receive(ended)
}
