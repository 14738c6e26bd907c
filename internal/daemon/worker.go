package daemon

import (
	"context"
	"io"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/acpbot/acpbot/internal/broker"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/datadir"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/host/remote"
	"github.com/acpbot/acpbot/internal/locale"
)

// workerGrace is how long a worker that is told to stop lets its turns run.
const workerGrace = 5 * time.Minute

// A Worker runs harnesses for a bot on another machine. It has no database and no chat credentials.
type Worker struct{ *process }

// LoadWorker is [Load] for a worker.
func LoadWorker(path string, logs io.Writer, level slog.Level) (*Worker, error) {
	cfg, err := config.LoadWorker(path, host.Builtin(), Sections()...)
	if err != nil {
		return nil, err
	}
	return &Worker{newProcess(path, cfg, logs, level)}, nil
}

// Run serves the bot until ctx ends and the turns under way are over. What the operator should read goes to out.
func (w *Worker) Run(ctx context.Context, out io.Writer) error {
	cfg := w.Config()
	name := host.Name(cfg.Worker.Name)
	hangups := notifyHangups()
	unlock, err := datadir.Lock(cfg.DataDir)
	if err != nil {
		return err
	}
	defer unlock()
	local, err := host.NewLocal(cfg, w.log)
	if err != nil {
		return err
	}
	defer local.Close()
	nc, err := broker.Dial(cfg.NATS, name, w.log)
	if err != nil {
		return err
	}
	defer nc.Close()
	local.Warm()
	if err := w.tell(out, w.workspaces(), locale.WorkerStarted.With(cfg.Worker.Name, strings.Join(cfg.Worker.Users, ", "))); err != nil {
		return err
	}

	defer context.AfterFunc(ctx, func() { w.logStopping(workerGrace) })()
	chores, stopChores := context.WithCancel(ctx)
	var wg sync.WaitGroup
	defer wg.Wait()
	defer stopChores()
	wg.Go(func() { pruneDaily(chores, w.log, local.Prune) })
	wg.Go(func() { reloadOn(chores, hangups, w.log, func() ([]string, error) { return w.reload(local) }) })
	return remote.Serve(ctx, nc, local, remote.Settings{Name: name, Users: cfg.Worker.Users, MaxSessions: cfg.MaxSessions, Grace: workerGrace}, w.log)
}
