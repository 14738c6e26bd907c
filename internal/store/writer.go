package store

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrClosed is the result of a commit that the store did not live to write.
var ErrClosed = errors.New("the database is closed")

const (
	maxGroup   = 256
	stallRetry = time.Second
	// linger is how long a job that leads waits alone for what it leads to.
	linger = time.Millisecond
)

// The writer owns the one connection that writes. All commits that arrive during
// one sync share the next, so the cost of durability falls as the load rises.
type writer struct {
	conn     *sql.Conn
	log      *slog.Logger
	prepared map[string]*sql.Stmt
	jobs     chan job
	stopping chan struct{}
	stopped  chan struct{}
	// stalled holds the error while the disk refuses writes.
	stalled atomic.Pointer[error]
}

type job struct {
	writes []write
	// lead, if set, is called once the writes have their results but are not on disk yet.
	// What it sets off commits with them or after them, and so can share their sync.
	lead func()
	done chan error
}

func startWriter(ctx context.Context, db *sql.DB, log *slog.Logger) (*writer, error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	w := &writer{
		conn:     conn,
		log:      log,
		prepared: map[string]*sql.Stmt{},
		jobs:     make(chan job, maxGroup),
		stopping: make(chan struct{}),
		stopped:  make(chan struct{}),
	}
	go w.run()
	return w, nil
}

func (w *writer) stop() {
	close(w.stopping)
	<-w.stopped
	for _, stmt := range w.prepared {
		stmt.Close()
	}
	w.conn.Close()
}

// submit puts writes in line, and returns a function that waits until they are on disk.
func (w *writer) submit(writes []write, lead func()) (wait func() error) {
	j := job{writes, lead, make(chan error, 1)}
	select {
	case w.jobs <- j:
	case <-w.stopped:
	}
	return func() error {
		select {
		case err := <-j.done:
			return err
		case <-w.stopped:
			if len(j.done) > 0 {
				return <-j.done
			}
			return ErrClosed
		}
	}
}

func (w *writer) run() {
	defer close(w.stopped)
	for {
		select {
		case first := <-w.jobs:
			w.settle([]job{first}, true)
		case <-w.stopping:
			return
		}
	}
}

// settle writes a group and tells each job the result. An open group takes in the jobs that come meanwhile.
func (w *writer) settle(group []job, open bool) {
	group, err := w.persist(group, open)
	if err != nil && len(group) > 1 {
		// One bad batch must not take the others with it.
		for i := range group {
			w.settle(group[i:i+1], false)
		}
		return
	}
	for _, j := range group {
		j.done <- err
	}
}

// persist outwaits faults of the disk: giving up would lose what the caller has accepted.
func (w *writer) persist(group []job, open bool) (_ []job, err error) {
	for {
		group, err = w.transact(group, open)
		if !passing(err) {
			w.stalled.Store(nil)
			return group, err
		}
		if w.stalled.Swap(new(err)) == nil {
			w.log.Error("the database cannot be written; waiting until it can", "error", err)
		}
		select {
		case <-time.After(stallRetry):
		case <-w.stopping:
			return group, ErrClosed
		}
	}
}

func passing(err error) bool {
	e, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return false
	}
	primary := e.Code() & 0xff
	return primary == sqlite3.SQLITE_FULL || primary == sqlite3.SQLITE_IOERR || primary == sqlite3.SQLITE_BUSY
}

func (w *writer) transact(group []job, open bool) (_ []job, err error) {
	if err := w.exec(write{query: "BEGIN IMMEDIATE"}); err != nil {
		return group, err
	}
	defer func() {
		if err != nil {
			_ = w.exec(write{query: "ROLLBACK"}) // after some errors SQLite has already rolled back
		}
	}()
	for i := 0; i < len(group); i++ {
		j := &group[i]
		for _, one := range j.writes {
			if err := w.exec(one); err != nil {
				return group, err
			}
		}
		lead := j.lead
		if j.lead = nil; lead != nil {
			lead()
		}
		if open && i == len(group)-1 && len(group) < maxGroup {
			group = w.extend(group, lead != nil && i == 0)
		}
	}
	return group, w.exec(write{query: "COMMIT"})
}

// extend adds the next job to a group if there is one, or if one comes in a moment and that is worth the wait.
func (w *writer) extend(group []job, wait bool) []job {
	if len(w.jobs) > 0 {
		return append(group, <-w.jobs)
	}
	if !wait {
		return group
	}
	select {
	case j := <-w.jobs:
		return append(group, j)
	case <-time.After(linger):
		return group
	}
}

func (w *writer) exec(one write) error {
	stmt := w.prepared[one.query]
	if stmt == nil {
		var err error
		if stmt, err = w.conn.PrepareContext(context.Background(), one.query); err != nil {
			return err
		}
		w.prepared[one.query] = stmt
	}
	result, err := stmt.Exec(one.args...)
	if err != nil || one.changed == nil {
		return err
	}
	rows, err := result.RowsAffected()
	*one.changed = rows > 0
	return err
}
