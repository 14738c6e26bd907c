package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/internal/locale"
)

// A Client calls a gateway. Its errors are [*Error] for a refusal, and wrap [ErrNoDaemon]
// if the request surely did not arrive. It is safe for concurrent use.
type Client struct {
	// Locate is asked before each call, since a restart changes the local daemon's token.
	Locate   func() (Address, error)
	Surface  event.Surface
	Language locale.Language

	connect   sync.Once
	transport *http.Transport
}

// web follows no redirect, since a token is for the gateway alone. A client's addresses are all local, or none is.
func (c *Client) web(a Address) *http.Client {
	c.connect.Do(func() {
		c.transport = http.DefaultTransport.(*http.Transport).Clone()
		c.transport.Proxy = a.proxy
	})
	return &http.Client{Transport: c.transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

func (c *Client) header(a Address) http.Header {
	return http.Header{"Authorization": {"Bearer " + a.Token}, "Accept-Language": {string(c.Language)}, SurfaceHeader: {string(c.Surface)}}
}

func call[Out any](ctx context.Context, c *Client, method, path string, in any) (out Out, err error) {
	var body bytes.Buffer
	if in != nil {
		if err := json.NewEncoder(&body).Encode(in); err != nil {
			return out, err
		}
	}
	// The gateway's refusal could be lost in a broken pipe.
	if limit := BodyLimit(path); int64(body.Len()) > limit {
		return out, &Error{http.StatusRequestEntityTooLarge, TooLarge(limit).Plain(c.Language)}
	}
	address, err := c.Locate()
	if err != nil {
		return out, err
	}
	request, err := http.NewRequestWithContext(ctx, method, address.url(path), &body)
	if err != nil {
		return out, err
	}
	request.Header = c.header(address)
	request.Header.Set("Content-Type", "application/json")
	response, err := c.web(address).Do(request)
	if err != nil {
		return out, unreached(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return out, refusal(response)
	}
	return out, json.NewDecoder(response.Body).Decode(&out)
}

func unreached(err error) error {
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		return fmt.Errorf("%w: %w", ErrNoDaemon, op)
	}
	return err
}

// Explain returns an error as a person should read it: a missing daemon comes with how to start one.
func Explain(err error) error {
	if errors.Is(err, ErrNoDaemon) {
		return locale.NoDaemon
	}
	return err
}

func refusal(response *http.Response) error {
	e := &Error{Status: response.StatusCode}
	if json.NewDecoder(io.LimitReader(response.Body, MaxBody)).Decode(e) != nil || e.Message == "" {
		e.Message = fmt.Sprintf("%s answered %s, and not as acpbot would", response.Request.URL.Host, response.Status)
	}
	return e
}

// segment escapes dots too, or "." and ".." would lead to another route.
func segment(text string) string { return strings.ReplaceAll(url.PathEscape(text), ".", "%2E") }

func sessionPath(target string) string { return "/api/sessions/" + segment(target) }

func number[N ~int | ~int64](n N) []string { return []string{strconv.FormatInt(int64(n), 10)} }

// Me says who the token names.
func (c *Client) Me(ctx context.Context) (Me, error) {
	return call[Me](ctx, c, http.MethodGet, "/api/me", nil)
}

// Complete returns the command lines that continue line.
func (c *Client) Complete(ctx context.Context, line string) ([]string, error) {
	return call[[]string](ctx, c, http.MethodGet, "/api/complete?line="+url.QueryEscape(line), nil)
}

// Sessions lists the open sessions that the caller controls.
func (c *Client) Sessions(ctx context.Context) ([]Session, error) {
	return call[[]Session](ctx, c, http.MethodGet, "/api/sessions", nil)
}

// Session describes the session with a key, ID, prefix or label. A closed one needs its whole ID.
func (c *Client) Session(ctx context.Context, target string) (Session, error) {
	return call[Session](ctx, c, http.MethodGet, sessionPath(target), nil)
}

// Submit queues a prompt.
func (c *Client) Submit(ctx context.Context, target string, p Prompt) (Accepted, error) {
	return call[Accepted](ctx, c, http.MethodPost, sessionPath(target)+"/prompts", p)
}

// Messages returns up to limit of a session's messages before an order, or the latest if that is zero.
func (c *Client) Messages(ctx context.Context, target string, before, limit int) (Page, error) {
	query := url.Values{"before": number(before), "limit": number(limit)}
	return call[Page](ctx, c, http.MethodGet, sessionPath(target)+"/messages?"+query.Encode(), nil)
}

// Approvals lists the open requests that the caller may decide.
func (c *Client) Approvals(ctx context.Context) ([]Approval, error) {
	return call[[]Approval](ctx, c, http.MethodGet, "/api/approvals", nil)
}

// Changes waits, for a minute at most, until something has happened since a cursor.
func (c *Client) Changes(ctx context.Context, after string, wait time.Duration) (Changes, error) {
	query := url.Values{"after": {after}, "wait": number(wait.Milliseconds())}
	return call[Changes](ctx, c, http.MethodGet, "/api/changes?"+query.Encode(), nil)
}

// Post has the bot write in a conversation.
func (c *Client) Post(ctx context.Context, p Post) error {
	_, err := call[struct{}](ctx, c, http.MethodPost, "/api/messages", p)
	return err
}

// Audit returns up to limit entries before an ID, or the latest if that is zero. session is empty or the start of an ID.
func (c *Client) Audit(ctx context.Context, session string, before int64, limit int) ([]AuditEntry, error) {
	query := url.Values{"session": {session}, "before": number(before), "limit": number(limit)}
	return call[[]AuditEntry](ctx, c, http.MethodGet, "/api/audit?"+query.Encode(), nil)
}

// Doctor runs the daemon's checks.
func (c *Client) Doctor(ctx context.Context) (Report, error) {
	return call[Report](ctx, c, http.MethodGet, "/api/doctor", nil)
}

// Pair issues a pairing code.
func (c *Client) Pair(ctx context.Context) (Pairing, error) {
	return call[Pairing](ctx, c, http.MethodPost, "/api/pairings", nil)
}

// Tokens lists the tokens that are valid.
func (c *Client) Tokens(ctx context.Context) ([]Token, error) {
	return call[[]Token](ctx, c, http.MethodGet, "/api/tokens", nil)
}

// Workers lists the other machines that run harnesses.
func (c *Client) Workers(ctx context.Context) ([]Worker, error) {
	return call[[]Worker](ctx, c, http.MethodGet, "/api/workers", nil)
}

// Issue makes a token or a sign-in link.
func (c *Client) Issue(ctx context.Context, g Grant) (Token, error) {
	return call[Token](ctx, c, http.MethodPost, "/api/tokens", g)
}

// Revoke ends the token with an ID, or all of a person's.
func (c *Client) Revoke(ctx context.Context, which string) error {
	_, err := call[struct{}](ctx, c, http.MethodDelete, "/api/tokens/"+segment(which), nil)
	return err
}
