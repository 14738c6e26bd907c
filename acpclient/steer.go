package acpclient

import (
	"context"
	"encoding/json"

	"github.com/coder/acp-go-sdk"
)

const methodSteer = "_session/steering"

// whileRunning keeps a harness whose turn has just ended from starting one that no prompt owns.
var whileRunning = acp.Meta{"steering": json.RawMessage(`{"idleBehavior":"promptRequired"}`)}

// Steer adds to the running turn, and returns nil only if the harness took it. That needs [Info.Steering].
func (s *Session) Steer(ctx context.Context, p Prompt) error {
	c := s.conn
	params := acp.PromptRequest{Meta: whileRunning, SessionId: s.wireID(), Prompt: p.content(c.offered())}
	c.mu.Lock()
	possible := c.info.Steering && s.running && !s.cancelled
	c.mu.Unlock()
	if !possible {
		return &Failure{Cause: Refused, Detail: "there is no turn that the harness can steer"}
	}
	return c.call(ctx, methodSteer, params, s.steered)
}

func (s *Session) steered(r reply) *Failure {
	var result struct {
		Outcome string `json:"outcome"`
	}
	if failure := r.decode(&result); failure != nil || result.Outcome == "injected" {
		return failure
	}
	if result.Outcome == "startedNewTurn" && !s.cancelStrayTurn() {
		return nil
	}
	return &Failure{Cause: Refused, Detail: "the turn was not steered: " + head(result.Outcome, maxDetail)}
}

// cancelStrayTurn ends a turn that the harness began in spite of whileRunning, since nothing would
// report its end. It does not if a prompt is running, which the cancel would end too.
func (s *Session) cancelStrayTurn() bool {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	if s.running {
		return false
	}
	s.running = true
	s.cancel()
	s.running = false
	return true
}
