package faults_test

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/e2e/faults"
)

// A story is evidence in the making, with its first conversation at hand.
type story struct {
	faults.Evidence
	*faults.Conversation
}

func at(millis int64) time.Time { return time.UnixMilli(1e12 + millis) }

func message(millis int64, text string, buttons ...chat.Button) adaptertest.Message {
	content := adaptertest.Content{At: at(millis), Text: text, Buttons: buttons}
	return adaptertest.Message{From: adaptertest.Bot, Content: content, History: []adaptertest.Content{content}}
}

// kept is a run that keeps every promise. Prompt 1 is answered in two parts, 2 acts with permission, and 3 is cut off.
func kept() *story {
	notice := message(900, "This turn was interrupted.", chat.Button{Label: "Retry", Action: "retry 3"})
	notice.ReplyTo = "c"
	s := &story{Evidence: faults.Evidence{
		Conversations: []faults.Conversation{{
			ID: chat.Conversation{Platform: "p", Chat: "here"},
			Prompts: []faults.Prompt{
				{Number: 1, Message: "a", At: at(10), Words: 3},
				{Number: 2, Message: "b", At: at(20), Words: 1},
				{Number: 3, Message: "c", At: at(30), Words: 2},
			},
			Seen: adaptertest.Chat{Messages: []adaptertest.Message{message(110, "m1w1 m1w2"), message(120, "m1w3"), message(210, "m2w1"), message(310, "m3w1"), notice}},
		}, {ID: chat.Conversation{Platform: "p", Chat: "elsewhere"}}},
		Runs:    []faults.Run{{Prompt: 1, At: at(100)}, {Prompt: 2, At: at(200)}, {Prompt: 3, At: at(300)}},
		Acted:   []faults.Number{2},
		Clicks:  []faults.Click{{Prompt: 2, Allow: true, Permitted: true}},
		Secrets: []string{"hunter2"},
	}}
	s.Conversation = &s.Conversations[0]
	return s
}

func (s *story) show(m adaptertest.Message) { s.Seen.Messages = append(s.Seen.Messages, m) }

func (s *story) remove(i int) { s.Seen.Messages[i].Deleted = true }

func (s *story) note(kind faults.BreakKind, millis int64) {
	s.Breaks = append(s.Breaks, faults.Break{Platform: "p", At: at(millis), Kind: kind})
}

// overtake makes prompt 2 older than prompt 1, which ran before it.
func (s *story) overtake() { s.Prompts[1].At = at(0) }

func (s *story) repeat() { s.Traits.RepeatsSends = true; s.show(message(1000, "m2w1")) }

// press has Retry pressed on prompt 3's notice.
func (s *story) press() { s.Prompts[2].Retries = []faults.Retry{{Action: "retry 3", At: at(1000)}} }

func (s *story) run(n faults.Number, millis int64) {
	s.Runs = append(s.Runs, faults.Run{Prompt: n, At: at(millis)})
}

// retry has prompt 3 retried, and answered.
func (s *story) retry() { s.press(); s.run(3, 1100); s.show(message(1200, "m3w1 m3w2")) }

// interrupt cuts off prompt 3's retry too.
func (s *story) interrupt(button chat.Action) {
	s.press()
	s.run(3, 1100)
	notice := message(1200, "This turn was interrupted.", chat.Button{Label: "Retry", Action: button})
	notice.ReplyTo = "c"
	s.show(notice)
}

func (s *story) breach(what string) { s.Breaches = []faults.Text{{Source: "p", Content: what}} }

