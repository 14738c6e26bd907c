package faults

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

var wordPattern = regexp.MustCompile(`m(\d+)w(\d+)`)

// A reading is what a person makes of the bot's messages in a conversation.
type reading struct {
	prompts map[Number]Prompt
	answers map[attempt]*answer
	notices []notice
	repeats []repeat
	// reported holds the prompts whose last attempt a notice accounts for.
	reported map[Number]bool
}

// An answer is the words that show for one attempt.
type answer struct {
	// position is that of its first message.
	position int
	// shown has the time of the latest message with each word, from the first word on.
	shown []time.Time
	// garbled is set if a word is skipped or out of place.
	garbled bool
}

// A notice says that a prompt did not run, or not to its end.
type notice struct {
	at      time.Time
	replyTo chat.MessageID
	// action is that of its Retry or Run button, if it has one.
	action chat.Action
}

// A repeat is a message that shows again what an earlier one does.
type repeat struct {
	message     chat.MessageID
	first, then time.Time
}

func read(c Conversation) *reading {
	r := &reading{prompts: map[Number]Prompt{}, answers: map[attempt]*answer{}, reported: map[Number]bool{}}
	for _, p := range c.Prompts {
		r.prompts[p.Number] = p
	}
	offered := map[chat.Action]time.Time{}
	for i, m := range c.Seen.Messages {
		if !m.IsAnswer() {
			continue
		}
		r.readWords(i, m)
		retry, failed := m.Button("Retry")
		run, stale := m.Button("Run")
		if action := cmp.Or(retry.Action, run.Action); !offered[action].IsZero() {
			r.repeats = append(r.repeats, repeat{m.Ref.ID, offered[action], sent(m)})
		} else if failed || stale {
			offered[action] = sent(m)
			r.notices = append(r.notices, notice{sent(m), m.ReplyTo, action})
		} else if strings.Contains(m.Text, "will not run") {
			r.notices = append(r.notices, notice{at: sent(m), replyTo: m.ReplyTo})
		}
	}
	r.assignNotices(c)
	return r
}

func sent(m adaptertest.Message) time.Time { return m.History[0].At }

func (r *reading) readWords(position int, m adaptertest.Message) {
	var first time.Time
	previous := 0
	for _, match := range wordPattern.FindAllStringSubmatch(m.Text, -1) {
		number, _ := strconv.Atoi(match[1]) // The pattern allows only digits.
		word, _ := strconv.Atoi(match[2])
		p := r.prompts[Number(number)]
		p.Number = Number(number) // It may have been asked elsewhere.
		key := p.attemptAt(sent(m))
		a := r.answers[key]
		if a == nil {
			a = &answer{position: position}
			r.answers[key] = a
		}
		switch {
		case word < 1, word > len(a.shown)+1, previous > 0 && word != previous+1:
			a.garbled = true
		case word > len(a.shown):
			a.shown = append(a.shown, sent(m))
		default:
			first, a.shown[word-1] = cmp.Or(first, a.shown[word-1]), sent(m)
		}
		previous = word
	}
	if !first.IsZero() {
		r.repeats = append(r.repeats, repeat{m.Ref.ID, first, sent(m)})
	}
}

// whole reports whether a prompt's last attempt has its whole answer.
func (r *reading) whole(p Prompt) bool {
	a := r.answers[p.lastAttempt()]
	return a != nil && !a.garbled && len(a.shown) == p.Words
}

// assignNotices gives each prompt that lacks its answer a notice of its own: one that replies to it, or
// where a platform has no replies, the first that is left of those that came after it. A notice whose Retry
// was pressed is used up.
func (r *reading) assignNotices(c Conversation) {
	left := slices.Clone(r.notices)
	for _, p := range c.Prompts {
		if r.whole(p) {
			continue
		}
		i := slices.IndexFunc(left, func(n notice) bool {
			if c.Traits.NoQuotes {
				return !n.at.Before(p.At)
			}
			return n.replyTo == p.Message && !p.Retried(n.action)
		})
		if i >= 0 {
			r.reported[p.Number], left = true, slices.Delete(left, i, i+1)
		}
	}
}

// Owed returns the prompts that have neither their whole answer nor a notice yet.
func (c Conversation) Owed() []Prompt {
	r := read(c)
	return slices.DeleteFunc(slices.Clone(c.Prompts), func(p Prompt) bool { return r.whole(p) || r.reported[p.Number] })
}
