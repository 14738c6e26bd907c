package faults

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/acpbot/acpbot/chat"
)

// A Fault is a way to break a promise.
type Fault string

// The faults that [Check] finds.
const (
	Lost        Fault = "lost silently"
	RanTwice    Fault = "ran twice"
	OutOfOrder  Fault = "out of order"
	NotWhole    Fault = "not whole"
	Misplaced   Fault = "in the wrong place"
	Repeated    Fault = "repeated outside the window"
	Unpermitted Fault = "acted without permission"
	Orphan      Fault = "outlived the bot"
	Leak        Fault = "secret shown"
	Breach      Fault = "broke a platform's rule"
)

var lateClick = regexp.MustCompile(`^(a click|an interaction) was (answered|acknowledged) after `)

// A Violation is one broken promise.
type Violation struct {
	Fault Fault
	// In and Prompt are zero if it concerns none.
	In     chat.Conversation
	Prompt Number
	Detail string
}

func (v Violation) String() string {
	return fmt.Sprintf("%s: prompt %d in %s: %s", v.Fault, v.Prompt, v.In, v.Detail)
}

// A Verdict is the outcome of a run.
type Verdict struct {
	Violations []Violation
	// Answered counts the prompts whose whole answer shows, and Reported those with a notice instead.
	Answered, Reported int
	// Repeats counts the messages that show twice within the documented window, and
	// LateClicks the clicks that were answered after the platform's deadline.
	Repeats, LateClicks int
}

type checker struct {
	Evidence
	Verdict
	// runs holds each prompt's positions in Runs.
	runs map[Number][]int
}

// Check holds the evidence against the promises.
func Check(e Evidence) Verdict {
	k := checker{Evidence: e, runs: map[Number][]int{}}
	for i, run := range e.Runs {
		k.runs[run.Prompt] = append(k.runs[run.Prompt], i)
	}
	for _, c := range e.Conversations {
		r := read(c)
		k.checkOutcomes(c, r)
		k.checkPlaces(c, r)
		k.checkOrder(c, r)
		k.checkRepeats(c, r)
		k.checkChatForSecrets(c)
	}
	k.checkConsent()
	k.checkRules()
	for _, process := range e.Survivors {
		k.fail(Orphan, chat.Conversation{}, 0, "%s", process)
	}
	for _, text := range e.Texts {
		k.checkForSecrets(chat.Conversation{}, text.Source, text.Content)
	}
	return k.Verdict
}

func (k *checker) fail(f Fault, in chat.Conversation, n Number, format string, args ...any) {
	k.Violations = append(k.Violations, Violation{f, in, n, fmt.Sprintf(format, args...)})
}

// runsOf returns the positions in Runs of each of a prompt's attempts.
func (k *checker) runsOf(p Prompt) [][]int {
	runs := make([][]int, 1+len(p.Retries))
	for _, i := range k.runs[p.Number] {
		n := p.attemptAt(k.Runs[i].At).retries
		runs[n] = append(runs[n], i)
	}
	return runs
}

func (k *checker) checkOutcomes(c Conversation, r *reading) {
	for _, p := range c.Prompts {
		for retries, runs := range k.runsOf(p) {
			switch a := r.answers[attempt{p.Number, retries}]; {
			case len(runs) > 1:
				k.fail(RanTwice, c.ID, p.Number, "%d runs after %d presses of Retry", len(runs), retries)
			case a != nil && len(runs) == 0:
				k.fail(Lost, c.ID, p.Number, "an answer shows, but no agent ran it")
			case a != nil && a.garbled:
				k.fail(NotWhole, c.ID, p.Number, "words are skipped or out of place")
			}
		}
		switch a := r.answers[p.lastAttempt()]; {
		case r.whole(p):
			k.Answered++
		case r.reported[p.Number]:
			k.Reported++
		case a == nil:
			k.fail(Lost, c.ID, p.Number, "%d runs and %d presses of Retry, and neither answer nor notice", len(k.runs[p.Number]), len(p.Retries))
		case !a.garbled:
			k.fail(NotWhole, c.ID, p.Number, "%d words of %d, and no notice", len(a.shown), p.Words)
		}
	}
}

