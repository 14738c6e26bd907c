package hosttest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/host/hosttest/scratch"
	"github.com/acpbot/acpbot/internal/tools"
)

func testStreaming(r *rig) {
	r.start()
	const chunks = 5000
	var burst strings.Builder
	for n := range chunks {
		fmt.Fprint(&burst, n+1, " ")
	}
	first, second := r.openNew(), r.openNew()
	first.Send("say early; wait go; say late")
	scratch.Next[acpclient.Text](first.Chat) // while the turn runs
	second.Want(fmt.Sprint("burst ", chunks), burst.String())
	r.Write("work/go", "")
	first.WantRest("late")

	first.Want(fmt.Sprint("say <; huge ", large, "; say >"), "<"+strings.Repeat("x", large)+">")
	long := strings.Repeat("长", large/3)
	first.Want(long, "echo: "+long)
}

func testKindsOfUpdate(r *rig) {
	r.start()
	c := r.openNew()
	c.Send("think hm; plan +one >two; tool Look seen; message m1; say hi; stop max_tokens")
	if thought, _ := scratch.Next[acpclient.Thought](c.Chat); thought.Text != "hm" {
		r.Errorf("got %+v", thought)
	}
	steps := []acpclient.Step{{Text: "one", Status: acpclient.Completed, Priority: acpclient.Medium}, {Text: "two", Status: acpclient.InProgress, Priority: acpclient.Medium}}
	if plan, _ := scratch.Next[acpclient.Plan](c.Chat); !slices.Equal(plan.Steps, steps) {
		r.Errorf("got %+v", plan)
	}
	if call, _ := scratch.Next[acpclient.ToolCall](c.Chat); call.Title != "Look" {
		r.Errorf("got %+v", call)
	}
	if text, _ := scratch.Next[acpclient.Text](c.Chat); text != (acpclient.Text{Text: "hi", Message: "m1"}) {
		r.Errorf("got %+v", text)
	}
	if ended, _ := scratch.Next[acpclient.TurnEnded](c.Chat); ended != (acpclient.TurnEnded{Reason: acpclient.MaxTokens}) {
		r.Errorf("got %+v", ended)
	}
}

func testFailedTurn(r *rig) {
	r.start()
	c := r.openNew()
	c.Send("fail -32603 overloaded")
	ended, _ := scratch.Next[acpclient.TurnEnded](c.Chat)
	r.WantFailure(ended.Failure, acpclient.Refused, "overloaded")
	c.Want("say here", "here")
}

func testPermissions(r *rig) {
	r.Link("work/link", "real.txt")
	r.start()
	c := r.openNew()
	c.Send("edit link; edit second")
	first, _ := scratch.Next[acpclient.Permission](c.Chat)
	if want := []acpclient.ResolvedPath{{Inside: true, Path: "real.txt"}}; !slices.Equal(first.Resolved, want) || len(first.Options) != 3 {
		r.Errorf("got %+v", first)
	}
	r.WantText("work/real.txt", "")
	c.Answer(first.ID, "yes")
	second, _ := scratch.Next[acpclient.Permission](c.Chat)
	c.Answer(first.ID, "yes") // late, and not for the second
	c.Answer(second.ID, "no")
	c.WantRest("denied no\n")
	r.WantText("work/real.txt", "edited\n")
	r.WantText("work/second", "")

	c.Send("withdraw third go")
	third, _ := scratch.Next[acpclient.Permission](c.Chat)
	r.Write("work/go", "")
	if withdrawn, _ := scratch.Next[acpclient.Withdrawn](c.Chat); withdrawn.ID != third.ID {
		r.Errorf("%v was withdrawn, want %v", withdrawn.ID, third.ID)
	}
}

