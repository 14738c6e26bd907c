package acpclient

import (
	"io"
	"runtime"
	"sync"
	"time"
)

const (
	// maxBacklog is how much a harness may leave unread before its input is closed.
	maxBacklog = MaxLine
	// flushGrace is how long a closing writer waits for the harness to take the backlog.
	flushGrace = 250 * time.Millisecond
)

// A writer queues lines for a harness, so that no sender waits for one that does not read.
type writer struct {
	stdin      io.Writer
	closeStdin func()
	wake       chan struct{}

	mu      sync.Mutex
	backlog []byte
	closed  bool
}

func newWriter(stdin io.WriteCloser) *writer {
	w := &writer{
		stdin:      stdin,
		closeStdin: sync.OnceFunc(func() { _ = stdin.Close() }), // nothing is left to lose
		wake:       make(chan struct{}, 1),
	}
	go w.run()
	return w
}

func (w *writer) writeLine(line []byte) {
	w.queue(line)
	// The scheduler would run first whatever the sender wakes next, such as the edit of a card.
	runtime.Gosched()
}

func (w *writer) queue(line []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case w.closed:
	case len(w.backlog) > maxBacklog:
		w.closeLocked()
	default:
		w.backlog = append(append(w.backlog, line...), '\n')
		select {
		case w.wake <- struct{}{}:
		default:
		}
	}
}

func (w *writer) close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closeLocked()
}

func (w *writer) closeLocked() {
	if !w.closed {
		w.closed = true
		close(w.wake)
		time.AfterFunc(flushGrace, w.closeStdin) // interrupts a blocked write
	}
}

func (w *writer) run() {
	defer w.closeStdin()
	for range w.wake {
		w.mu.Lock()
		lines := w.backlog
		w.backlog = nil
		w.mu.Unlock()
		if len(lines) == 0 {
			continue
		}
		if _, err := w.stdin.Write(lines); err != nil {
			w.close()
			return
		}
	}
}
