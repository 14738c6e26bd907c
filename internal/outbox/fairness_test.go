package outbox_test

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/adapters/discord"
	"github.com/acpbot/acpbot/adapters/feishu"
	"github.com/acpbot/acpbot/adapters/slack"
	"github.com/acpbot/acpbot/adapters/slack/slacktest"
	"github.com/acpbot/acpbot/adapters/telegram"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/outbox"
	"github.com/acpbot/acpbot/internal/secret"
	"github.com/acpbot/acpbot/internal/store"
)

const crowd = 50

type opener interface {
	Open(*slog.Logger) (chat.Adapter, error)
}

// A window is a limit as its platform documents it, apart from the adapter's budgets.
type window struct {
	most  int
	span  time.Duration
	scope func(chat.Conversation) string
	calls []chat.Call
}

func overall(chat.Conversation) string     { return "" }
func perChat(c chat.Conversation) string   { return string(c.Chat) }
func perThread(c chat.Conversation) string { return fmt.Sprint(c) }

var (
	sends, edits, streams = []chat.Call{chat.CallSend}, []chat.Call{chat.CallEdit}, []chat.Call{chat.CallStream}
	writes                = slices.Concat(sends, edits)

	telegramConfig = &telegram.Config{Token: "123456:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"}
	telegramDM     = []window{{1, time.Second, perChat, writes}, {30, time.Second, overall, writes}}

	platforms = []struct {
		name, prefix string
		config       opener
		windows      []window
	}{
		{"telegram DM", "1", telegramConfig, telegramDM},
		{"telegram group", "-1", telegramConfig, append(telegramDM, window{20, time.Minute, perChat, writes})},
		{"discord", "1", &discord.Config{Token: "dummy"}, []window{
			{5, 5 * time.Second, perThread, sends}, {5, 5 * time.Second, perThread, edits}, {50, time.Second, overall, writes},
		}},
		{"feishu", "oc_", &feishu.Config{AppID: "dummy", AppSecret: "dummy"}, []window{
			{5, time.Second, perChat, writes},
			{10, time.Second, perThread, streams},
			{1000, time.Minute, overall, writes},
			{1000, time.Minute, overall, streams},
			{50, time.Second, overall, streams},
		}},
		{"slack", "C", &slack.Config{BotToken: "xoxb-dummy", AppToken: "xapp-dummy"}, []window{
			{10, 5 * time.Second, perChat, sends}, {50, time.Minute, overall, edits}, {20, time.Minute, overall, streams},
		}},
	}
)

type request struct {
	at   time.Time
	to   chat.Conversation
	call chat.Call
	text string
}

// A stage has a real adapter's limits and budgets, and records its calls instead of making them.
type stage struct {
	chat.Adapter
	t   *testing.T
	db  *store.Store
	out *outbox.Outbox

	mu       sync.Mutex
	requests []request
	// during runs in each call, while its lane can do nothing else.
	during func(request)
}

func perform(t *testing.T, settings opener, play func(*testing.T, *stage)) {
	log := slog.New(slog.DiscardHandler)
	adapter, err := settings.Open(log)
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		db, err := store.Open(t.Context(), t.TempDir(), log)
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		s := &stage{Adapter: adapter, t: t, db: db}
		s.out = outbox.New(db, []outbox.Platform{{Adapter: s, Pacing: true}}, secret.NewMasker(nil), log)
		if err := s.out.Start(nil); err != nil {
			t.Fatal(err)
		}
		over, cancel := context.WithCancel(t.Context())
		cancel()
		defer s.out.Stop(over)
		play(t, s)
	})
}

func (s *stage) note(to chat.Conversation, call chat.Call, part chat.Part) {
	r := request{time.Now(), to, call, part.Text}
	s.mu.Lock()
	s.requests = append(s.requests, r)
	during := s.during
	s.mu.Unlock()
	if during != nil {
		during(r)
	}
}