func testQuestions(r *rig) {
	r.start()
	c := r.openNew()
	c.Send("form")
	q, _ := scratch.Next[acpclient.Question](c.Chat)
	c.Reply(q.ID, acpclient.Reply{Action: acpclient.Accept, Values: map[string][]string{
		"colour": {"blue"}, "extras": {"tests", "lint"}, "name": {"x y"}, "count": {"3"},
	}})
	c.WantRest(`accept colour="blue" count=3 extras=["tests","lint"] name="x y"` + "\n")

	c.Send("visit https://example.com/a?b=c")
	if q, _ = scratch.Next[acpclient.Question](c.Chat); q.URL != "https://example.com/a?b=c" {
		r.Errorf("got %+v", q)
	}
	c.Reply(q.ID, acpclient.Reply{Action: acpclient.Accept})
	c.WantRest("accept\n")

	c.Send("choose Which? a b")
	q, _ = scratch.Next[acpclient.Question](c.Chat)
	c.Reply(q.ID, acpclient.Reply{Action: acpclient.Decline})
	c.WantRest("decline\n")

	c.Want("retract", "cancel\n")
	c.Want("form `{\"password\":{\"type\":\"string\"}}`", "refused\n")
}

func testCancel(r *rig) {
	r.start()
	c := r.openNew()
	c.Send("edit a; wait")
	request, _ := scratch.Next[acpclient.Permission](c.Chat)
	c.Cancel()
	c.Answer(request.ID, "yes")
	if ended, text := scratch.Next[acpclient.TurnEnded](c.Chat); ended.Reason != acpclient.Cancelled || text != "cancelled\n" {
		r.Errorf("got %+v after %q", ended, text)
	}
	r.WantText("work/a", "")
	c.Want("say here", "here")
}

func testSteering(r *rig) {
	r.start("-steering")
	c := r.openNew()
	c.Send("steered; say done")
	r.Check(c.Steer(r.Context(), prompt("left")))
	c.WantRest("steered: left\ndone")
}

func testSteeringNotOffered(r *rig) {
	r.start()
	c := r.openNew()
	c.Send("wait")
	r.WantFailure(c.Steer(r.Context(), prompt("left")), acpclient.Refused, "steer")
}

func testSettings(r *rig) {
	r.start()
	c := r.openNew()
	c.Send("wait go; option model; mode")
	r.Check(c.SetOption(r.Context(), "model", "large"))
	r.Check(c.SetMode(r.Context(), "plan"))
	if settings, _ := scratch.Next[acpclient.Settings](c.Chat); settings.Options[1].Value != "large" {
		r.Errorf("got %+v", settings)
	}
	r.WantFailure(c.SetMode(r.Context(), "wild"), acpclient.Refused, "default, plan, auto")
	r.Write("work/go", "")
	c.WantRest("largeplan")
}

func offering(groups ...tools.Group) host.OpenRequest {
	return host.OpenRequest{Tools: tools.Offer{Groups: groups}}
}

func testTools(r *rig) {
	r.start("-mcp-http")
	chat, rest := r.open(offering(tools.Chat)), r.open(offering(tools.Sessions, tools.Schedule))
	scratch.Receive(r, chat.taken)
	scratch.Receive(r, rest.taken)
	rest.Want("pid", chat.Ask("pid"))
	chat.Want("offered", "offered: send_file send_message\n")
	rest.Want("offered", "offered: schedule_create schedule_delete schedule_list sessions_cancel sessions_list sessions_send sessions_spawn\n")

	const send = "call send_message `{\"text\":\"hi\"}`"
	chat.Want(send, "result: "+string(chat.Opened().ID)+` {"SendMessage":{"text":"hi"}}`+"\n")
	rest.Want("call schedule_list", "result: "+string(rest.Opened().ID)+` {"ListSchedules":{}}`+"\n")
	for script, cause := range map[string]string{
		send:                  "send_message",
		"call sessions_spawn": "task",
		"call sessions_spawn `{\"task\":\"a\",\"agent\":\"b\"}`": "agent",
		"call sessions_cancel `{\"session\":\"a\"}`":             "no such task",
	} {
		if got := rest.Ask(script); !strings.HasPrefix(got, "error: ") || !strings.Contains(got, cause) {
			r.Errorf("%s: got %q, want an error that names %s", script, got, cause)
		}
	}
}

func testToolCallEndsWithItsSession(r *rig) {
	r.start("-mcp-http")
	c := r.open(offering(tools.Sessions))
	c.Send("call sessions_list")
	call := scratch.Receive(r, c.held)
	c.Close()
	scratch.Receive(r, call.Done())
}
