package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
)

func TestLongCodeBlockArrivesWholeInSeveralMessages(t *testing.T) {
	t.Parallel()
	dm := rig.Start(t).DM(rig.Admin).Spawn()
	// Doubling finds a length that the platform must split, short of one that becomes a file.
	for lines, messages := 125, 1; messages == 1; lines *= 2 {
		said := dm.Say(fmt.Sprintf(`say "~~~go\n"; chunks %d "行{n}：中文🙂🙂;\n"; say "~~~\nend"`, lines))
		said.Want("end")
		dm.Sync()
		var all strings.Builder
		for _, m := range said.Messages() {
			all.WriteString(m.Text + "\n")
		}
		rest := all.String()
		if strings.Contains(rest, "~~~") || strings.Count(rest, "行") != lines {
			t.Fatalf("want %d lines of code, got %q", lines, rest)
		}
		for i := range lines {
			var found bool
			if _, rest, found = strings.Cut(rest, fmt.Sprintf("行%d：中文🙂🙂;", i+1)); !found {
				t.Fatalf("line %d is missing or out of order", i+1)
			}
		}
		messages = len(said.Messages())
	}
}

func TestVeryLongAnswerIsAnOpeningAndAFile(t *testing.T) {
	t.Parallel()
	said := rig.Start(t).DM(rig.Admin).Spawn().Say(`repeat 40000 "words "`)
	if file := said.File().File; string(file.Data) != strings.Repeat("words ", 40000) {
		t.Errorf("the file has %d bytes", len(file.Data))
	}
	said.Chat.Sync()
	if messages := said.Messages(); len(messages) != 2 || !strings.HasPrefix(messages[0].Text, "words") {
		t.Errorf("want the opening and the file, got %v", messages)
	}
}

func TestHarnessTextStaysText(t *testing.T) {
	t.Parallel()
	group := rig.Start(t).Group(rig.Admin).Spawn()
	group.Say(`say "Vec<T> & **bold [x](y** z)"`).Want("Vec<T> &", "z)")
	answer := group.Say(`say "@everyone <!channel> @someone /start https://example.com done"`).Want("everyone", "done")
	for _, state := range answer.History {
		if len(state.Pings)+len(state.Previews) > 0 {
			t.Errorf("the answer pinged %q and unfurled %q", state.Pings, state.Previews)
		}
	}
}
