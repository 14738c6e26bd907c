package host

import (
	"context"
	"errors"
	"sync"

	"github.com/acpbot/acpbot/acpclient"
)

// loginMethod returns how the agent signs in when a session cannot start without, or "".
func (a *agent) loginMethod() string {
	if a.authMethod != "" {
		return a.authMethod
	}
	for _, name := range a.harness.KeyEnv {
		if a.env[name] != "" {
			return a.harness.KeyLogin
		}
	}
	return ""
}

// A login is the one attempt of a process to sign in. err is set when done is closed.
type login struct {
	once sync.Once
	done chan struct{}
	err  error
}

// signIn returns nil if the harness, which refused a call for want of a login, now has one.
// Otherwise it returns the refusal, with the reason if there was an attempt.
func (p *process) signIn(ctx context.Context, refusal *acpclient.Failure) *acpclient.Failure {
	method := p.agent.loginMethod()
	if method == "" {
		return refusal
	}
	p.login.once.Do(func() {
		p.login.done = make(chan struct{})
		go func() { // other sessions may wait for it longer than this one
			defer close(p.login.done)
			ctx, cancel := context.WithTimeout(context.Background(), p.agent.startTimeout)
			defer cancel()
			p.login.err = p.conn.Authenticate(ctx, method)
		}()
	})
	select {
	case <-p.login.done:
	case <-ctx.Done():
		return refusal
	}
	if p.login.err != nil {
		return &acpclient.Failure{Cause: acpclient.SignedOut, Detail: refusal.Detail + "\nauthenticate " + method + ": " + p.login.err.Error()}
	}
	return nil
}

// stepSignedIn makes a call once more if the harness wanted a login, and got one.
func (s *session) stepSignedIn(ctx context.Context, call func(context.Context) error) error {
	err := s.step(ctx, call)
	refusal, failed := errors.AsType[*acpclient.Failure](err)
	if !failed || refusal.Cause != acpclient.SignedOut {
		return err
	}
	if failure := s.process.signIn(ctx, refusal); failure != nil {
		return failure
	}
	return s.step(ctx, call)
}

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
