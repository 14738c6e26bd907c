package transport

import (
	"context"
	"net/http"
	"time"

	"github.com/gorilla/websocket"
)

// Dial opens a WebSocket through the client's proxy. If the server refuses, it also returns the answer's header.
func (c *Client) Dial(ctx context.Context, address string) (*websocket.Conn, http.Header, error) {
	dialer := websocket.Dialer{Proxy: c.proxy, HandshakeTimeout: 10 * time.Second}
	socket, resp, err := dialer.DialContext(ctx, address, nil) //nolint:bodyclose // the dialer has read it
	if resp == nil {
		return socket, nil, err
	}
	return socket, resp.Header, err
}
