package store

import (
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/event"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// with opens the database in dir for one run.
func with(t *testing.T, dir string, use func(*Store)) {
	t.Helper()
	s, err := Open(t.Context(), dir, slog.New(slog.DiscardHandler))
	check(t, err)
	defer s.Close()
	use(s)
}

func receive(t *testing.T, s *Store, events []chat.Event) (fresh []Incoming) {
	t.Helper()
	check(t, s.Receive(events, func(in []Incoming) { fresh = in }))
	return fresh
}

func TestEventOutlivesItsFailedEffectAndIsHandedOverOnce(t *testing.T) {
	with(t, t.TempDir(), func(s *Store) {
		var waits []func() error
		check(t, s.Receive([]chat.Event{{ID: "a"}}, func(fresh []Incoming) {
			var bad Batch
			bad.Handled(fresh[0].ID)
			bad.Enqueue("no such session", Waiting{ID: 3})
			waits = append(waits, s.writer.submit(bad.writes, nil))
		}))
		if len(waits) != 1 || waits[0]() == nil {
			t.Fatalf("handed over %d times, or the bad batch passed", len(waits))
		}
		if left, err := s.Unhandled(); len(left) != 1 {
			t.Errorf("inbox: %v, %v", left, err)
		}
	})
}

func TestInboxKeepsOrderAndDropsRepeatsAcrossRestarts(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "odd ?#% 目录")
	for _, events := range [][]chat.Event{{{ID: "a"}, {ID: "a"}}, {{ID: "a"}, {ID: "b"}}} {
		with(t, dir, func(s *Store) {
			if fresh := receive(t, s, events); len(fresh) != 1 {
				t.Errorf("fresh: %v", fresh)
			}
		})
	}
	with(t, dir, func(s *Store) {
		if left, err := s.Unhandled(); len(left) != 2 || left[1].Event.ID != "b" {
			t.Errorf("inbox: %v, %v", left, err)
		}
	})
}

func TestBadBatchFailsWholeAndAlone(t *testing.T) {
	with(t, t.TempDir(), func(s *Store) {
		var good, bad Batch
		good.AddOutgoing(Outgoing{ID: 1})
		bad.AddOutgoing(Outgoing{ID: 2})
		bad.Enqueue("no such session", Waiting{ID: 3})
		group := []job{{bad.writes, nil, make(chan error, 1)}, {good.writes, nil, make(chan error, 1)}}
		s.writer.settle(group, false)
		check(t, <-group[1].done)
		if rows, err := s.Undelivered(); <-group[0].done == nil || len(rows) != 1 || rows[0].ID != 1 {
			t.Errorf("outbox: %v, %v", rows, err)
		}
	})
}

