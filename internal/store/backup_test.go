package store

import (
	"database/sql"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/pressly/goose/v3"

	"github.com/acpbot/acpbot/internal/event"
	"github.com/acpbot/acpbot/migrations"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// format4 returns a data directory as the first release left it, and its rows.
func format4(t *testing.T) (dir string, rows map[string][]string) {
	t.Helper()
	dir = t.TempDir()
	db := must(connect(filepath.Join(dir, FileName), url.Values{"_pragma": {"journal_mode(WAL)"}}))
	defer db.Close()
	must(must(goose.NewProvider(goose.DialectSQLite3, db, migrations.Files)).UpTo(t.Context(), 4))
	must(db.Exec(string(must(os.ReadFile("testdata/format4.sql")))))
	return dir, dump(db)
}

// dump returns the rows of each of acpbot's tables that has any.
func dump(db *sql.DB) map[string][]string {
	all := map[string][]string{}
	for _, table := range must(list(db, only[string], `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('goose_db_version', 'sqlite_sequence')`)) {
		columns := must(list(db, only[string], `SELECT format('quote("%w")', name) FROM pragma_table_info(?)`, table))
		if rows := must(list(db, only[string], `SELECT `+strings.Join(columns, " || ',' || ")+` FROM `+table)); len(rows) > 0 {
			all[table] = rows
		}
	}
	return all
}

func wantFormat4(t *testing.T, file string, rows map[string][]string) {
	t.Helper()
	db := must(connect(file, nil))
	defer db.Close()
	format := must(list(db, only[int], `SELECT max(version_id) FROM goose_db_version`))[0]
	if diff := cmp.Diff(rows, dump(db)); diff != "" || format != 4 {
		t.Errorf("%s has format %d\n%s", file, format, diff)
	}
}

func TestFormat4OpensWholeAfterACopy(t *testing.T) {
	dir, rows := format4(t)
	backups := filepath.Join(dir, BackupsDir)
	check(t, os.Mkdir(backups, 0o700))
	for format := range 3 {
		check(t, os.WriteFile(filepath.Join(backups, fmt.Sprintf("format-%04d.db", format+1)), nil, 0o600))
	}
	with(t, dir, func(s *Store) {
		if diff := cmp.Diff(rows, dump(s.db)); diff != "" || len(rows) != 17 {
			t.Errorf("%d tables\n%s", len(rows), diff)
		}
		session := must(s.Session("s1"))
		got := fmt.Sprintln(session.Dir, session.Context, session.Options.Timeout, session.Origin.From.Person,
			must(s.Queue("s1"))[0].Prompt.Text, must(s.Events("s1", 1))[0].Event.(event.Text).Text, must(s.Unhandled())[0].Event.Message.Text,
			must(s.Undelivered())[0].To.Chat, must(s.AllShown())[0].Text[0].ID, must(s.Offer("o1")).Session, must(s.Commands("s1"))[0].Name, s.NewID())
		if want := "/src/修复 c1 1m0s telegram:1001 next an answer unread 1001 6 s1 compact 10\n"; got != want {
			t.Errorf("read %q, want %q", got, want)
		}
	})
	wantFormat4(t, filepath.Join(backups, "format-0004.db"), rows)
	if kept := must(os.ReadDir(backups)); len(kept) != keptCopies || kept[0].Name() != "format-0002.db" {
		t.Errorf("kept %v", kept)
	}
}

func TestFormat10OpensWhole(t *testing.T) {
	dir, _ := format4(t)
	db := must(connect(filepath.Join(dir, FileName), nil))
	must(must(goose.NewProvider(goose.DialectSQLite3, db, migrations.Files)).UpTo(t.Context(), 10))
	must(db.Exec(string(must(os.ReadFile("testdata/format10.sql")))))
	rows := dump(db)
	check(t, db.Close())
	with(t, dir, func(s *Store) {
		if diff := cmp.Diff(rows, dump(s.db)); diff != "" || len(rows) != 26 {
			t.Errorf("%d tables\n%s", len(rows), diff)
		}
		if got := must(s.UnfinishedSessions()); !slices.Equal(got, []event.SessionID{"s1"}) {
			t.Errorf("unfinished: %q, want only the open session", got)
		}
	})
}

func TestFailedCopyStopsTheMigration(t *testing.T) {
	dir, rows := format4(t)
	check(t, os.WriteFile(filepath.Join(dir, BackupsDir), nil, 0o600))
	if _, err := Open(t.Context(), dir, slog.New(slog.DiscardHandler)); err == nil || !strings.Contains(err.Error(), "stays in format 4") {
		t.Errorf("got %v", err)
	}
	wantFormat4(t, filepath.Join(dir, FileName), rows)
}

func TestCopyLeavesTheDatabaseAlone(t *testing.T) {
	dir, rows := format4(t)
	live, copied := filepath.Join(dir, FileName), filepath.Join(t.TempDir(), FileName)
	before := must(os.ReadFile(live))
	check(t, Copy(t.Context(), dir, copied))
	if string(before) != string(must(os.ReadFile(live))) {
		t.Error("the database has changed")
	}
	wantFormat4(t, copied, rows)
}

func TestSettleLeavesNothingToRunAgain(t *testing.T) {
	dir, _ := format4(t)
	now := time.UnixMilli(1800000000000)
	with(t, dir, func(s *Store) {
		var b Batch
		b.AddSchedule(Schedule{ID: "past", Due: now.Add(-time.Hour)})
		b.AddSchedule(Schedule{ID: "daily", Due: now.Add(-time.Hour), Cron: "0 9 * * *"})
		b.AddSchedule(Schedule{ID: "future", Due: now.Add(time.Hour)})
		b.SaveTask(Task{ID: "running", Session: "s1", Parent: "p", State: event.TaskRunning})
		b.SaveTask(Task{ID: "owed", Session: "s1", Parent: "p", State: event.TaskDone, Report: "done"})
		check(t, s.Commit(&b))
		check(t, s.Settle(now))
		rows := dump(s.db)
		for _, table := range []string{"inbox", "queue", "outbox", "outbox_pieces", "offers", "pairing_codes"} {
			if rows[table] != nil {
				t.Errorf("%s has %v", table, rows[table])
			}
		}
		if left := must(s.Schedules()); len(left) != 2 || left[0].ID != "daily" || left[1].ID != "future" {
			t.Errorf("schedules: %v", left)
		}
		if tasks, gaps := must(s.TasksAwaited("p")), must(s.OpenGap("discord")); len(tasks) > 0 || !gaps[0].Since.Equal(now) {
			t.Errorf("tasks %v, gaps %v", tasks, gaps)
		}
	})
}

func TestPruneGivesSpaceBack(t *testing.T) {
	old, _ := format4(t)
	for _, dir := range []string{old, t.TempDir()} {
		with(t, dir, func(s *Store) {
			must(s.db.Exec(`INSERT INTO sessions VALUES ('big', '', '', 0, 1, 0, 0, x'');
				INSERT INTO events VALUES ('big', 1, zeroblob(2e6));
				INSERT INTO changes VALUES ('big', 1, 0, 0, zeroblob(2e6));
				INSERT INTO tasks VALUES ('t', 'big', '', '', 0, '', '', zeroblob(2e6));
				PRAGMA wal_checkpoint(TRUNCATE)`))
			size := func() int64 { return must(os.Stat(filepath.Join(dir, FileName))).Size() }
			before := size()
			check(t, s.Prune(time.Now()))
			if before < 6e6 || size() > 1e6 {
				t.Errorf("%d bytes became %d", before, size())
			}
		})
	}
}

func TestEveryTableHasAnEnd(t *testing.T) {
	const (
		pruned        = "seen places pairing_codes tokens offers shown sessions web_chats"
		removedByUse  = "inbox outbox gaps schedules members drained_workers"
		keptOnPurpose = "audit consents goose_db_version sqlite_sequence"
	)
	with(t, t.TempDir(), func(s *Store) {
		for _, table := range must(list(s.db, only[string], `SELECT name FROM sqlite_schema s WHERE type = 'table'
			AND NOT EXISTS (SELECT 1 FROM pragma_foreign_key_list(s.name) WHERE on_delete = 'CASCADE')`)) {
			if !slices.Contains(strings.Fields(pruned+" "+removedByUse+" "+keptOnPurpose), table) {
				t.Errorf("nothing is known to remove the rows of %s", table)
			}
		}
	})
}
