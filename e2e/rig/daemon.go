package rig

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
)

// A daemon is one run of the bot.
type daemon struct {
	cmd    *exec.Cmd
	ending atomic.Bool
	ended  chan struct{}
	// outputFrom is where this run's output begins.
	outputFrom int
}

func (b *Bot) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, slices.Concat(args, []string{"--config", b.ConfigFile})...)
	cmd.Env = b.env
	return b.confine(cmd)
}

func (b *Bot) confine(cmd *exec.Cmd) *exec.Cmd {
	cmd.Dir, cmd.SysProcAttr = b.Workspace, endWithParent()
	cmd.WaitDelay = time.Second // An orphan may hold the output open.
	return cmd
}

// Start starts the daemon, and waits until it says that it is running. The bot learns of a worker a moment later.
func (b *Bot) Start() {
	b.tb.Helper()
	if b.daemon != nil {
		b.tb.Fatal("the bot is already running")
	}
	if b.peer {
		b.startPeer()
		return
	}
	subcommand, runningLine := "run", "acpbot is running"
	if b.worker {
		subcommand, runningLine = "worker", "acpbot worker is running"
	}
	var stdout Buffer
	b.launch(b.command(context.Background(), Binary(b.tb), subcommand), io.MultiWriter(&b.output, &stdout))
	b.poll("the bot to start", func() bool { return strings.Contains(stdout.String(), runningLine) })
}

func (b *Bot) launch(cmd *exec.Cmd, stdout io.Writer) {
	b.tb.Helper()
	d := &daemon{cmd: cmd, ended: make(chan struct{}), outputFrom: len(b.Output())}
	d.cmd.Stdout, d.cmd.Stderr = stdout, &b.output
	check(b.tb, d.cmd.Start())
	b.daemon = d
	go func() {
		defer close(d.ended)
		if _ = d.cmd.Wait(); !d.ending.Load() { // The state says more than the error.
			b.died(fmt.Errorf("the bot ended by itself: %s", d.cmd.ProcessState))
		}
	}()
}

// poll is [Eventually] that gives up if the bot dies.
func (b *Bot) poll(what string, done func() bool) {
	b.tb.Helper()
	Eventually(b.tb, what, func() bool {
		b.tb.Helper()
		if err := context.Cause(b.ctx); err != nil {
			b.tb.Fatalf("waiting for %s: %v", what, err)
		}
		return done()
	})
}

// Kill ends the daemon with SIGKILL.
func (b *Bot) Kill() {
	b.tb.Helper()
	b.end(syscall.SIGKILL)
}

// Stop ends the daemon with SIGTERM, and checks that it exits with success. A peer is killed.
func (b *Bot) Stop() {
	b.tb.Helper()
	if b.peer {
		b.killPeer()
	} else {
		b.endCleanly(syscall.SIGTERM)
	}
}

func (b *Bot) endCleanly(signal syscall.Signal) {
	b.tb.Helper()
	if state := b.end(signal); !state.Success() {
		b.tb.Fatalf("the bot did not shut down cleanly: %s", state)
	}
}

// Interrupt is Stop by Ctrl-C.
func (b *Bot) Interrupt() {
	b.tb.Helper()
	b.endCleanly(syscall.SIGINT)
}

// Terminate begins a Stop, which the function that it returns waits for.
func (b *Bot) Terminate() (wait func()) {
	b.tb.Helper()
	b.running().ending.Store(true)
	b.Signal(syscall.SIGTERM)
	return func() {
		b.tb.Helper()
		b.endCleanly(syscall.Signal(0))
	}
}

// Signal sends the daemon a signal, and does not wait.
func (b *Bot) Signal(signal syscall.Signal) {
	b.tb.Helper()
	check(b.tb, b.running().cmd.Process.Signal(signal))
}

// Restart starts the daemon again. If it is running, it is first stopped as by [Bot.Stop].
func (b *Bot) Restart() {
	b.tb.Helper()
	if b.daemon != nil {
		b.Stop()
	}
	b.Start()
}

func (b *Bot) running() *daemon {
	b.tb.Helper()
	if b.daemon == nil {
		b.tb.Fatal("the bot is not running")
	}
	return b.daemon
}

func (b *Bot) end(signal syscall.Signal) *os.ProcessState {
	b.tb.Helper()
	d := b.running()
	b.daemon = nil
	d.ending.Store(true)
	// A signal fails only if the process has ended, which is reported below.
	_ = d.cmd.Process.Signal(signal)
	// SIGQUIT makes a Go program show where it hangs.
	hung := time.AfterFunc(adaptertest.Patience, func() { _ = d.cmd.Process.Signal(syscall.SIGQUIT) })
	defer hung.Stop()
	<-d.ended
	check(b.tb, context.Cause(b.ctx))
	return d.cmd.ProcessState
}
