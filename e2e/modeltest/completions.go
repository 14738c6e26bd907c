package modeltest

import (
	"encoding/json"
	"net/http"
	"strings"
)

// completions is OpenAI's chat completions. The harnesses that speak it differ in their tools.
type completions struct{}

func (completions) key(h http.Header) string { return bearer(h) }

func bearer(h http.Header) string { return strings.TrimPrefix(h.Get("Authorization"), "Bearer ") }

func (completions) parse(body []byte) (Request, error) {
	var wire struct {
		Model    string
		Tools    []struct{ Function struct{ Name string } }
		Messages []struct {
			Role    Role
			Content blocks
		}
	}
	err := json.Unmarshal(body, &wire)
	r := Request{Model: wire.Model}
	for _, tool := range wire.Tools {
		r.Tools = append(r.Tools, tool.Function.Name)
	}
	for _, m := range wire.Messages {
		r.add(m.Role, m.Content.text())
	}
	return r, err
}

func (c completions) sendCall(s *stream, use call) {
	c.chunk(s, `"choices":[{"index":0,"finish_reason":null,"delta":{"role":"assistant",`+
		`"tool_calls":[{"index":0,"id":%s,"type":"function","function":{"name":%s,"arguments":%s}}]}}]`,
		"call_"+s.id, use.tool, encode(use.args))
	c.end(s, "tool_calls")
}

func (c completions) sendText(s *stream, text func(func(string))) {
	text(func(piece string) {
		c.chunk(s, `"choices":[{"index":0,"finish_reason":null,"delta":{"role":"assistant","content":%s}}]`, piece)
	})
	c.end(s, "stop")
}

func (c completions) end(s *stream, reason string) {
	c.chunk(s, `"choices":[{"index":0,"finish_reason":%s,"delta":{}}],`+
		`"usage":{"prompt_tokens":1000,"completion_tokens":50,"total_tokens":1050}`, reason)
	s.data("[DONE]")
}

func (completions) chunk(s *stream, fields string, values ...any) {
	s.data(`{"id":"chatcmpl-`+s.id+`","object":"chat.completion.chunk","created":1,"model":"scripted",`+fields+`}`, values...)
}

// qwen has the tools of Qwen Code.
type qwen struct{ completions }

func (qwen) shell() string { return "run_shell_command" }

func (q qwen) calls(step Step) []call {
	switch step := step.(type) {
	case Write:
		return []call{{tool: "write_file", args: map[string]string{"file_path": step.Path, "content": step.Content}}}
	case Edit:
		return []call{
			{tool: "read_file", args: map[string]string{"file_path": step.Path}},
			{tool: "edit", args: map[string]string{"file_path": step.Path, "old_string": step.Old, "new_string": step.New}},
		}
	case Use:
		name := "mcp__" + toolServer + "__" + step.Tool
		return []call{
			{tool: "tool_search", args: map[string]string{"query": "select:" + name}},
			{tool: "tool_call", args: fill(`{"name":%s,"arguments":%s}`, name, step.Args)},
		}
	case Run:
		return []call{{tool: q.shell(), args: map[string]string{"command": step.Command, "description": "Run a command"}}}
	}
	return nil
}

// openCode has the tools of OpenCode.
type openCode struct{ completions }

func (openCode) shell() string { return "bash" }

func (o openCode) calls(step Step) []call {
	switch step := step.(type) {
	case Write:
		return []call{{tool: "write", args: map[string]string{"filePath": step.Path, "content": step.Content}}}
	case Edit:
		return []call{
			{tool: "read", args: map[string]string{"filePath": step.Path}},
			{tool: "edit", args: map[string]string{"filePath": step.Path, "oldString": step.Old, "newString": step.New}},
		}
	case Fetch:
		return []call{{tool: "webfetch", args: map[string]string{"url": string(step), "format": "text"}}}
	case Use:
		return []call{{tool: toolServer + "_" + step.Tool, args: step.Args}}
	case Run:
		return []call{{tool: o.shell(), args: map[string]string{"command": step.Command, "description": "Run a command"}}}
	}
	return nil
}
