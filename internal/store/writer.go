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
	done   chan error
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
		jobs:     make(chan job),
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

func (w *writer) commit(writes []write) error {
	j := job{writes, make(chan error, 1)}
	select {
	case w.jobs <- j:
		return <-j.done
	case <-w.stopping:
		return ErrClosed
	}
}

func (w *writer) run() {
	defer close(w.stopped)
	for {
		select {
		case first := <-w.jobs:
			w.settle(w.gather(first))
		case <-w.stopping:
			return
		}
	}
}

func (w *writer) gather(first job) []job {
	group := []job{first}
	for len(group) < maxGroup {
		select {
		case j := <-w.jobs:
			group = append(group, j)
		default:
			return group
		}
	}
	return group
}

func (w *writer) settle(group []job) {
	err := w.persist(group)
	if err != nil && len(group) > 1 {
		// One bad batch must not take the others with it.
		for i := range group {
			w.settle(group[i : i+1])
		}
		return
	}
	for _, j := range group {
		j.done <- err
	}
}

// persist outwaits faults of the disk: giving up would lose what the caller has accepted.
func (w *writer) persist(group []job) error {
	for {
		err := w.transact(group)
		if !passing(err) {
			w.stalled.Store(nil)
			return err
		}
		if w.stalled.Swap(new(err)) == nil {
			w.log.Error("the database cannot be written; waiting until it can", "error", err)
		}
		select {
		case <-time.After(stallRetry):
		case <-w.stopping:
			return ErrClosed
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

func (w *writer) transact(group []job) (err error) {
	if err := w.exec(write{query: "BEGIN IMMEDIATE"}); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = w.exec(write{query: "ROLLBACK"}) // after some errors SQLite has already rolled back
		}
	}()
	for _, j := range group {
		for _, one := range j.writes {
			if err := w.exec(one); err != nil {
				return err
			}
		}
	}
	return w.exec(write{query: "COMMIT"})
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
