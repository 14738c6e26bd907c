package feishu

import (
	"errors"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/markdown/markdowntest"
)

func TestDialect(t *testing.T) {
	markdowntest.Run(t, cardMarkdown, posting(t))
}

// posting reads pieces by sending them to a simulator.
func posting(t *testing.T) markdowntest.Reader {
	f := setUp(t)
	return func(piece string) (string, []string, error) {
		id, err := f.Send(t.Context(), f.dm, chat.Part{Text: piece})
		if err != nil {
			return "", nil, err
		}
		m, _ := f.sim.Message(chat.MessageRef{Conversation: f.dm, ID: id})
		return m.Text, m.Pings, nil
	}
}

func (f *fixture) stream(id chat.MessageID, text string) chat.MessageRef {
	f.Helper()
	id, err := f.Stream(f.Context(), f.dm, id, chat.Part{Key: "answer", Text: f.Render(text)[0]})
	f.check(err)
	return chat.MessageRef{Conversation: f.dm, ID: id}
}

func TestMentionSplitBetweenChunksPingsNoOne(t *testing.T) {
	f := setUp(t)
	const text = "hi <at id=all></at> `<at id=all></at>`"
	var m chat.MessageRef
	for end := range len(text) {
		m = f.stream(m.ID, text[:end+1])
	}
	seen, _ := f.sim.Message(m)
	for _, state := range seen.History {
		if len(state.Pings) > 0 {
			t.Errorf("%q pings %q", state.Markup, state.Pings)
		}
	}
}

func TestExpiredStreamIsSentAnew(t *testing.T) {
	for name, expire := range map[string]func(*fixture, chat.MessageID){
		"with an error": func(f *fixture, _ chat.MessageID) { f.sim.ExpireStreams() },
		"by the clock": func(f *fixture, id chat.MessageID) {
			s, _ := f.streams.get(id)
			s.began = s.began.Add(-streamLife)
			f.streams.put(id, s)
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t)
			id := f.stream("", "a").ID
			expire(f, id)
			if _, err := f.Stream(t.Context(), f.dm, id, chat.Part{Text: "ab"}); !errors.Is(err, chat.ErrMessageGone) {
				t.Errorf("error = %v, want the message gone", err)
			}
		})
	}
}

func TestStreamEndsAfterARestart(t *testing.T) {
	f := setUp(t)
	m := f.stream(f.stream("", "a").ID, "ab")
	f.restart()
	f.check(f.Edit(t.Context(), m, chat.Part{Text: "abc"}))
	if f.wantOnly("abc"); f.sim.Streaming() > 0 {
		t.Error("the card still streams")
	}
}

func TestStreamWhoseStartWasLostShowsOnce(t *testing.T) {
	f := setUp(t)
	f.sim.Inject(adaptertest.Fault{Failure: adaptertest.LostReply, Call: adaptertest.CallSend, Times: 1})
	if _, err := f.Stream(t.Context(), f.dm, "", chat.Part{Key: "answer", Text: "a"}); err == nil {
		t.Fatal("the reply was not lost")
	}
	_, err := f.Stream(t.Context(), f.dm, "", chat.Part{Key: "answer", Text: "ab", Repeat: true})
	f.check(err)
	f.wantOnly("ab")
}

func TestTextGrowsByEditsWithoutCardKit(t *testing.T) {
	f := setUp(t)
	f.sim.WithdrawScope("cardkit:card:write")
	f.stream(f.stream("", "a").ID, "ab")
	f.wantOnly("ab")
}

func TestTablesArriveInAnyNumber(t *testing.T) {
	f := setUp(t)
	text := f.Render(strings.Repeat("| a | b |\n|---|---|\n| 1 | 2 |\n\n", 7))[0]
	for refusals := range 2 {
		f.sim.RefuseCards(refusals)
		_, err := f.Send(t.Context(), f.dm, chat.Part{Text: text})
		f.check(err)
		if got := f.sim.Chat(f.dm).Answers()[refusals].Text; strings.Count(got, "1 | 2") != 7 {
			t.Errorf("people see %q", got)
		}
	}
	if sends := f.sim.Traffic().Of(adaptertest.CallSend); len(sends) != 3 {
		t.Errorf("sends = %v, want two and one that was refused", sends)
	}
}

func TestExpiredTokenIsRenewed(t *testing.T) {
	f := setUp(t)
	f.Check(t.Context())
	f.sim.ExpireToken()
	_, err := f.Send(t.Context(), f.dm, chat.Part{Text: "once"})
	f.check(err)
	f.wantOnly("once")
}
