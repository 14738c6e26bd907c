package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/commands"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/outbox"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/router"
	"github.com/acpbot/acpbot/internal/session"
	"github.com/acpbot/acpbot/internal/speech"
	"github.com/acpbot/acpbot/internal/store"
)

const (
	// drainTime is how long shutdown waits for messages that are still to be sent.
	drainTime  = 3 * time.Second
	pruneEvery = 24 * time.Hour
)

// Run serves the platforms until ctx ends. What the operator should read goes to out.
func (in *Installation) Run(ctx context.Context, out io.Writer) error {
	if len(in.platforms) == 0 {
		return errors.New("no chat platform is set up; set TELEGRAM_BOT_TOKEN to the token that @BotFather gives you, or see the README for the others")
	}
	unlock, err := lock(in.Config.DataDir)
	if err != nil {
		return err
	}
	defer unlock()
	d, closeAll, err := in.open(ctx)
	if err != nil {
		return err
	}
	defer closeAll()

	env := &commands.Env{
		Config: in.Config, Store: d.Store, Host: d.Host, Roster: d.Roster, Doctor: d, Log: in.log,
		Outbox: outbox.New(d.Store, in.platforms, in.Masker, in.log),
		Speech: speech.New(in.Config.Speech),
	}
	presenter := &present.Presenter{
		Config: in.Config, Host: env.Host, Outbox: env.Outbox, Masker: in.Masker,
		Undeliverable: func(id event.RequestID) { env.Sessions.Undeliverable(id) },
	}
	watch := func(s *store.Session) session.Watcher { return presenter.Watch(s) }
	if env.Sessions, err = session.NewManager(in.Config, env.Store, env.Host, watch, in.log); err != nil {
		return err
	}
	env.Host.Warm()
	return in.serve(ctx, env, out)
}

// serve starts the parts from the way out to the way in, and stops them in reverse.
func (in *Installation) serve(ctx context.Context, env *commands.Env, out io.Writer) error {
	defer func() {
		drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTime)
		defer cancel()
		env.Outbox.Stop(drain)
	}()
	if err := env.Outbox.Start(func(gone chat.Conversation) { in.forget(env, gone) }); err != nil {
		return err
	}
	defer env.Sessions.Stop()
	if err := env.ApplyBindings(); err != nil {
		return err
	}
	if err := env.Sessions.Recover(); err != nil {
		return err
	}
	inbox, err := router.Start(env)
	if err != nil {
		return err
	}
	defer inbox.Stop()

	if err := in.announce(env, out); err != nil {
		return err
	}
	var wg sync.WaitGroup
	for _, adapter := range in.adapters() {
		if commander, ok := adapter.(chat.Commander); ok {
			commander.SetMenu(env.Menu())
		}
		wg.Go(func() {
			if err := adapter.Run(ctx, inbox); err != nil && ctx.Err() == nil {
				in.log.Error("a platform has stopped; the others go on", "platform", adapter.Platform(), "error", err)
			}
		})
	}
	in.prune(ctx, env)
	wg.Wait()
	return nil
}

func (in *Installation) forget(env *commands.Env, gone chat.Conversation) {
	var b store.Batch
	env.Forget(&b, gone)
	if err := env.Store.Commit(&b); err != nil {
		in.log.Warn("a deleted conversation is still bound", "conversation", gone, "error", err)
	}
}

// prune removes what has expired, now and then daily, until ctx ends.
func (in *Installation) prune(ctx context.Context, env *commands.Env) {
	for ctx.Err() == nil {
		if err := errors.Join(env.Store.Prune(time.Now()), env.Host.Prune(time.Now())); err != nil {
			in.log.Warn("old data was not pruned", "error", err)
		}
		select {
		case <-time.After(pruneEvery):
		case <-ctx.Done():
		}
	}
}

// lock makes this the only daemon on a data directory.
func lock(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("data_dir: %w", err)
	}
	file := flock.New(filepath.Join(dir, "daemon.lock"), flock.SetPermissions(0o600))
	switch locked, err := file.TryLock(); {
	case err != nil:
		return nil, fmt.Errorf("data_dir: %w", err)
	case !locked:
		return nil, fmt.Errorf("another acpbot is already running on %s; stop it, or give this one its own data_dir", dir)
	}
	return func() { file.Close() }, nil
}