func TestNewerDatabaseIsRefused(t *testing.T) {
	dir := t.TempDir()
	with(t, dir, func(s *Store) {
		_, err := s.db.Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)`)
		check(t, err)
	})
	if _, err := Open(t.Context(), dir, slog.New(slog.DiscardHandler)); err == nil || !strings.Contains(err.Error(), "upgrade acpbot") {
		t.Errorf("got %v", err)
	}
}

func TestFilesArePrivateEvenAfterACopy(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no file modes")
	}
	dir := filepath.Join(t.TempDir(), "data")
	for range 2 {
		with(t, dir, func(s *Store) {
			check(t, s.Check())
			for _, name := range []string{".", FileName, FileName + "-wal", FileName + "-shm"} {
				info, err := os.Stat(filepath.Join(dir, name))
				check(t, err)
				if info.Mode().Perm()&0o077 != 0 {
					t.Errorf("%s has the mode %s", name, info.Mode())
				}
			}
		})
		check(t, os.Chmod(filepath.Join(dir, FileName), 0o644))
	}
}

func TestPruneTakesOnlyOldClosedSessions(t *testing.T) {
	with(t, t.TempDir(), func(s *Store) {
		now := time.Now()
		old := now.Add(-31 * day)
		sessions := []Session{{ID: "pruned", Closed: true, ActiveAt: old}, {ID: "open", ActiveAt: old}, {ID: "recent", Closed: true, ActiveAt: now}}
		var b Batch
		for _, row := range sessions {
			b.SaveSession(&row)
			b.AppendEvents(row.ID, []event.Record{{Seq: 1, Event: event.Closed{}}})
		}
		check(t, s.Commit(&b))
		check(t, s.Prune(now))
		for _, row := range sessions {
			last, err := s.LastEvent(row.ID)
			check(t, err)
			if _, err := s.Session(row.ID); (err == nil) != (row.ID != "pruned") || (last == 1) != (err == nil) {
				t.Errorf("%s: last event %d, %v", row.ID, last, err)
			}
		}
	})
}

func TestEveryKindOfEventSurvivesTheTranscript(t *testing.T) {
	by := chat.User{Person: chat.Person{Platform: "p", ID: "1"}, Name: "名"}
	o := event.Origin{Conversation: chat.Conversation{Platform: "p", Chat: "c", Thread: "t"}, Message: "m", From: by, Direct: true}
	failure := &acpclient.Failure{Cause: acpclient.Crashed, Detail: "why"}
	call := acpclient.ToolCall{ID: "c", Command: "make", Diffs: []acpclient.Diff{{Path: "a", Old: "x", New: "y"}}}
	var want []event.Record
	for i, e := range []event.Event{
		event.Delayed{Origin: o, Waiting: true},
		event.Opened{Origin: o, Spawned: true, ContextLost: true},
		event.SpawnFailed{Origin: o, Failure: failure, Retry: "r"},
		event.Closed{By: by},
		event.Queued{Origin: o},
		event.Discarded{Origins: []event.Origin{o}},
		event.Aside{Origin: o, Text: "a"},
		event.TurnStarted{Prompt: event.Prompt{Origin: o, Text: "p"}},
		event.Text{Text: "🙂\x00"},
		event.Thought{Text: "t"},
		event.Plan{Steps: []acpclient.Step{{Text: "s", Status: acpclient.Pending}}},
		event.Tool{Call: call},
		event.Notice{Text: "n"},
		event.Silent{For: time.Minute},
		event.Stopping{},
		event.TurnEnded{Failure: failure, Stop: event.StopCancelled, By: by, Forced: true, Retry: "r"},
		event.Asked{ID: "q", Origin: o, Call: call, Options: []acpclient.PermissionOption{{ID: "yes", Name: "Yes"}}},
		event.Decided{ID: "q", Outcome: event.Denied, By: by, Note: "no"},
		event.Configured{Origin: o, Override: acpclient.Override{Option: "model", Value: "m"}, Failure: failure},
		event.Refreshed{Dir: "/d"},
		event.Attached{Origin: o, Name: "a.png", MIME: "image/png"},
		event.Steered{Prompt: event.Prompt{Origin: o, Text: "s", Ahead: true}},
		event.Questioned{ID: "f", Origin: o, Question: acpclient.Question{Message: "?", Fields: []acpclient.Field{{Name: "n", Multi: true}}}},
		event.Filled{ID: "f", Values: map[string][]string{"n": {"a", "b"}}, At: 1},
		event.Reminded{ID: "f"},
	} {
		want = append(want, event.Record{Seq: event.Seq(i + 1), At: time.UnixMilli(int64(i)), Event: e})
	}
	with(t, t.TempDir(), func(s *Store) {
		var b Batch
		b.SaveSession(&Session{ID: "s"})
		b.AppendEvents("s", want[:5])
		b.AppendEvents("s", want[5:])
		check(t, s.Commit(&b))
		for _, from := range []event.Seq{1, 3, 7} {
			if got, err := s.Events("s", from); !reflect.DeepEqual(got, want[from-1:]) {
				t.Errorf("from %d: %+v, %v", from, got, err)
			}
		}
	})
}
