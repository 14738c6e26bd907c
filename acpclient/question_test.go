package acpclient_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/acpclient"
)

type values = map[string][]string

func (p *peer) elicit(params string) {
	p.write(`"id":7,"method":"elicitation/create","params":{"sessionId":"s",%s}`, params)
}

func form(message, properties string) string {
	return fmt.Sprintf(`"mode":"form","message":%q,"requestedSchema":{"properties":{%s},"required":["z"]}`, message, properties)
}

func (p *peer) question(params string) acpclient.Question {
	p.Helper()
	p.elicit(params)
	heard := p.updates()
	if len(heard) != 1 {
		p.Fatalf("%s: the sink heard %v, want one question", params, heard)
	}
	return heard[0].(acpclient.Question)
}

func (p *peer) expectResult(want string) {
	p.Helper()
	equal(p, string(p.expect("").Result), want)
}

func TestQuestionsAndNoticesAreAdvertised(t *testing.T) {
	withPeer(t, func(p *peer) {
		wait := p.startInitialize()
		m := p.expect("initialize")
		equal(p, strings.Contains(string(m.Params), `"elicitation":{"form":{},"url":{}}`), true)
		equal(p, strings.Contains(string(m.Params), `"notices":{}`), true)
		p.reply(m, `{"protocolVersion":1}`)
		succeed(p, wait())
	})
}

func TestFormKeepsOrderAndTypes(t *testing.T) {
	withSession(t, func(p *peer) {
		q := p.question(form("Which?", `"z":{"type":"string","oneOf":[{"const":"a","title":"A","description":"first"}],"default":"a"},
			"y":{"type":"array","items":{"type":"string","enum":["b"]},"default":["b"]},"x":{"type":"boolean","default":false},
			"new":{"type":"_colour"},"w":{"type":"number","title":"W","minimum":0},"v":{"type":"string"}`))
		equal(p, q.Fields, []acpclient.Field{
			{Name: "z", Title: "z", Type: "string", Required: true, Default: []string{"a"}, Choices: []acpclient.Choice{{ID: "a", Name: "A", Description: "first"}}},
			{Name: "y", Title: "y", Type: "array", Multi: true, Default: []string{"b"}, Choices: []acpclient.Choice{{ID: "b", Name: "b"}}},
			{Name: "x", Title: "x", Type: "boolean", Default: []string{"false"}, Choices: []acpclient.Choice{{ID: "true", Name: "true"}, {ID: "false", Name: "false"}}},
			{Name: "w", Title: "W", Type: "number", Min: new(0.0)},
			{Name: "v", Title: "v", Type: "string"},
		})
		reply := acpclient.Reply{Action: acpclient.Accept, Values: values{"z": {"a"}, "y": {"b"}, "x": {"false"}, "w": {" 2.5\n"}, "other": {"1"}}}
		p.session.Reply(q.ID, reply)
		p.expectResult(`{"action":"accept","content":{"w":2.5,"x":false,"y":["b"],"z":"a"}}`)
		p.session.Reply(q.ID, reply)
		p.expectSilence()
	})
}

func TestUnknownKindsOfFieldAreLeftOut(t *testing.T) {
	withSession(t, func(p *peer) {
		q := p.question(form("When?", `"z":{"type":"string"},"day":{"type":"_day","minimum":"2027-01-01"},
			"files":{"type":"array","items":{"type":"_file","enum":["a"]}}`))
		equal(p, q.Fields, []acpclient.Field{{Name: "z", Title: "z", Type: "string", Required: true}})
	})
}

func TestAFormsOwnDescriptionIsShown(t *testing.T) {
	withSession(t, func(p *peer) {
		q := p.question(`"mode":"form","message":"Go on?","requestedSchema":{"title":"Go on?","description":"This drops the table."}`)
		equal(p, q.Message, "Go on?\n\nThis drops the table.")
	})
}

