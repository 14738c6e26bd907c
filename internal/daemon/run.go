package daemon

import (
	"context"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/acpbot/acpbot/adapters/web"
	"github.com/acpbot/acpbot/adapters/web/page"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/commands"
	"github.com/acpbot/acpbot/internal/datadir"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/gateway"
	"github.com/acpbot/acpbot/internal/outbox"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/router"
	"github.com/acpbot/acpbot/internal/session"
	"github.com/acpbot/acpbot/internal/speech"
	"github.com/acpbot/acpbot/internal/store"
)

// drainTime is how long shutdown waits for messages that are still to be sent.
const drainTime = 3 * time.Second

// Run serves the platforms until ctx ends. What the operator should read goes to out.
func (in *Installation) Run(ctx context.Context, out io.Writer) error {
	hangups := notifyHangups()
	unlock, err := datadir.Lock(in.Config().DataDir)
	if err != nil {
		return err
	}
	defer unlock()
	d, closeAll, err := in.open(ctx)
	if err != nil {
		return err
	}
	defer closeAll()

	fleet, closeFleet, err := in.openFleet(ctx, d.Hosts.Local)
	if err != nil {
		return err
	}
	defer closeFleet()
	d.Hosts.Fleet = fleet

	browser := web.New(d.Store, in.log)
	r := &run{Installation: in, browser: browser, platforms: append(slices.Clip(in.platforms), outbox.Platform{Adapter: browser})}
	r.env = &commands.Env{
		Config: in.Config, Store: d.Store, Hosts: d.Hosts, Roster: d.Roster, Doctor: d, Log: in.log,
		Outbox: outbox.New(d.Store, r.platforms, in.Masker, in.log),
		Speech: speech.New(in.Config().Speech),
	}
	presenter := &present.Presenter{
		Config: in.Config, Hosts: d.Hosts, Outbox: r.env.Outbox, Masker: in.Masker,
		Undeliverable: func(id event.RequestID) { r.env.Sessions.Undeliverable(id) },
	}
	watch := func(s *store.Session) session.Watcher { return presenter.Watch(s) }
	if r.env.Sessions, err = session.NewManager(in.Config, d.Store, d.Hosts, watch, in.log); err != nil {
		return err
	}
	r.env.Sessions.Vacated, r.env.Sessions.Tools = r.env.Tidy, r.env.ServeTool
	r.env.Sessions.Caller = d.Roster.Caller
	if r.gateway, err = gateway.Listen(r.env, presenter, gateway.Web{Page: page.Handler(), Chat: browser.Handler(), HTML: web.HTML}); err != nil {
		return err
	}
	d.Hosts.Local.Warm()
	return r.serve(ctx, hangups, out)
}

// A run is the daemon from its start to its end.
type run struct {
	*Installation
	env *commands.Env
	// platforms are the configured ones, and the browser.
	platforms []outbox.Platform
	browser   *web.Adapter
	gateway   *gateway.Gateway
}

// serve starts the parts from the way out to the way in, and stops them in reverse.
func (r *run) serve(stopping context.Context, hangups <-chan os.Signal, out io.Writer) error {
	// The platforms outlast the order to stop, so that the turns that may finish can be seen and approved.
	ctx, cancel := context.WithCancel(context.WithoutCancel(stopping))
	defer cancel()
	env := r.env
	defer func() {
		drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTime)
		defer cancel()
		env.Outbox.Stop(drain)
	}()
	if err := env.Outbox.Start(r.forget); err != nil {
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
	stopGateway, err := r.gateway.Start()
	if err != nil {
		return err
	}
	defer stopGateway()
	if err := r.announce(out); err != nil {
		return err
	}

	var wg sync.WaitGroup
	for _, p := range r.platforms {
		if commander, ok := p.Adapter.(chat.Commander); ok {
			commander.SetMenu(env.Menu())
		}
		wg.Go(func() {
			if err := p.Adapter.Run(ctx, inbox); err != nil && ctx.Err() == nil {
				r.log.Error("a platform has stopped; the others go on", "platform", p.Adapter.Platform(), "error", err)
			}
		})
	}
	wg.Go(func() { inLulls(stopping, env.Sessions.Journal.Next, debug.FreeOSMemory) }) // the runtime would take minutes
	wg.Go(func() { env.RunSchedules(stopping) })
	wg.Go(func() { pruneDaily(stopping, r.log, r.prune) })
	reloadOn(stopping, hangups, r.log, r.reload)
	r.finishTurns(stopping)
	cancel()
	wg.Wait()
	return nil
}

func (r *run) forget(gone chat.Conversation) {
	var b store.Batch
	r.env.Forget(&b, gone)
	if err := r.env.Store.Commit(&b); err != nil {
		r.log.Warn("a deleted conversation is still bound", "conversation", gone, "error", err)
	}
}