func (k *checker) checkPlaces(c Conversation, r *reading) {
	for a := range r.answers {
		if _, asked := r.prompts[a.prompt]; !asked {
			k.fail(Misplaced, c.ID, a.prompt, "it was asked elsewhere")
		}
	}
}

// checkOrder holds that prompts ran in the order in which they were written, and are answered in that in which they ran.
// A retry joins the end of the queue, so only its answer has a place to keep.
func (k *checker) checkOrder(c Conversation, r *reading) {
	turns := map[int]attempt{}
	for _, p := range c.Prompts {
		for retries, runs := range k.runsOf(p) {
			if runs != nil {
				turns[runs[0]] = attempt{p.Number, retries}
			}
		}
	}
	var newest Prompt
	position := 0
	for _, run := range slices.Sorted(maps.Keys(turns)) {
		turn := turns[run]
		p := r.prompts[turn.prompt]
		if turn == p.lastAttempt() && r.whole(p) {
			if r.answers[turn].position < position {
				k.fail(OutOfOrder, c.ID, p.Number, "its answer is above that of an earlier turn")
			}
			position = r.answers[turn].position
		}
		switch {
		case p.Displaced, turn.retries > 0:
		case p.At.Before(newest.At):
			k.fail(OutOfOrder, c.ID, p.Number, "it ran after prompt %d", newest.Number)
		default:
			newest = p
		}
	}
}

func (k *checker) checkRepeats(c Conversation, r *reading) {
	// A platform may take in a call just after its caller has gone.
	const inFlight = time.Second
	for _, again := range r.repeats {
		if c.Traits.RepeatsSends && k.broke(c, again.first.Add(-inFlight), again.then, Killed, Cut, SendUnconfirmed) {
			k.Repeats++
		} else {
			k.fail(Repeated, c.ID, 0, "message #%s", again.message)
		}
	}
}

// broke reports whether a conversation's platform had a break of one of the kinds within a span of time.
func (k *checker) broke(c Conversation, from, to time.Time, kinds ...BreakKind) bool {
	return slices.ContainsFunc(k.Breaks, func(b Break) bool {
		return b.Platform == c.ID.Platform && slices.Contains(kinds, b.Kind) && !b.At.Before(from) && !b.At.After(to)
	})
}

// checkRules allows only lateness: no bot is in time while its disk, its network or its processor is taken away.
func (k *checker) checkRules() {
	for _, breach := range k.Breaches {
		if lateClick.MatchString(breach.Content) {
			k.LateClicks++
		} else {
			k.fail(Breach, chat.Conversation{}, 0, "%s: %s", breach.Source, breach.Content)
		}
	}
}

func (k *checker) checkConsent() {
	allowed := map[Number]bool{}
	for _, click := range k.Clicks {
		allowed[click.Prompt] = allowed[click.Prompt] || click.Allow && click.Permitted
	}
	for _, n := range k.Acted {
		if !allowed[n] {
			k.fail(Unpermitted, chat.Conversation{}, n, "no permitted person allowed it")
		}
	}
}

// checkChatForSecrets reads every state that a message has had, deleted or not.
func (k *checker) checkChatForSecrets(c Conversation) {
	for _, m := range c.Seen.Messages {
		for _, state := range m.History {
			k.checkForSecrets(c.ID, "a message", state.Text+"\n"+state.Markup)
		}
		if m.File != nil {
			k.checkForSecrets(c.ID, "a file", string(m.File.Data))
		}
	}
	for _, draft := range c.Seen.Drafts {
		k.checkForSecrets(c.ID, "a draft", draft.Text)
	}
	for _, toast := range c.Seen.Toasts {
		k.checkForSecrets(c.ID, "the answer to a click", toast)
	}
}

func (k *checker) checkForSecrets(in chat.Conversation, source, text string) {
	for _, secret := range k.Secrets {
		if strings.Contains(text, secret) {
			k.fail(Leak, in, 0, "%s holds %q", source, secret)
		}
	}
}
