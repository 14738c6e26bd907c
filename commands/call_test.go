package commands

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/internal/access"
	"github.com/acpbot/acpbot/internal/locale"
)

func TestPanicBecomesAReply(t *testing.T) {
	var log strings.Builder
	env := &Env{Roster: new(access.Roster), Log: slog.New(slog.NewTextHandler(&log, nil))}
	reply := env.serve(t.Context(), Request{}, func(*call) error { panic("a slip") })
	if text := locale.PlainLines(locale.English, reply.Lines...); !reply.Failed || reply.Unfinished || !strings.Contains(text, "a slip") {
		t.Errorf("got %+v, which reads %q", reply, text)
	}
	if !strings.Contains(log.String(), "TestPanicBecomesAReply") {
		t.Errorf("the log has no stack: %s", &log)
	}
}
