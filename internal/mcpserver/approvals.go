package mcpserver

import (
	"context"
	"errors"
	"fmt"

	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/gateway/api"
)

type request struct {
	ID      event.RequestID `json:"id"`
	Session event.SessionID `json:"session"`
	excerpt
}

// requestsOf returns the first of the approvals that fit one result.
func requestsOf(approvals []api.Approval) (requests []request) {
	var texts []string
	for _, a := range approvals {
		texts = append(texts, a.Card.Text)
	}
	for _, a := range approvals[:fitting(texts)] {
		requests = append(requests, request{a.ID, a.Session.ID, excerptOf(a.Card.Text)})
	}
	return requests
}

type requestList struct {
	Requests []request `json:"requests,omitempty"`
	continued
}

func (s server) listApprovals(ctx context.Context, in paging) (out requestList, err error) {
	all, err := s.client.Approvals(ctx)
	all, out.continued = page(all, in)
	if out.Requests = requestsOf(all); len(out.Requests) < len(all) {
		out.NextOffset = int(in.Offset) + len(out.Requests)
	}
	return out, err
}

type decision struct {
	ID       string `json:"id" jsonschema:"the request's ID"`
	Decision string `json:"decision" jsonschema:"allow or deny"`
	Note     string `json:"note,omitempty" jsonschema:"only with deny: what the agent should do instead, which becomes its next prompt"`
}

func (s server) answerApproval(ctx context.Context, in decision) (done, error) {
	command := api.Command{Args: []string{in.ID}, Text: in.Note}
	switch {
	case in.Decision == "deny":
		command.Name = "deny"
	case in.Decision != "allow":
		return done{}, fmt.Errorf("decision is %q, and must be allow or deny", in.Decision)
	case in.Note != "":
		return done{}, errors.New("a note goes only with deny, so nothing was decided")
	default:
		command.Name = "approve"
	}
	result, err := s.client.Do(ctx, command)
	return done{result.Text}, err
}
