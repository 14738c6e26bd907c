package commands

import (
	"testing"

	"github.com/acpbot/acpbot/chat"
)

func TestPastedPerson(t *testing.T) {
	for own, cases := range map[chat.UserID]map[string]chat.UserID{
		"1001": {
			"42": "42", "here:42": "42", "<@!42>": "42", "`42`.": "42", "\u200e４２。": "42",
			"": "", "@42": "", "bob": "", "-10042": "", "there:42": "", "42,43": "", "<@&42>": "",
		},
		"U0ME":  {"W0BOB": "W0BOB", "<@U0BOB|bob>": "U0BOB", "ursula": "", "C0CHANNEL": ""},
		"ou_me": {"ou_7d8a": "ou_7d8a", "oc_7d8a": "", "bob": ""},
	} {
		for text, want := range cases {
			if got, ok := pastedPerson(text, chat.Person{Platform: "here", ID: own}); got.ID != want || ok != (want != "") {
				t.Errorf("%q: got %q, want %q", text, got.ID, want)
			}
		}
	}
}
