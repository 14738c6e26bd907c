package feishu

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/gorilla/websocket"
	"golang.org/x/sync/errgroup"

	"github.com/acpbot/acpbot/adapters/feishu/internal/frame"
	"github.com/acpbot/acpbot/adapters/transport"
	"github.com/acpbot/acpbot/chat"
)

const (
	maxFrameBytes = 4 << 20
	maxFragments  = 256
	// maxBacklog is how many events may wait while clicks pass them.
	maxBacklog = 256
	// grace is how late a pong may be.
	grace = 5 * time.Second
)

// A connection is one long connection. The SDK's client is not used, because it
// handles each frame in a goroutine of its own, and so loses their order.
type connection struct {
	*adapter
	inbox     chat.Inbox
	socket    *transport.Socket
	service   uint64
	pingEvery time.Duration

	// fragments holds the parts of large events, by the ID of their frames.
	fragments memo[string, [][]byte]
}

// An arrival is an event that is not yet acknowledged.
type arrival struct {
	envelope
	frame frame.Frame
	at    time.Time
}

// serve returns once the connection fails. What it has not acknowledged, Feishu sends again.
func (c *connection) serve(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	backlog := make(chan arrival, maxBacklog)
	group.Go(func() error { return c.read(ctx, group, backlog) })
	group.Go(func() error { return c.store(ctx, backlog) })
	group.Go(func() error { return c.ping(ctx) })
	<-ctx.Done()
	_ = c.socket.Close() // This ends the read.
	return group.Wait()
}

func (c *connection) ping(ctx context.Context) error {
	for tick := time.Tick(c.pingEvery); ; {
		if err := c.write(frame.Frame{Service: c.service, Method: frame.Control, Headers: []frame.Header{{Key: "type", Value: "ping"}}}); err != nil {
			return err
		}
		select {
		case <-tick:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (c *connection) read(ctx context.Context, group *errgroup.Group, backlog chan<- arrival) error {
	c.socket.SetReadLimit(maxFrameBytes)
	for {
		c.socket.Expect(2*c.pingEvery + grace)
		_, data, err := c.socket.ReadMessage()
		if err != nil {
			return err
		}
		f, err := frame.Unmarshal(data)
		if err != nil {
			c.log.Warn("skipping a frame from Feishu", "error", err)
			continue
		}
		if f.Method != frame.Data || !c.assemble(&f) {
			continue
		}
		e := arrival{frame: f, at: time.Now()}
		if err := json.Unmarshal(f.Payload, &e.envelope); err != nil {
			c.log.Warn("skipping an event from Feishu", "error", err)
			e.envelope = envelope{}
		}
		if e.Header.Type == typeClick {
			group.Go(func() error { return c.click(ctx, e) })
			continue
		}
		select {
		case backlog <- e:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// assemble reports whether f is whole, or completes an event, whose payload it is then given.
func (c *connection) assemble(f *frame.Frame) bool {
	sum, _ := strconv.Atoi(f.Header("sum"))
	seq, _ := strconv.Atoi(f.Header("seq"))
	if sum <= 1 || sum > maxFragments || seq < 0 || seq >= sum {
		return true
	}
	id := f.Header("message_id")
	parts, _ := c.fragments.get(id)
	if len(parts) != sum {
		parts = make([][]byte, sum)
		c.fragments.put(id, parts)
	}
	if parts[seq] = f.Payload; slices.ContainsFunc(parts, func(part []byte) bool { return part == nil }) {
		return false
	}
	c.fragments.forget(id)
	f.Payload = bytes.Join(parts, nil)
	return true
}

// store puts events into the inbox in their order, as many at a time as are waiting.
func (c *connection) store(ctx context.Context, backlog <-chan arrival) error {
	for {
		var batch []arrival
		select {
		case first := <-backlog:
			batch = append(batch, first)
		case <-ctx.Done():
			return ctx.Err()
		}
		for range len(backlog) {
			batch = append(batch, <-backlog)
		}
		var events []chat.Event
		for _, e := range batch {
			translated, err := c.eventsOf(ctx, e.envelope)
			if errors.Is(err, errMalformed) {
				c.log.Warn("skipping an event from Feishu", "error", err)
			} else if err != nil {
				return fmt.Errorf("reading a message: %w", err)
			}
			events = append(events, translated...)
		}
		if err := c.inbox.Put(ctx, events...); err != nil {
			return err
		}
		for _, e := range batch {
			if err := c.acknowledge(e, nil); err != nil {
				return err
			}
		}
	}
}

func (c *connection) click(ctx context.Context, e arrival) error {
	event, err := c.clickOf(ctx, e.envelope)
	if err != nil {
		c.log.Warn("skipping a click from Feishu", "error", err)
		return c.acknowledge(e, nil)
	}
	return c.clicks.Put(ctx, c.inbox, event, clickPatience-time.Since(e.at), func(toast string) error {
		return c.acknowledge(e, toastData(toast))
	})
}

func (c *connection) acknowledge(e arrival, data []byte) error {
	f := e.frame
	f.Headers = append(f.Headers, frame.Header{Key: "biz_rt", Value: strconv.FormatInt(time.Since(e.at).Milliseconds(), 10)})
	f.Payload = []byte(encode(struct {
		Code int    `json:"code"`
		Data []byte `json:"data"`
	}{http.StatusOK, data}))
	return c.write(f)
}

func (c *connection) write(f frame.Frame) error {
	return c.socket.Send(websocket.BinaryMessage, f.Marshal())
}
