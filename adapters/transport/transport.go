// Package transport is the plumbing that the adapters share.
package transport

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/acpbot/acpbot/chat"
)

// MaxWait is how long a server may take to begin its answer. A long poll must be shorter.
const MaxWait = 45 * time.Second

// poolSize keeps a connection for each of 200 busy conversations, and some to spare.
const poolSize = 256

// A Client makes requests to one platform. Platforms put credentials in URLs, so it
// follows no redirect, and its errors name only the host.
type Client struct {
	http  http.Client
	proxy func(*http.Request) (*url.URL, error)
}

// New returns a client that uses proxy, or the proxy of the environment if that is empty.
func New(proxy string) (*Client, error) {
	choose := http.ProxyFromEnvironment
	if proxy != "" {
		address, err := url.Parse(proxy)
		if err != nil || address.Host == "" {
			// The parser's error would quote the password.
			return nil, errors.New("proxy is not a URL; write it like http://host:port or socks5://host:port")
		}
		choose = http.ProxyURL(address)
	}
	return &Client{proxy: choose, http: http.Client{
		Timeout:       5 * time.Minute, // enough for a large file on a slow line
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			Proxy:                 choose,
			DialContext:           (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
			TLSHandshakeTimeout:   10 * time.Second,
			ResponseHeaderTimeout: MaxWait,
			MaxIdleConnsPerHost:   poolSize,
			IdleConnTimeout:       90 * time.Second,
			ForceAttemptHTTP2:     true,
			// Without pings, a dead connection would swallow every request multiplexed on it.
			HTTP2: &http.HTTP2Config{SendPingTimeout: 20 * time.Second},
		},
	}}, nil
}

// Do is like [http.Client.Do].
func (c *Client) Do(req *http.Request) (*http.Response, error) {
	resp, err := c.http.Do(req)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("%s: %w", req.URL.Host, failed.Err)
	}
	return resp, err
}

// A StatusError is an answer that is not what was asked for.
type StatusError struct {
	Status int
	Header http.Header
	// Body is only the start, and may quote the address.
	Body []byte
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("unexpected answer with HTTP status %d", e.Status)
}

// Download opens a file without reading it into memory. The header may be nil.
func (c *Client) Download(ctx context.Context, address string, header http.Header) (io.ReadCloser, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil || req.URL.Host == "" {
		return nil, fmt.Errorf("%w: the file's address is no URL", chat.ErrRejected)
	}
	maps.Copy(req.Header, header)
	resp, err := c.Do(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode == http.StatusOK {
		return resp.Body, nil
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(resp.Body, 1<<16)) // The status is the error.
	return nil, &StatusError{resp.StatusCode, resp.Header, body}
}

// CloseIdleConnections frees the pool. The client stays usable.
func (c *Client) CloseIdleConnections() { c.http.CloseIdleConnections() }
