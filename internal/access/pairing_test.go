package access

import (
	"log/slog"
	"testing"
	"time"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/store"
)

func TestCodeWorksOnlyInTimeAndOnItsPlatform(t *testing.T) {
	db, err := store.Open(t.Context(), t.TempDir(), slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	roster, err := Load(db, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, tt := range []struct {
		only  chat.Platform
		left  time.Duration
		pairs bool
	}{{"slack", -time.Second, false}, {"discord", time.Hour, false}, {"slack", time.Hour, true}} {
		var b store.Batch
		code := string(tt.only) + tt.left.String()
		b.AddPairingCode(digest(code), tt.only, time.Now().Add(tt.left))
		err := roster.Pair(&b, chat.Person{Platform: "slack", ID: "U1"}, code)
		if (err == nil) != tt.pairs || roster.HasAdmin("slack") != tt.pairs {
			t.Errorf("a code for %s with %s left: %v", tt.only, tt.left, err)
		}
	}
}
