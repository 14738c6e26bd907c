package daemon

import (
	"context"
	"log/slog"
	"os"
	"os/signal"
	"reflect"
	"syscall"

	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/host"
)

// notifyHangups keeps SIGHUP from ending the program, from now on.
func notifyHangups() <-chan os.Signal {
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	return hangups
}

// reloadOn reloads at each signal, until ctx ends. reload returns the keys that need a restart.
func reloadOn(ctx context.Context, hangups <-chan os.Signal, log *slog.Logger, reload func() ([]string, error)) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-hangups:
		}
		switch waiting, err := reload(); {
		case err != nil:
			log.Error("the configuration was not reloaded; the old one stays", "error", err)
		case len(waiting) > 0:
			log.Warn("the configuration was reloaded, but for changes that need a restart", "keys", waiting)
		default:
			log.Info("the configuration was reloaded")
		}
	}
}

func (r *run) reload() (waiting []string, err error) {
	sections := Sections()
	cfg, err := config.Load(r.path, host.Builtin(), sections...)
	if err != nil {
		return nil, err
	}
	r.Masker.Learn(cfg.Secrets)
	waiting = cfg.Follow(r.Config())
	if err := r.local.Reload(cfg); err != nil {
		return nil, err
	}
	if err := r.env.Roster.Reload(sections); err != nil {
		return nil, err
	}
	r.current.Store(cfg)
	if err := r.env.ApplyBindings(); err != nil {
		r.log.Error("a standing binding was not brought up to date", "error", err)
	}
	for i, s := range sections {
		running := r.sections[i].Common()
		if s.Common().Admins, s.Common().Users = running.Admins, running.Users; !reflect.DeepEqual(s, r.sections[i]) {
			waiting = append(waiting, string(s.Name()))
		}
	}
	return waiting, nil
}

func (w *Worker) reload(local *host.Local) (waiting []string, err error) {
	cfg, err := config.LoadWorker(w.path, host.Builtin(), Sections()...)
	if err != nil {
		return nil, err
	}
	w.Masker.Learn(cfg.Secrets)
	waiting = cfg.Follow(w.Config())
	if err := local.Reload(cfg); err != nil {
		return nil, err
	}
	w.current.Store(cfg)
	return waiting, nil
}
