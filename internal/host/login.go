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
