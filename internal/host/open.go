package host

import (
	"cmp"
	"context"
	"errors"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/locale"
)

// open finds the session a process and sets it up there. If that fails, nothing of it remains.
func (s *session) open(ctx context.Context) error {
	err := s.pool.enter(ctx, s)
	if err == nil {
		err = s.explain(ctx, s.setUp(ctx))
	}
	if err != nil {
		s.Close()
	}
	return err
}

// errEnded stands for the failure of a process that is ending, until that is known.
var errEnded = &acpclient.Failure{Cause: acpclient.Crashed}

func (s *session) setUp(ctx context.Context) error {
	proc := s.process
	if err := s.awaitHandshake(ctx); err != nil {
		return err
	}
	remote, err := s.resumeOrCreate(ctx)
	if err != nil {
		return err
	}
	s.pool.change(func() { s.remote = remote })
	if err := s.serve(); err != nil {
		return err
	}
	if err := s.configure(ctx); err != nil {
		return err
	}
	s.prepareBriefing(ctx)
	s.opened.ID, s.opened.Settings = remote.ID(), remote.Settings()
	s.opened.Info, s.opened.Isolated = proc.info, proc.command.View != nil

	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	if s.gone {
		return errEnded
	}
	s.announced = true
	return nil
}

func (s *session) awaitHandshake(ctx context.Context) error {
	select {
	case <-s.process.ready:
		return nil
	case <-s.process.ended:
		return errEnded
	case <-ctx.Done():
		return &acpclient.Failure{Cause: acpclient.Unresponsive, Detail: "initialize"}
	}
}

func (s *session) resumeOrCreate(ctx context.Context) (remote *acpclient.Session, err error) {
	conn, req, extras := s.process.conn, s.request, s.extras()
	if req.Resume != "" {
		err = s.stepSignedIn(ctx, func(ctx context.Context) error {
			remote, err = conn.ResumeSession(ctx, req.Resume, req.Dir, s.receive, extras...)
			return err
		})
		if causeOf(err) != acpclient.UnknownSession {
			return remote, err
		}
		s.opened.ContextLost = true
	}
	err = s.stepSignedIn(ctx, func(ctx context.Context) error {
		remote, err = conn.NewSession(ctx, req.Dir, s.receive, extras...)
		return err
	})
	return remote, err
}

// configure sets the mode last, since an option can change it.
func (s *session) configure(ctx context.Context) error {
	overrides := s.request.Overrides
	if model := s.launch.agent.model; model != "" {
		overrides = append([]acpclient.Override{{Option: "model", Value: model}}, overrides...)
	}
	for _, o := range overrides {
		err := s.step(ctx, func(ctx context.Context) error { return s.remote.SetOption(ctx, o.Option, o.Value) })
		if causeOf(err) == acpclient.Refused {
			s.opened.Unapplied = append(s.opened.Unapplied, o)
		} else if err != nil {
			return err
		}
	}
	mode := cmp.Or(s.request.Mode, s.launch.agent.mode)
	if mode == "" {
		return nil
	}
	err := s.step(ctx, func(ctx context.Context) error { return s.remote.SetMode(ctx, mode) })
	if failure, ok := errors.AsType[*acpclient.Failure](err); ok && failure.Cause == acpclient.Refused {
		return &acpclient.Failure{Cause: acpclient.NoAskingMode, Detail: failure.Detail}
	}
	return err
}

func (s *session) step(ctx context.Context, call func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, s.launch.agent.startTimeout)
	defer cancel()
	return call(ctx)
}

// explain turns an error of the set-up into its real reason, and retires a process that would repeat it.
func (s *session) explain(ctx context.Context, err error) error {
	switch cause := causeOf(err); {
	case err == nil:
	case isClosed(s.pool.closed):
		return locale.HostClosed
	case errors.Is(ctx.Err(), context.Canceled):
		return ctx.Err()
	case cause == acpclient.SignedOut, cause == acpclient.Unresponsive:
		s.process.retire()
	case cause == acpclient.Crashed:
		if s.pool.await(ctx, s.process.ended) == nil {
			return s.process.failure
		}
	}
	return err
}

func causeOf(err error) acpclient.Cause {
	if failure, ok := errors.AsType[*acpclient.Failure](err); ok {
		return failure.Cause
	}
	return ""
}