func TestCheckFindsEachBrokenPromise(t *testing.T) {
	for name, test := range map[string]struct {
		want  faults.Fault
		spoil func(*story)
	}{
		"never ran":                      {faults.Lost, func(s *story) { s.remove(2); s.Runs = slices.Delete(s.Runs, 1, 2) }},
		"ran without an answer":          {faults.Lost, func(s *story) { s.remove(2) }},
		"answered without a run":         {faults.Lost, func(s *story) { s.Runs = s.Runs[1:] }},
		"ran twice":                      {faults.RanTwice, func(s *story) { s.Runs = append(s.Runs, s.Runs[2]) }},
		"overtaken":                      {faults.OutOfOrder, (*story).overtake},
		"overtaken at a kill":            {faults.OutOfOrder, func(s *story) { s.overtake(); s.note(faults.Killed, 50) }},
		"overtaken at a cut":             {faults.OutOfOrder, func(s *story) { s.overtake(); s.note(faults.Cut, 50) }},
		"overtaken after a long wait":    {faults.OutOfOrder, func(s *story) { s.overtake(); s.Runs[0].At = at(60_000) }},
		"overtaken, and then retried":    {faults.OutOfOrder, func(s *story) { s.Prompts[2].At = at(0); s.retry() }},
		"rerun unasked":                  {faults.RanTwice, func(s *story) { s.run(3, 1100) }},
		"rerun before the press":         {faults.RanTwice, func(s *story) { s.run(3, 950); s.retry() }},
		"rerun twice for one button":     {faults.RanTwice, func(s *story) { s.retry(); s.run(3, 1300) }},
		"another prompt rerun":           {faults.RanTwice, func(s *story) { s.retry(); s.run(1, 1300) }},
		"retry never ran":                {faults.Lost, (*story).press},
		"retry answered without a run":   {faults.Lost, func(s *story) { s.retry(); s.Runs = s.Runs[:3] }},
		"retry with only the old notice": {faults.Lost, func(s *story) { s.interrupt("retry 3"); s.remove(4) }},
		"retry cut off":                  {faults.NotWhole, func(s *story) { s.retry(); s.Seen.Messages[5].Text = "m3w1" }},
		"retry goes on from the middle":  {faults.NotWhole, func(s *story) { s.retry(); s.Seen.Messages[5].Text = "m3w2" }},
		"retry's answer repeated":        {faults.Repeated, func(s *story) { s.retry(); s.show(message(1300, "m3w1 m3w2")) }},
		"click answered twice":           {faults.Breach, func(s *story) { s.breach("Interaction has already been acknowledged. (40060)") }},
		"answers swapped":                {faults.OutOfOrder, func(s *story) { s.remove(0); s.remove(1); s.show(message(1000, "m1w1 m1w2 m1w3")) }},
		"end missing":                    {faults.NotWhole, func(s *story) { s.remove(1) }},
		"beginning missing":              {faults.NotWhole, func(s *story) { s.remove(0) }},
		"word doubled": {faults.NotWhole, func(s *story) {
			s.Seen.Messages[2].Text = "m2w1 m2w1"
			s.Traits.RepeatsSends = true
			s.note(faults.Cut, 200)
		}},
		"cut off without a notice":       {faults.NotWhole, func(s *story) { s.remove(4) }},
		"notice for another prompt":      {faults.NotWhole, func(s *story) { s.Seen.Messages[4].ReplyTo = "a" }},
		"one notice for two prompts":     {faults.NotWhole, func(s *story) { s.Traits.NoQuotes = true; s.remove(2) }},
		"notice older than its prompt":   {faults.NotWhole, func(s *story) { s.Traits.NoQuotes = true; s.Prompts[2].At = at(950) }},
		"answer elsewhere":               {faults.Misplaced, func(s *story) { s.Conversations[1].Seen.Messages = s.Seen.Messages[2:3] }},
		"repeat without a break":         {faults.Repeated, (*story).repeat},
		"repeat before the break":        {faults.Repeated, func(s *story) { s.repeat(); s.note(faults.Killed, 1001) }},
		"repeat long after the break":    {faults.Repeated, func(s *story) { s.repeat(); s.note(faults.Killed, -1000) }},
		"repeat of an idempotent send":   {faults.Repeated, func(s *story) { s.repeat(); s.note(faults.Killed, 500); s.Traits.RepeatsSends = false }},
		"notice repeated":                {faults.Repeated, func(s *story) { s.show(s.Seen.Messages[4]) }},
		"nobody clicked":                 {faults.Unpermitted, func(s *story) { s.Clicks = nil }},
		"a stranger allowed":             {faults.Unpermitted, func(s *story) { s.Clicks[0].Permitted = false }},
		"the asker denied":               {faults.Unpermitted, func(s *story) { s.Clicks[0].Allow = false }},
		"another card was allowed":       {faults.Unpermitted, func(s *story) { s.Clicks[0].Prompt = 1 }},
		"process left":                   {faults.Orphan, func(s *story) { s.Survivors = []string{"process 7"} }},
		"secret in a message since gone": {faults.Leak, func(s *story) { s.show(message(1000, "hunter2")); s.remove(5) }},
		"secret in a file":               {faults.Leak, func(s *story) { s.Seen.Messages[0].File = &chat.File{Data: []byte("hunter2")} }},
		"secret in a draft":              {faults.Leak, func(s *story) { s.Seen.Drafts = []adaptertest.Draft{{Content: message(0, "hunter2").Content}} }},
		"secret in a toast":              {faults.Leak, func(s *story) { s.Seen.Toasts = map[adaptertest.ClickID]string{"1": "hunter2"} }},
		"secret in a log":                {faults.Leak, func(s *story) { s.Texts = []faults.Text{{Source: "log", Content: "token=hunter2"}} }},
	} {
		t.Run(name, func(t *testing.T) {
			s := kept()
			test.spoil(s)
			if got := faults.Check(s.Evidence).Violations; len(got) != 1 || got[0].Fault != test.want {
				t.Errorf("got %v, want only %q", got, test.want)
			}
		})
	}
}

func TestCheckCountsWhatIsDocumented(t *testing.T) {
	usual, repeated := faults.Verdict{Answered: 2, Reported: 1}, faults.Verdict{Answered: 2, Reported: 1, Repeats: 1}
	for name, test := range map[string]struct {
		want   faults.Verdict
		change func(*story)
	}{
		"nothing":                     {usual, func(*story) {}},
		"no replies":                  {usual, func(s *story) { s.Traits.NoQuotes, s.Seen.Messages[4].ReplyTo = true, "" }},
		"reordered by the platform":   {usual, func(s *story) { s.overtake(); s.Prompts[1].Displaced = true }},
		"repeat after a kill":         {repeated, func(s *story) { s.repeat(); s.note(faults.Killed, 500) }},
		"repeat after a lost reply":   {repeated, func(s *story) { s.repeat(); s.note(faults.SendUnconfirmed, 209) }},
		"retried":                     {faults.Verdict{Answered: 3}, (*story).retry},
		"retried after newer prompts": {faults.Verdict{Answered: 3}, func(s *story) { s.Prompts[2].At = at(0); s.Runs = s.Runs[:2]; s.remove(3); s.retry() }},
		"retried and cut off again":   {usual, func(s *story) { s.interrupt("retry again") }},
		"click answered late":         {faults.Verdict{Answered: 2, Reported: 1, LateClicks: 1}, func(s *story) { s.breach("a click was answered after 4s") }},
	} {
		t.Run(name, func(t *testing.T) {
			s := kept()
			test.change(s)
			if got := faults.Check(s.Evidence); !reflect.DeepEqual(got, test.want) {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}
