package slack

import (
	"fmt"
	"testing"

	"github.com/acpbot/acpbot/chat"
)

func TestOnlyAsManyStreamsAreAdmittedAsCanStartAtOnce(t *testing.T) {
	opened, err := (&Config{BotToken: "xoxb-1", AppToken: "xapp-1"}).Open(nil)
	if err != nil {
		t.Fatal(err)
	}
	for round := range 2 { // Asking again uses nothing up.
		for i := range 50 {
			thread := chat.Conversation{Platform: platform, Chat: "C1", Thread: chat.ThreadID(fmt.Sprint(i))}
			if got, want := opened.(chat.Streamer).CanStream(thread), i < streamStarts.Burst; got != want {
				t.Fatalf("round %d: CanStream of thread %d = %v", round, i, got)
			}
		}
	}
}
