package acpclient

import (
	"context"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/coder/acp-go-sdk"
)

const (
	// maxTerminals bounds the terminals that a session has not released.
	maxTerminals = 16
	// maxCommand, in bytes, is within what Linux takes as one argument.
	maxCommand = 100 << 10
)

// A Starter starts a command, which is killed with all its descendants when ctx ends.
// The channel yields once, after the last write to output.
type Starter func(ctx context.Context, output io.Writer) (<-chan Exit, error)

// An Exit says how a command ended: by a signal if one is named, else with a code.
type Exit struct {
	Code   int64
	Signal string
}

// A terminal is a command that a harness started.
type terminal struct {
	kill   func()
	output *terminalOutput
	// status is set when ended is closed.
	ended  chan struct{}
	status acp.TerminalExitStatus
}

func (v *server) createTerminal(p *serviceParams) (job, error) {
	line, err := shellLine(p)
	if err != nil {
		return job{}, err
	}
	dir, start, err := v.place.PlanRun(line, p.Cwd)
	return job{
		consent: &ToolCall{Kind: ToolExecute, Command: line, Dir: dir},
		run: func(work context.Context) (any, error) {
			id, err := v.startTerminal(work, start, newTerminalOutput(p.OutputLimit))
			return acp.CreateTerminalResponse{TerminalId: id}, err
		},
	}, err
}

func (v *server) startTerminal(work context.Context, start Starter, output *terminalOutput) (acp.TerminalId, error) {
	mu := &v.session.conn.mu
	mu.Lock()
	if len(v.terminals) >= maxTerminals {
		mu.Unlock()
		return "", fmt.Errorf("the session has %d terminals; release one first", maxTerminals)
	}
	ctx, kill := context.WithCancel(work)
	t := &terminal{kill: kill, output: output, ended: make(chan struct{})}
	v.lastTerminal++
	id := acp.TerminalId(fmt.Sprint("terminal-", v.lastTerminal))
	v.terminals[id] = t
	mu.Unlock()

	exited, err := start(ctx, output)
	if err != nil {
		kill()
		close(t.ended)
		v.forget(id)
		return "", err
	}
	go func() {
		defer close(t.ended)
		defer kill()
		if exit := <-exited; exit.Signal != "" {
			t.status.Signal = &exit.Signal
		} else {
			t.status.ExitCode = &exit.Code
		}
	}()
	return id, nil
}

func (v *server) forget(id acp.TerminalId) {
	v.session.conn.mu.Lock()
	defer v.session.conn.mu.Unlock()
	delete(v.terminals, id)
}

// onTerminal returns a job for a terminal that exists. Its command was allowed, so the job needs no consent.
func (v *server) onTerminal(id acp.TerminalId, run func(*terminal) any) (job, error) {
	v.session.conn.mu.Lock()
	defer v.session.conn.mu.Unlock()
	t := v.terminals[id]
	if t == nil {
		return job{}, invalid("the session has no such terminal")
	}
	return job{run: func(context.Context) (any, error) { return run(t), nil }}, nil
}

func (v *server) terminalOutput(p *serviceParams) (job, error) {
	return v.onTerminal(p.Terminal, func(t *terminal) any {
		var response acp.TerminalOutputResponse
		select {
		case <-t.ended:
			response.ExitStatus = &t.status
		default:
		}
		response.Output, response.Truncated = t.output.text(response.ExitStatus != nil)
		return response
	})
}

func (v *server) awaitTerminal(p *serviceParams) (job, error) {
	return v.onTerminal(p.Terminal, func(t *terminal) any {
		<-t.ended
		return acp.WaitForTerminalExitResponse(t.status)
	})
}

func (v *server) killTerminal(p *serviceParams) (job, error) {
	return v.onTerminal(p.Terminal, func(t *terminal) any {
		t.kill()
		<-t.ended
		return acp.KillTerminalResponse{}
	})
}

func (v *server) releaseTerminal(p *serviceParams) (job, error) {
	return v.onTerminal(p.Terminal, func(t *terminal) any {
		t.kill()
		<-t.ended
		v.forget(p.Terminal)
		return acp.ReleaseTerminalResponse{}
	})
}

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// shellLine puts a command, its arguments and its variables in one line for sh, so that what
// people read is what runs. A command without arguments may be a whole script, as agents expect.
func shellLine(p *serviceParams) (string, error) {
	var words []string
	for _, variable := range p.Env {
		if !variableName.MatchString(variable.Name) {
			return "", invalid(fmt.Sprintf("%.80q cannot be the name of a variable", variable.Name))
		}
		words = append(words, variable.Name+"="+shellWord(variable.Value))
	}
	switch {
	case len(p.Args) == 0 && len(words) > 0:
		words = []string{"export " + strings.Join(words, " ") + ";", p.Command}
	case len(p.Args) == 0:
		words = []string{p.Command}
	default:
		words = append(words, shellWord(p.Command))
	}
	for _, arg := range p.Args {
		words = append(words, shellWord(arg))
	}
	switch line := strings.Join(words, " "); {
	case strings.TrimSpace(p.Command) == "":
		return "", invalid("command is missing")
	case strings.ContainsRune(line, 0):
		return "", invalid("a command cannot hold a NUL character")
	case len(line) > maxCommand:
		return "", invalid(fmt.Sprintf("the command is over %d KiB; put it in a file", maxCommand>>10))
	default:
		return line, nil
	}
}
