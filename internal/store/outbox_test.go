package store

import (
	"bytes"
	"testing"

	"github.com/acpbot/acpbot/chat"
)

func TestOutgoingFilesOutliveARestartButNotTheirDelivery(t *testing.T) {
	dir := t.TempDir()
	contents := [][]byte{nil, []byte("\x00\xff"), bytes.Repeat([]byte("seven b"), filePiece)}
	with(t, dir, func(s *Store) {
		var b Batch
		for _, data := range contents {
			file := &chat.File{Name: "a", Data: data}
			b.AddOutgoing(Outgoing{ID: s.NewID(), View: chat.View{File: file}})
			if !bytes.Equal(file.Data, data) {
				t.Error("the caller's file was changed")
			}
		}
		check(t, s.Commit(&b))
	})
	with(t, dir, func(s *Store) {
		all, err := s.Undelivered()
		if err != nil || len(all) != len(contents) {
			t.Fatalf("%d messages (%v), want %d", len(all), err, len(contents))
		}
		var b Batch
		for i, m := range all {
			if file := m.View.File; file.Name != "a" || !bytes.Equal(file.Data, contents[i]) {
				t.Errorf("file %d is %q with %.20q, want %.20q", i, file.Name, file.Data, contents[i])
			}
			b.Delivered(m.ID)
		}
		check(t, s.Commit(&b))
		if left, err := list(s.db, only[ID], `SELECT message FROM outbox_pieces`); err != nil || len(left) > 0 {
			t.Errorf("pieces are left of messages %v (%v)", left, err)
		}
	})
}
