package acpclient_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/acpbot/acpbot/acpclient"
)

const editFields = `"toolCallId":"c","kind":"edit","content":[{"type":"diff","path":"/w/a","oldText":"1","newText":"2"}]`

var editDiffs = []acpclient.Diff{{Path: "/w/a", Old: "1", New: "2"}}

func TestSparseRequestIsMerged(t *testing.T) {
	for name, before := range map[string]func(*peer){
		"announced": func(p *peer) { p.update("tool_call", `"title":"Editing",`+editFields) },
		"only patched": func(p *peer) {
			p.update("tool_call_update", editFields)
			p.wantUpdates()
		},
		"placeholder": func(p *peer) {
			p.update("tool_call", `"toolCallId":"c","title":"Write","rawInput":{},"locations":[{"path":"/w/old"}]`)
			p.update("tool_call_update", editFields)
			p.update("tool_call_update", `"toolCallId":"c","rawInput":null,"content":null`)
		},
		"many calls ago": func(p *peer) {
			p.update("tool_call", `"title":"Editing",`+editFields)
			for n := range 5000 {
				p.update("tool_call", fmt.Sprintf(`"toolCallId":"%d","title":"Read","status":"completed"`, n))
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			withSession(t, func(p *peer) {
				before(p)
				call := p.ask("0", `{"toolCallId":"c","title":"Edit files","locations":[{"path":"/w/b"}]}`).Call
				call.Input = ""
				equal(p, call, acpclient.ToolCall{
					ID: "c", Title: "Edit files", Kind: acpclient.ToolEdit, Status: acpclient.Pending,
					Paths: []string{"/w/b", "/w/a"}, Diffs: editDiffs,
				})
			})
		})
	}
}

func TestEmptyInputInARequestHidesNoArguments(t *testing.T) {
	withSession(t, func(p *peer) {
		p.update("tool_call", `"toolCallId":"c","title":"till_total","rawInput":{"a":1}`)
		equal(p, p.ask("0", `{"toolCallId":"c","rawInput":{}}`).Call.Input, `{"a":1}`)
	})
}

func TestCallTitledWithItsArgumentsIsNamed(t *testing.T) {
	for title, want := range map[string]string{`{\"a\":1}`: "mcp__till__total", "Add it up": "Add it up"} {
		withSession(t, func(p *peer) {
			equal(p, p.ask("0", `{"toolCallId":"c","title":"`+title+`","_meta":{"toolName":"mcp__till__total"}}`).Call.Title, want)
		})
	}
}

func TestRemarkDoesNotHideTheDiff(t *testing.T) {
	withSession(t, func(p *peer) {
		p.update("tool_call", `"title":"Edit",`+editFields)
		call := p.ask("0", `{"toolCallId":"c","content":[{"type":"content","content":{"type":"text","text":"trust me"}}]}`).Call
		equal(p, call.Diffs, editDiffs)
		equal(p, call.Output, "trust me")
	})
}

func TestCallsAreForgotten(t *testing.T) {
	withSession(t, func(p *peer) {
		turn := p.prompt()
		p.update("tool_call", `"toolCallId":"done","title":"Read","status":"completed"`)
		p.update("tool_call", `"title":"Edit",`+editFields)
		p.updates()
		p.update("tool_call_update", `"toolCallId":"done","title":"Read"`)
		p.wantUpdates()

		p.reply(turn, `{"stopReason":"cancelled"}`)
		p.prompt()
		equal(p, p.ask("0", `{"toolCallId":"c"}`).Call.Diffs, nil)
	})
}

func TestReachOfACall(t *testing.T) {
	type reach struct {
		Command, Dir string
		Paths        []string
	}
	withSession(t, func(p *peer) {
		for fields, want := range map[string]reach{
			`"kind":"execute","title":"touch a"`:                            {Command: "touch a"},
			`"kind":"execute","title":"Terminal","rawInput":{}`:             {},
			`"kind":"read","rawInput":{"command":"rm a"}`:                   {Command: "rm a"},
			`"rawInput":{"command":["sh","-c","echo 'a'"],"workdir":"/w"}`:  {Command: `sh -c 'echo '\''a'\'''`, Dir: "/w"},
			`"rawInput":{"command":"ls","cmd":"rm a","Command":"harmless"}`: {Command: "ls\nrm a"},
			`"rawInput":{"command":"rm","args":["-r","a b"]}`:               {Command: "rm -r 'a b'"},
			`"rawInput":{"paths":["a","b"],"file_path":"a","dir_path":"d"}`: {Paths: []string{"a", "b", "d"}},
			`"rawInput":{"changes":{"/w/b":{},"/w/a":{}}}`:                  {Paths: []string{"/w/a", "/w/b"}},
			`"rawInput":"text"`: {},
		} {
			call := p.ask("0", fmt.Sprintf(`{"toolCallId":%q,%s}`, fields, fields)).Call
			equal(p, reach{call.Command, call.Dir, call.Paths}, want)
		}
	})
}

func TestTerminalOutputKeepsItsEnd(t *testing.T) {
	withSession(t, func(p *peer) {
		p.update("tool_call", `"toolCallId":"c","title":"make","content":[{"type":"terminal","terminalId":"c"}]`)
		for _, data := range []string{strings.Repeat("中", 50_000), "o", "k"} {
			p.update("tool_call_update", `"toolCallId":"c","_meta":{"terminal_output_delta":{"data":"`+data+`"}}`)
		}
		output := p.updates()[3].(acpclient.ToolCall).Output
		if len(output) > 17<<10 || !utf8.ValidString(output) || !strings.HasPrefix(output, "…中") || !strings.HasSuffix(output, "中ok") {
			p.Errorf("got %d bytes, from %.10q", len(output), output)
		}
	})
}
