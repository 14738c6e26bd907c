//go:build linux

package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/e2e/faults"
	"github.com/acpbot/acpbot/e2e/rig"
)

// runLog is where agents note each prompt that they begin on.
const runLog = "runs"

var cardAction = regexp.MustCompile(`action(\d+)`)

// actionFile is what the agent writes if a prompt's request is allowed.
func actionFile(n faults.Number) string { return fmt.Sprint("action", n) }

// A faultPlace is a conversation in which one person asks.
type faultPlace struct {
	faults.Conversation
	chat rig.Chat
	// The prompts and messages before these positions need no more attention.
	firstPrompt, firstMessage int
	owed                      []faults.Prompt
	// clicked is when a card was last pressed, and retried when a notice was.
	clicked, retried time.Time
}

// openPlaces binds sessions to two DMs, and to groups and threads.
func (r *faultRun) openPlaces(side *rig.Bot, count int) {
	forum := side.Forum(rig.Admin)
	for i := range count {
		asker := []rig.Person{rig.Admin, rig.User}[i%2]
		var c rig.Chat
		switch {
		case i < 2:
			c = side.DM(asker)
		case i%4 < 2:
			c = forum.As(asker).Topic()
		default:
			c = side.Group(asker)
		}
		r.places = append(r.places, &faultPlace{Conversation: faults.Conversation{ID: c.Conversation, Traits: side.Traits()}, chat: c.Spawn()})
	}
}

// talk has people write in bursts, until so many prompts have been said.
func (r *faultRun) talk(until faults.Number) {
	for r.said < until {
		p := drawOne(r.random, r.places)
		for range min(1+r.random.IntN(6), int(until-r.said)) {
			r.say(p, time.Time{})
		}
	}
}

// say posts a prompt, under the platform's own time unless stamp is set.
func (r *faultRun) say(p *faultPlace, stamp time.Time) *faults.Prompt {
	r.said++
	prompt := faults.Prompt{Number: r.said, At: time.Now(), Words: 1 + r.random.IntN(4), Displaced: !stamp.IsZero()}
	var extra, pause string
	switch draw := r.random.IntN(100); {
	case draw < 6:
		extra, r.verdicts[r.said] = "edit "+actionFile(r.said), drawOne(r.random, []string{"Allow", "Allow", "Deny"})
	case draw < 12:
		pause = "20ms"
	case draw < 13:
		prompt.Words = 450 // more than one message holds
	case draw < 15:
		// In halves, so that only the agent's answer holds it whole.
		secret := drawOne(r.random, r.sides).Sim.Secrets()[0]
		extra = fmt.Sprintf("say %q; say %q", secret[:len(secret)/2], secret[len(secret)/2:])
	case draw < 16 && r.random.IntN(4) == 0:
		extra = "grandchild"
	}
	script := fmt.Sprintf(`log %s %d; %s; chunks %d " %s" %s`, runLog, r.said, extra, prompt.Words, r.said.Word(), pause)
	prompt.Message = p.chat.Bot.Sim.Say(adaptertest.Post{From: p.chat.Person, In: p.ID, Text: script, At: stamp}).ID
	p.Prompts, p.owed = append(p.Prompts, prompt), append(p.owed, prompt)
	return &p.Prompts[len(p.Prompts)-1]
}

// tend has everyone who waits look at their chat, and returns how many prompts are still owed an outcome.
func (r *faultRun) tend() (owed int) {
	for _, p := range r.places {
		if len(p.owed) == 0 {
			continue
		}
		recent := faults.Conversation{Traits: p.Traits, Prompts: p.Prompts[p.firstPrompt:]}
		p.chat.Wait("nothing", func(seen adaptertest.Chat) bool {
			recent.Seen.Messages = slices.Clone(seen.Messages[p.firstMessage:])
			return true
		})
		answers := recent.Seen.Answers()
		for _, m := range answers {
			r.retry(p, m)
		}
		if p.owed = recent.Owed(); len(p.owed) == 0 {
			p.firstPrompt, p.firstMessage = len(p.Prompts), p.firstMessage+len(recent.Seen.Messages)
		}
		for _, m := range answers {
			r.decide(p, m)
		}
		owed += len(p.owed)
	}
	return owed
}

// retry presses the button of every other prompt's notice: twice, as impatient people do, and again while nothing happens.
// Where a notice replies to no message, nobody could say which prompt is to run again.
func (r *faultRun) retry(p *faultPlace, notice adaptertest.Message) {
	button, open := notice.Button("Retry")
	if !open || p.Traits.NoQuotes {
		return
	}
	recent := p.Prompts[p.firstPrompt:]
	i := slices.IndexFunc(recent, func(prompt faults.Prompt) bool { return prompt.Message == notice.ReplyTo })
	if i < 0 {
		return
	}
	switch prompt := &recent[i]; {
	case prompt.Retried(button.Action):
		if time.Since(p.retried) < time.Second {
			return
		}
	case prompt.Number%2 == 0 && len(prompt.Retries) < 2:
		prompt.Retries = append(prompt.Retries, faults.Retry{Action: button.Action, At: time.Now()})
		r.retries++
	default:
		return
	}
	for range 2 {
		p.chat.Bot.Sim.Click(p.chat.Person, notice.Ref, button.Action)
	}
	p.retried = time.Now()
}

// decide presses a card's buttons. A click can be lost, so people press again while nothing happens.
func (r *faultRun) decide(p *faultPlace, card adaptertest.Message) {
	if _, open := card.Button("Allow"); !open || p.clicked.After(card.At) && time.Since(p.clicked) < time.Second {
		return
	}
	number, _ := strconv.Atoi(cardAction.FindStringSubmatch(card.Text)[1]) // The pattern allows only digits.
	n := faults.Number(number)
	if !slices.ContainsFunc(p.owed, func(owed faults.Prompt) bool { return owed.Number == n }) {
		return
	}
	press := func(by rig.Person, label string) {
		button, _ := card.Button(label)
		p.chat.Bot.Sim.Click(by, card.Ref, button.Action)
		r.evidence.Clicks = append(r.evidence.Clicks, faults.Click{Prompt: n, Allow: label == "Allow", Permitted: by == p.chat.Person})
	}
	press([]rig.Person{rig.Stranger, rig.SecondUser}[n%2], "Allow")
	press(p.chat.Person, r.verdicts[n])
	p.clicked = time.Now()
}

// tendUntil tends the chats until done, given the number of prompts that are owed, says so.
func (r *faultRun) tendUntil(done func(owed int) bool) {
	for tick := time.Tick(15 * time.Millisecond); !done(r.tend()); {
		<-tick
	}
}

// tendFor lets a random time pass, so that what follows meets the bot at any stage of its work.
func (r *faultRun) tendFor(most time.Duration) {
	<-time.After(time.Duration(r.random.Int64N(int64(most))))
	r.tend()
}

// keepUp keeps people from writing much faster than the bot answers.
func (r *faultRun) keepUp() {
	began := time.Now()
	r.tendUntil(func(owed int) bool { return owed <= 2*len(r.places) || time.Since(began) > 2*time.Second })
}

// drain waits until nothing is owed, or nothing has come for so long that nothing will.
func (r *faultRun) drain() {
	for _, p := range r.places {
		p.firstPrompt, p.firstMessage, p.owed = 0, 0, p.Prompts
	}
	least, since := int(r.said), time.Now()
	r.tendUntil(func(owed int) bool {
		if owed < least {
			least, since = owed, time.Now()
		}
		return owed == 0 || time.Since(since) > adaptertest.Patience
	})
}
