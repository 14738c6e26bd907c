package session_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/acpbot/acpbot/acpclient"
)

const reminder = "still waiting"

func TestOneReminderAfterFiveMinutes(t *testing.T) {
	for name, request := range map[string]acpclient.Update{
		"permission": acpclient.Permission{Call: acpclient.ToolCall{Command: "make"}},
		"question":   acpclient.Question{Message: "Which one?"},
	} {
		t.Run(name, func(t *testing.T) {
			run(t, nil, func(t *testing.T, f *fixture) {
				f.report(request, 5*time.Minute-time.Second)
				if _, early := f.find(reminder); early {
					t.Error("the reminder came early")
				}
				time.Sleep(time.Second)
				synctest.Wait()
				if part, _ := f.find(reminder); part.Notify != "asker" {
					t.Errorf("want a reminder that notifies the asker, got %v", f.chat.Shown())
				}
				time.Sleep(time.Hour)
				count := 0
				for _, part := range f.chat.Shown() {
					count += strings.Count(part.Text, reminder)
				}
				if count != 1 {
					t.Errorf("got %d reminders", count)
				}
			})
		})
	}
}

func TestNoReminderOfASettledRequest(t *testing.T) {
	run(t, nil, func(t *testing.T, f *fixture) {
		f.report(acpclient.Permission{Call: acpclient.ToolCall{Command: "make"}}, 4*time.Minute)
		f.report(acpclient.Withdrawn{}, 4*time.Minute)
		_, retired := f.find("no longer open")
		if _, reminded := f.find(reminder); reminded || !retired {
			t.Errorf("want only a retired card, got %v", f.chat.Shown())
		}
	})
}