func (s *stage) seen() []request {
	synctest.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (*stage) Render(markdown string) []string { return []string{markdown} }

func (s *stage) Send(_ context.Context, to chat.Conversation, part chat.Part) (chat.MessageID, error) {
	s.note(to, chat.CallSend, part)
	return "id", nil
}

func (s *stage) Edit(_ context.Context, m chat.MessageRef, part chat.Part) error {
	s.note(m.Conversation, chat.CallEdit, part)
	return nil
}

func (s *stage) CanStream(to chat.Conversation) bool {
	streamer, ok := s.Adapter.(chat.Streamer)
	return ok && streamer.CanStream(to)
}

func (s *stage) Stream(_ context.Context, to chat.Conversation, _ chat.MessageID, part chat.Part) (chat.MessageID, error) {
	s.note(to, chat.CallStream, part)
	if s.Limits().Draft > 0 {
		return "", nil
	}
	return "id", nil
}

func (s *stage) put(messages ...outbox.Message) {
	var b store.Batch
	for _, m := range messages {
		s.out.Put(&b, m)
	}
	if err := s.db.Commit(&b); err != nil {
		s.t.Error(err)
	}
}

// stream gives each conversation a new version once a second, each at a moment of its own.
func (s *stage) stream(in []chat.Conversation, d time.Duration) {
	for range d / time.Second {
		for _, c := range in {
			s.out.Stream(perThread(c), c, chat.View{Markdown: time.Now().String()})
			time.Sleep(time.Second / time.Duration(len(in)))
		}
	}
}

func (s *stage) wantWithin(windows []window) {
	for _, w := range windows {
		times := map[string][]time.Time{}
		for _, r := range s.seen() {
			if !slices.Contains(w.calls, r.call) {
				continue
			}
			earlier := times[w.scope(r.to)]
			if n := len(earlier) - w.most; n >= 0 && r.at.Sub(earlier[n]) < w.span {
				s.t.Fatalf("more than %d calls in %s, up to %v", w.most, w.span, r)
			}
			times[w.scope(r.to)] = append(earlier, r.at)
		}
	}
}

// eachCrowd plays on each platform with a chat for each conversation, and with all as threads of one.
func eachCrowd(t *testing.T, play func(*testing.T, *stage, []chat.Conversation)) {
	for _, p := range platforms {
		for _, shape := range []string{"chats", "threads"} {
			t.Run(p.name+"/"+shape, func(t *testing.T) {
				perform(t, p.config, func(t *testing.T, s *stage) {
					all := make([]chat.Conversation, crowd)
					for i := range all {
						all[i] = chat.Conversation{Platform: s.Platform(), Chat: chat.ChatID(p.prefix + strconv.Itoa(i))}
						if shape == "threads" {
							all[i].Chat, all[i].Thread = all[0].Chat, chat.ThreadID(strconv.Itoa(i+1))
						}
					}
					play(t, s, all)
					s.wantWithin(p.windows)
				})
			})
		}
	}
}

// round returns time enough for the slowest budget of a preview to serve the crowd once.
func (s *stage) round(in chat.Conversation) time.Duration {
	call := chat.CallEdit
	if s.CanStream(in) {
		call = chat.CallStream
	}
	return crowd * s.slowest(in, call).Every
}

func (s *stage) slowest(in chat.Conversation, call chat.Call) chat.Budget {
	return slices.MaxFunc(s.Budgets(in, call), func(a, b chat.Budget) int { return int(a.Every - b.Every) })
}

func TestPreviewsTakeTurns(t *testing.T) {
	eachCrowd(t, func(t *testing.T, s *stage, all []chat.Conversation) {
		s.stream(all, 3*s.round(all[0]))
		// Turns are counted once all have begun: until then, the first to come have a limit to themselves.
		counts, turns := make([]int, crowd), make([]int, crowd)
		for _, r := range s.seen() {
			if slices.Min(counts) > 0 {
				turns[slices.Index(all, r.to)]++
			}
			counts[slices.Index(all, r.to)]++
		}
		if slices.Min(counts) < 2 || slices.Max(turns) > slices.Min(turns)+2 {
			t.Errorf("calls for each conversation: %v; since all began: %v", counts, turns)
		}
	})
}

func TestCardTakesTheNextSend(t *testing.T) {
	eachCrowd(t, func(t *testing.T, s *stage, all []chat.Conversation) {
		here, others := all[0], all[1:]
		s.stream(all, s.round(here))

		// The card comes just as its conversation has had its turn, and after a reply in every other.
		var asked time.Time
		ask := sync.OnceFunc(func() {
			var messages []outbox.Message
			for _, c := range others {
				messages = append(messages, outbox.Message{To: c, View: chat.View{Markdown: "reply"}})
			}
			s.put(append(messages,
				outbox.Message{Key: perThread(here), To: here, View: chat.View{Markdown: "passage"}},
				outbox.Message{To: here, View: chat.View{Markdown: "card", Buttons: []chat.Button{{Label: "Allow"}}}})...)
			asked = time.Now()
		})
		synctest.Wait()
		s.mu.Lock()
		s.during = func(r request) {
			if r.to == here {
				ask()
			}
		}
		s.mu.Unlock()
		s.out.Stream(perThread(here), here, chat.View{Markdown: "last"})
		s.stream(others, 2*s.round(here)+crowd*s.slowest(here, chat.CallSend).Every)

		seen := s.seen()
		find := func(to chat.Conversation, text string) int {
			i := slices.IndexFunc(seen, func(r request) bool { return r.to == to && r.text == text })
			if i < 0 {
				t.Fatalf("%q never showed in %v", text, to)
			}
			return i
		}
		card, passage := find(here, "card"), find(here, "passage")
		isNew := seen[passage].call == chat.CallSend
		if isNew != (passage < card) {
			t.Errorf("only a new message may precede the card: %v, %v", seen[passage], seen[card])
		}
		budget := s.slowest(here, chat.CallSend)
		most := budget.Every + 50*time.Millisecond
		if isNew {
			most *= 2
		}
		if took := seen[card].at.Sub(asked); took > most {
			t.Errorf("the card took %s, want at most %s", took, most)
		}
		for _, r := range seen {
			if r.to != here && r.at.After(asked) && r.at.Before(seen[card].at) && slices.Contains(s.Budgets(r.to, r.call), budget) {
				t.Errorf("%v went ahead of the card", r)
			}
		}
		for _, c := range others {
			find(c, "reply")
		}
	})
}

func TestStoredMessagesGoAheadOfPreviewsAndBusyChatsHoldUpNoOther(t *testing.T) {
	perform(t, telegramConfig, func(t *testing.T, s *stage) {
		topics := make([]chat.Conversation, crowd)
		for i := range topics {
			topics[i] = chat.Conversation{Platform: s.Platform(), Chat: "-1", Thread: chat.ThreadID(strconv.Itoa(i + 1))}
		}
		s.stream(topics[1:], 10*time.Second)
		before := len(s.seen())
		s.put(outbox.Message{To: topics[0], View: chat.View{Markdown: "reply"}})
		s.stream(topics[1:], 5*time.Second)
		if next := s.seen()[before]; next.text != "reply" {
			t.Errorf("%v went ahead of the reply", next)
		}

		for _, c := range topics {
			s.put(outbox.Message{To: c, View: chat.View{Markdown: "reply"}})
		}
		s.out.Preview("a", chat.Conversation{Platform: s.Platform(), Chat: "1"}, chat.View{Markdown: "elsewhere"})
		if !slices.ContainsFunc(s.seen(), func(r request) bool { return r.text == "elsewhere" }) {
			t.Error("a preview waits for another chat")
		}
	})
}

func TestTelegramDraftKeepsUpWithTenChunksASecond(t *testing.T) {
	for _, pause := range []time.Duration{97 * time.Millisecond, 100 * time.Millisecond, 103 * time.Millisecond} {
		perform(t, telegramConfig, func(t *testing.T, s *stage) {
			const chunks = 300
			start := time.Now()
			for n := range chunks {
				s.out.Stream("a", chat.Conversation{Platform: s.Platform(), Chat: "1"}, chat.View{Markdown: strings.Repeat("x", n+1)})
				time.Sleep(pause)
			}
			time.Sleep(time.Second)
			var ages []time.Duration
			for _, r := range s.seen() {
				for len(ages) < len(r.text) {
					ages = append(ages, r.at.Sub(start)-time.Duration(len(ages))*pause)
				}
			}
			slices.Sort(ages)
			t.Logf("chunks %s apart: median age %s", pause, ages[chunks/2])
			if len(ages) != chunks || ages[chunks/2] > 120*time.Millisecond {
				t.Errorf("%d chunks showed, at a median age of %s", len(ages), ages[chunks/2])
			}
		})
	}
}

// opened is an adapter that has been used already.
type opened struct{ chat.Adapter }

func (o opened) Open(*slog.Logger) (chat.Adapter, error) { return o.Adapter, nil }

func TestSlackStreamsThatEndTogetherAreStoppedInTurn(t *testing.T) {
	sim := slacktest.New(t)
	settings := slack.Config{Platform: config.Platform{APIURL: sim.URL}, BotToken: config.Secret(sim.BotToken), AppToken: config.Secret(sim.AppToken)}
	adapter, err := settings.Open(slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	// Slack's budgets depend on which streams are open, so these are opened for real.
	threads, forum := make([]chat.Conversation, crowd), sim.Forum()
	for i := range threads {
		threads[i] = sim.Thread(forum)
		if _, err := adapter.(chat.Streamer).Stream(t.Context(), threads[i], "", chat.Part{Text: "text", For: sim.UserID(adaptertest.User)}); err != nil {
			t.Fatal(err)
		}
	}
	perform(t, opened{adapter}, func(t *testing.T, s *stage) {
		s.stream(threads, 2*time.Minute)
		for _, c := range threads {
			s.put(outbox.Message{Key: perThread(c), To: c, View: chat.View{Markdown: "final"}})
		}
		time.Sleep(4 * time.Minute)
		s.wantWithin([]window{{100, time.Minute, overall, streams}, {20, time.Minute, overall, edits}})
		if ended := slices.DeleteFunc(s.seen(), func(r request) bool { return r.call != chat.CallEdit }); len(ended) != crowd {
			t.Errorf("%d streams ended", len(ended))
		}
	})
}
