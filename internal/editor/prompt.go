package editor

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"github.com/coder/acp-go-sdk"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/commands"
	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/locale"
)

// A prompt is one of the editor's that has yet to be answered. The relay's lock guards its plain fields.
type prompt struct {
	// wanted ends when the editor cancels, or has its answer.
	wanted context.Context
	cancel context.CancelFunc
	// Each of these is closed once it is true.
	submitted, answered chan struct{}

	reply     reply
	own       api.Own
	discarded bool
}

// prompt queues behind the editor's earlier prompts, and does not cancel them.
func (b *bridge) prompt(_ context.Context, in acp.PromptRequest, answer reply) error {
	r, err := b.relay(in.SessionId)
	if err != nil {
		return err
	}
	input, err := convert(in.Prompt)
	if err != nil {
		return acp.NewInvalidParams(err.Error())
	}
	input.Ref = rand.Text()
	p := &prompt{submitted: make(chan struct{}), answered: make(chan struct{}), reply: answer, own: api.Own{Ref: input.Ref}}
	p.wanted, p.cancel = context.WithCancel(r.ctx)

	r.mu.Lock()
	defer r.mu.Unlock()
	earlier := slices.Clone(r.prompts)
	r.prompts = append(r.prompts, p)
	go func() {
		for _, other := range earlier {
			<-other.submitted
		}
		reason, err := r.carry(p, input)
		r.locked(func() { r.finish(p, reason, err) })
	}()
	return nil
}

// carry sees a prompt through. What it returns counts only if no event has ended the prompt.
func (r *relay) carry(p *prompt, input api.Prompt) (acp.StopReason, error) {
	if line, ok := commands.Recognise(&chat.Message{Text: input.Text}); ok {
		close(p.submitted)
		return acp.StopReasonEndTurn, r.command(p.wanted, line)
	}
	err := context.Cause(p.wanted)
	if err == nil {
		// A cancel must not cut this call off, or nobody would know whether the prompt had arrived.
		_, err = r.Gateway.Submit(r.ctx, string(r.session), input)
	}
	close(p.submitted)
	if err != nil {
		return "", err
	}
	<-p.wanted.Done()
	select {
	case <-p.answered:
	default:
		if err := r.withdraw(p); err != nil && r.ctx.Err() == nil {
			r.locked(func() { r.say(locale.EditorNotStopped.With(explain(err))) })
		}
	}
	return "", context.Cause(p.wanted)
}

// withdraw takes a prompt out of the queue or ends its turn, and waits until the events say so.
func (r *relay) withdraw(p *prompt) error {
	var later []*prompt
	r.locked(func() {
		if i := slices.Index(r.prompts, p); i >= 0 {
			later = slices.Clone(r.prompts[i+1:])
		}
	})
	for _, other := range later {
		if other.wanted.Err() != nil {
			<-other.answered // it would start as soon as this one ends
		}
	}
	// A refusal means that the prompt is over, as the events will show.
	if _, err := r.Gateway.Run(r.ctx, api.Withdrawal(r.session, p.own.Ref)); err != nil {
		return err
	}
	select {
	case <-p.answered:
	case <-r.ctx.Done():
	}
	return nil
}

func (b *bridge) cancel(_ context.Context, in acp.CancelNotification) (struct{}, error) {
	r, err := b.relay(in.SessionId)
	if err == nil {
		r.cancelPrompts()
	}
	return struct{}{}, err
}

// cancelPrompts leaves alone the turns that others began.
func (r *relay) cancelPrompts() []*prompt {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range r.prompts {
		p.cancel()
	}
	return slices.Clone(r.prompts)
}

// track reports whether an event belongs to one of the editor's own turns.
func (r *relay) track(record event.Record) (own bool) {
	for _, p := range r.prompts {
		within, err := p.own.Track(record.Event)
		own, p.discarded = own || within, err != nil
	}
	return own
}

// settlePrompts answers those that have ended. It does so in step with the events, so that
// nothing of the next turn comes before the answer.
func (r *relay) settlePrompts() {
	for _, p := range slices.Clone(r.prompts) {
		switch end := p.own.End; {
		case p.discarded:
			r.finish(p, acp.StopReasonCancelled, nil)
		case end != nil:
			r.finish(p, stopReason(*end), r.failure(*end))
		}
	}
}

// finish answers a prompt, unless it has been answered.
func (r *relay) finish(p *prompt, reason acp.StopReason, err error) {
	i := slices.Index(r.prompts, p)
	if i < 0 {
		return
	}
	r.prompts = slices.Delete(r.prompts, i, i+1)
	if cause := context.Cause(p.wanted); errors.Is(cause, context.Canceled) || errors.Is(cause, errDetached) {
		reason, err = acp.StopReasonCancelled, nil // ACP allows no other answer after a cancel
	}
	p.reply(acp.PromptResponse{StopReason: reason}, err)
	close(p.answered)
	p.cancel()
}

// failure is short, since the turn's last notice has explained it.
func (r *relay) failure(end event.TurnEnded) error {
	if end.Failure == nil {
		return nil
	}
	return locale.EditorTurnFailed.With(r.known.Agent, end.Failure.Error())
}

func stopReason(end event.TurnEnded) acp.StopReason {
	known := []acpclient.StopReason{acpclient.MaxTokens, acpclient.MaxTurnRequests, acpclient.Refusal, acpclient.Cancelled}
	switch {
	case end.Stop != "":
		return acp.StopReasonCancelled
	case slices.Contains(known, end.Reason):
		return acp.StopReason(end.Reason)
	}
	return acp.StopReasonEndTurn
}
