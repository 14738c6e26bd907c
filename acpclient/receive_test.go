package acpclient_test

import (
	"testing"

	"github.com/acpbot/acpbot/acpclient"
)

func TestEveryKindOfUpdate(t *testing.T) {
	const text = `"content":{"type":"text","text":"a"}`
	withSession(t, func(p *peer) {
		for _, c := range []struct {
			kind, fields string
			want         acpclient.Update
		}{
			{"agent_message_chunk", text + `,"messageId":"m"`, acpclient.Text{Text: "a", Message: "m"}},
			{"agent_message_chunk", `"content":{"type":"text","text":""},"_meta":{"usage":{}}`, nil},
			{"agent_message_chunk", `"content":{"type":"image","mimeType":"image/png","data":"AAAA"}`, acpclient.Media{MIME: "image/png", Data: []byte{0, 0, 0}}},
			{"agent_message_chunk", `"content":{"type":"resource_link","uri":"https://a/b"}`, acpclient.Text{Text: " https://a/b "}},
			{"agent_message_chunk", `"content":7`, nil},
			{"agent_thought_chunk", text, acpclient.Thought{Text: "a"}},
			{"user_message_chunk", text, nil},
			{
				"tool_call", `"toolCallId":"c","title":"T","kind":"future","status":"future"`,
				acpclient.ToolCall{ID: "c", Title: "T", Kind: acpclient.ToolOther, Status: acpclient.Pending},
			},
			{
				"tool_call_update", `"toolCallId":"c","status":"failed","content":[{"type":"future"},{"type":"diff","path":"/a","newText":"1"}]`,
				acpclient.ToolCall{
					ID: "c", Title: "T", Kind: acpclient.ToolOther, Status: acpclient.Failed,
					Paths: []string{"/a"}, Diffs: []acpclient.Diff{{Path: "/a", New: "1", Created: true}},
				},
			},
			{
				"tool_call", `"toolCallId":"n","title":"{\"a\":1}","name":"search"`,
				acpclient.ToolCall{ID: "n", Title: "search", Kind: acpclient.ToolOther, Status: acpclient.Pending},
			},
			{
				"plan", `"entries":[{"content":"a","status":"completed","priority":"high"},{"content":"b","status":"future"}]`,
				acpclient.Plan{Steps: []acpclient.Step{{Text: "a", Status: acpclient.Completed, Priority: acpclient.High}, {Text: "b", Status: acpclient.Pending}}},
			},
			{
				"available_commands_update", `"availableCommands":[{"name":"compact","description":"d"}]`,
				acpclient.Commands{List: []acpclient.Command{{Name: "compact", Description: "d"}}},
			},
			{"current_mode_update", `"currentModeId":"plan"`, acpclient.Settings{Mode: "plan"}},
			{
				"config_option_update", `"configOptions":[{"id":"x","category":"future","type":"select","currentValue":"a",
					"options":[{"group":"g","name":"G","options":[{"value":"a","name":"A"}]}]}]`,
				acpclient.Settings{Options: []acpclient.Option{{ID: "x", Category: "future", Value: "a", Choices: []acpclient.Choice{{ID: "a", Name: "A"}}}}},
			},
			{"session_info_update", `"title":"T"`, acpclient.Title{Text: "T"}},
			{"session_info_update", `"updatedAt":"2026-01-01T00:00:00Z"`, nil},
			{"usage_update", `"used":1,"size":2,"cost":{"amount":0.5,"currency":"USD"}`, acpclient.Usage{Used: 1, Size: 2, Cost: 0.5, Currency: "USD"}},
			{"notice", `"severity":"warning","title":"T","description":"d"`, acpclient.Notice{Text: "T\nd"}},
			{"compaction_summary_chunk", text, nil},
			{"future", `"entries":7`, nil},
		} {
			if p.update(c.kind, c.fields); c.want == nil {
				p.wantUpdates()
			} else {
				p.wantUpdates(c.want)
			}
		}
	})
}
