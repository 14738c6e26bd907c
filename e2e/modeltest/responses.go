package modeltest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// responses is OpenAI's Responses API, with the tools of Codex.
type responses struct{}

// toolSearch is part of the API, with items of its own.
const toolSearch = "tool_search"

func (responses) key(h http.Header) string { return bearer(h) }
func (responses) shell() string            { return "exec_command" }

func (responses) parse(body []byte) (Request, error) {
	var wire struct {
		Model string
		Tools []struct{ Name string }
		Input []struct {
			Type            string
			Role            Role
			Content, Output blocks
		}
	}
	err := json.Unmarshal(body, &wire)
	r := Request{Model: wire.Model}
	for _, tool := range wire.Tools {
		r.Tools = append(r.Tools, tool.Name)
	}
	for _, item := range wire.Input {
		if strings.HasSuffix(item.Type, "_call_output") || item.Type == toolSearch+"_output" {
			r.add(Tool, item.Output.text())
		} else {
			r.add(item.Role, item.Content.text())
		}
	}
	return r, err
}

func (o responses) calls(step Step) []call {
	switch step := step.(type) {
	case Write:
		lines := strings.ReplaceAll(strings.TrimSuffix(step.Content, "\n"), "\n", "\n+")
		return patch(fmt.Sprintf("*** Add File: %s\n+%s", step.Path, lines))
	case Edit:
		return patch(fmt.Sprintf("*** Update File: %s\n@@\n-%s\n+%s", step.Path, step.Old, step.New))
	case Use:
		return []call{
			{tool: toolSearch, args: map[string]string{"query": step.Tool}},
			{tool: step.Tool, namespace: "mcp__" + strings.ReplaceAll(toolServer, "-", "_"), args: step.Args},
		}
	case Run:
		args := map[string]string{"cmd": step.Command}
		if step.Unsandboxed {
			args["sandbox_permissions"], args["justification"] = "require_escalated", "The script says so."
		}
		return []call{{tool: o.shell(), args: args}}
	}
	return nil
}

func patch(change string) []call {
	return []call{{tool: "apply_patch", input: "*** Begin Patch\n" + change + "\n*** End Patch\n"}}
}

func (o responses) sendCall(s *stream, c call) {
	id, callID := "fc_"+s.id, "call_"+s.id
	o.begin(s)
	switch {
	case c.tool == toolSearch:
		o.end(s, fill(`{"type":"tool_search_call","id":%s,"call_id":%s,"execution":"client","arguments":%s}`, id, callID, c.args))
	case c.namespace != "":
		const item = `{"type":"function_call","id":%s,"call_id":%s,"namespace":%s,"name":%s,"arguments":%s}`
		o.end(s, fill(item, id, callID, c.namespace, c.tool, encode(c.args)))
	case c.args != nil:
		o.end(s, fill(`{"type":"function_call","id":%s,"call_id":%s,"name":%s,"arguments":%s}`, id, callID, c.tool, encode(c.args)))
	default:
		o.end(s, fill(`{"type":"custom_tool_call","id":%s,"call_id":%s,"name":%s,"input":%s}`, id, callID, c.tool, c.input))
	}
}

func (o responses) sendText(s *stream, text func(func(string))) {
	const message = `{"type":"message","id":%s,"role":"assistant","content":%s}`
	id := "msg_" + s.id
	o.begin(s)
	s.event("response.output_item.added", `"output_index":0,"item":%s`, fill(message, id, fill(`[]`)))
	var whole strings.Builder
	text(func(piece string) {
		whole.WriteString(piece)
		s.event("response.output_text.delta", `"item_id":%s,"output_index":0,"content_index":0,"delta":%s`, id, piece)
	})
	o.end(s, fill(message, id, fill(`[{"type":"output_text","text":%s}]`, whole.String())))
}

func (responses) begin(s *stream) {
	s.event("response.created", `"response":{"id":%s}`, "resp_"+s.id)
}

func (responses) end(s *stream, item json.RawMessage) {
	s.event("response.output_item.done", `"output_index":0,"item":%s`, item)
	s.event("response.completed", `"response":{"id":%s,"usage":{"input_tokens":1000,"output_tokens":50,"total_tokens":1050}}`, "resp_"+s.id)
}
