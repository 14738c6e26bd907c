package rig

import (
	"context"
	"os/exec"
	"strings"

	"github.com/acpbot/acpbot/adapters/adaptertest"
)

// Command returns a subcommand to start, with the bot's environment and --config. It ends with the test.
func (b *Bot) Command(args ...string) *exec.Cmd {
	b.tb.Helper()
	return b.command(b.tb.Context(), Binary(b.tb), args...)
}

// A Result is the outcome of [Bot.Run].
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Run runs a subcommand to its end, with the bot's environment and --config.
func (b *Bot) Run(args ...string) Result {
	b.tb.Helper()
	program := Binary(b.tb)
	ctx, cancel := context.WithTimeout(b.tb.Context(), 2*adaptertest.Patience)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := b.command(ctx, program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil || !cmd.ProcessState.Exited() {
		b.tb.Fatalf("acpbot %s: %v\n%s%s", strings.Join(args, " "), err, &stdout, &stderr)
	}
	b.wantNoSecrets(stdout.String() + stderr.String())
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}