func TestQuestionIsDismissed(t *testing.T) {
	asking := form("Which?", `"z":{"type":"string","enum":["a"]}`)
	accept := func(p *peer, id acpclient.PermissionID, v values) {
		p.session.Reply(id, acpclient.Reply{Action: acpclient.Accept, Values: v})
	}
	for name, end := range map[string]func(*peer, acpclient.PermissionID){
		"wrong value":   func(p *peer, id acpclient.PermissionID) { accept(p, id, values{"z": {"b"}}) },
		"missing value": func(p *peer, id acpclient.PermissionID) { accept(p, id, nil) },
		"cancel":        func(p *peer, _ acpclient.PermissionID) { p.session.Cancel(); p.expect("session/cancel") },
		"end of turn":   func(p *peer, _ acpclient.PermissionID) { p.write(`"id":3,"result":{"stopReason":"end_turn"}`) },
		"withdrawal": func(p *peer, id acpclient.PermissionID) {
			p.write(`"method":"$/cancel_request","params":{"requestId":7}`)
			p.wantUpdates(acpclient.Withdrawn{ID: id})
		},
	} {
		t.Run(name, func(t *testing.T) {
			withSession(t, func(p *peer) {
				p.prompt()
				q := p.question(asking)
				end(p, q.ID)
				p.expectResult(`{"action":"cancel"}`)
				accept(p, q.ID, values{"z": {"a"}})
				p.expectSilence()
			})
		})
	}
}

func TestReplyCannotSettleAPermission(t *testing.T) {
	withSession(t, func(p *peer) {
		p.session.Reply(p.ask("1", `{"toolCallId":"c"}`).ID, acpclient.Reply{Action: acpclient.Accept})
		p.expectSilence()
	})
}

func TestRefusedQuestions(t *testing.T) {
	const text = `"z":{"type":"string"}`
	withSession(t, func(p *peer) {
		for params, reason := range map[string]string{
			form("", `"z":{"type":"string","format":"password"}`):                 "secret",
			form("", `"z":{"type":"string","_meta":{"codex":{"isSecret":true}}}`): "secret",
			form("", `"openaiApiKey":{"type":"string"}`):                          "secret",
			form("", `"GITHUB_TOKEN":{"type":"string"}`):                          "secret",
			form("", `"z":{"type":"integer","title":"PIN (4 digits):"}`):          "secret",
			form("", `"z":{"type":"string","title":"数据库密码"}`):                     "secret",
			form("Paste your npm access token to continue.", text):                "secret",
			form("", `"z":{"type":"_colour"}`):                                    "not a valid",
			form("", strings.Repeat(text+",", 50)+text):                           "at most 50",
			`"mode":"_voice"`:                                        "not a valid",
			`"mode":"url","url":"javascript:alert(1)"`:               "HTTP",
			`"mode":"url","url":"https://bank.example@evil.example"`: "HTTP",
		} {
			p.elicit(params)
			if got := string(p.expect("").Error); !strings.Contains(got, reason) {
				p.Errorf("%s: got %s, want %q", params, got, reason)
			}
			p.wantUpdates()
		}
		p.question(form("Enter the token limit.", `"max_tokens":{"type":"integer"},"spin":{"type":"string"}`))
		p.question(form("Which password hash?", `"z":{"type":"string","title":"Password","enum":["a"]},"o":{"type":"string","title":"Other"}`))
	})
}

func TestFieldCheck(t *testing.T) {
	for _, c := range []struct {
		field           acpclient.Field
		good, bad, want string
	}{
		{acpclient.Field{Type: "integer"}, " 3 ", "3.5", "whole number"},
		{acpclient.Field{Type: "number"}, "-2.5", "NaN", "a number"},
		{acpclient.Field{Type: "integer", Min: new(1.0), Max: new(1e7)}, "1", "0", "from 1 to 10000000"},
		{acpclient.Field{Type: "string", Max: new(2.0)}, "你好", "abc", "characters must be at most 2"},
		{acpclient.Field{Type: "string", Format: "email"}, "a@b.example", "A <a@b.example>", "email"},
		{acpclient.Field{Type: "string", Format: "uri"}, "https://b.example", "b.example", "full address"},
		{acpclient.Field{Type: "string", Format: "date"}, "2028-02-29", "2027-02-29", "a date"},
		{acpclient.Field{Type: "string", Format: "date-time"}, "2028-02-29T01:00:00+08:00", "2028-02-29", "date and time"},
		{acpclient.Field{Type: "string", Pattern: `^v\d$`}, "v1", "1", `^v\d$`},
	} {
		succeed(t, c.field.Check(c.good))
		if err := c.field.Check(c.bad); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.bad, err, c.want)
		}
	}
}
