package transport

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"
)

// writeTime is how long a write may take.
const writeTime = 10 * time.Second

// A Socket is a WebSocket that one goroutine reads, and any may write to.
type Socket struct {
	*websocket.Conn
	writing sync.Mutex
}

// Dial opens a WebSocket through the client's proxy. If the server refuses, it also returns the answer's header.
func (c *Client) Dial(ctx context.Context, address string) (*Socket, http.Header, error) {
	dialer := websocket.Dialer{Proxy: c.proxy, HandshakeTimeout: 10 * time.Second}
	switch conn, resp, err := dialer.DialContext(ctx, address, nil); { //nolint:bodyclose // the dialer has read it
	case err == nil:
		return &Socket{Conn: conn}, nil, nil
	case resp != nil:
		return nil, resp.Header, err
	default:
		return nil, nil, err
	}
}

// Expect makes reads fail from some time on.
func (s *Socket) Expect(within time.Duration) {
	_ = s.SetReadDeadline(time.Now().Add(within)) // The read reports a closed socket.
}

// Send writes a message of one of package websocket's kinds.
func (s *Socket) Send(kind int, data []byte) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	_ = s.SetWriteDeadline(time.Now().Add(writeTime)) // The write reports a closed socket.
	return s.WriteMessage(kind, data)
}

// SendJSON writes v as a text message.
func (s *Socket) SendJSON(v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return s.Send(websocket.TextMessage, data)
}

// HangUp closes the socket, after telling the server why if it still listens.
func (s *Socket) HangUp(code int) {
	_ = s.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, ""), time.Now().Add(time.Second))
	_ = s.Close()
}
