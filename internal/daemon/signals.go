package daemon

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

// errTerminated is the cause of a context that SIGTERM has ended.
var errTerminated = fmt.Errorf("terminated: %w", context.Canceled)

// UntilSignal returns a context that ends with Ctrl-C or SIGTERM. A second signal ends the program at once.
func UntilSignal() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		first := <-signals
		if signal.Stop(signals); first == syscall.SIGTERM {
			cancel(errTerminated)
		} else {
			cancel(nil)
		}
	}()
	return ctx
}

// finishTurns gives the running turns their time, unless a person at the terminal has asked for the stop.
func (r *run) finishTurns(stopped context.Context) {
	if !errors.Is(context.Cause(stopped), errTerminated) {
		return
	}
	grace := r.Config().ShutdownGrace
	r.logStopping(grace)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(stopped), grace)
	defer cancel()
	r.env.Sessions.Drain(ctx)
}
