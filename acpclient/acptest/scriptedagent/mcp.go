package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
)

// An mcpServer is one that a session is opened with.
type mcpServer struct {
	Name, URL string
	Headers   []struct{ Name, Value string }
}

type mcpResult struct {
	Tools   []struct{ Name string }
	Content []struct{ Text string }
	IsError bool
}

// takeTools fetches the list of acpbot's tools. Any other server is left alone.
func (s *session) takeTools(servers []mcpServer) {
	for _, server := range slices.Backward(servers) {
		if !strings.HasPrefix(server.Name, "acpbot-tools") || !strings.HasPrefix(server.URL, "http://127.0.0.1:") || *ignoreTools {
			continue
		}
		s.toolServer = &server
		list, err := server.request(context.Background(), "tools/list", object{})
		if err != nil {
			s.toolNames = []string{"error: " + err.Error()}
		}
		for _, tool := range list.Tools {
			s.toolNames = append(s.toolNames, tool.Name)
		}
		return
	}
}

func (t *turn) callTool(s step) {
	arguments := []byte(s.or(2, "{}"))
	if file, ok := strings.CutPrefix(string(arguments), "@"); ok {
		var err error
		arguments, err = os.ReadFile(t.path(file))
		check(err)
	}
	params := object{"name": s.arg(1), "arguments": json.RawMessage(arguments)}
	if t.toolServer == nil {
		t.say("error: no tools were offered\n")
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func(cancelled <-chan struct{}) {
		select {
		case <-cancelled:
			cancel()
		case <-ctx.Done():
		}
	}(t.cancelled)
	result, err := t.toolServer.request(ctx, "tools/call", params)
	var text strings.Builder
	for _, block := range result.Content {
		text.WriteString(block.Text)
	}
	switch {
	case err != nil:
		t.say("error: " + err.Error() + "\n")
	case result.IsError:
		t.say("error: " + text.String() + "\n")
	default:
		t.say("result: " + text.String() + "\n")
	}
}

// request needs no handshake, since the server keeps no state.
func (m *mcpServer) request(ctx context.Context, method string, params object) (mcpResult, error) {
	body := must(json.Marshal(object{"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
	request := must(http.NewRequestWithContext(ctx, http.MethodPost, m.URL, bytes.NewReader(body)))
	request.Close = true
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	for _, header := range m.Headers {
		request.Header.Set(header.Name, header.Value)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return mcpResult{}, err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(response.Body); err != nil {
		return mcpResult{}, err
	}
	var reply struct {
		Result mcpResult
		Error  *rpcError
	}
	if json.Unmarshal(body, &reply) != nil {
		return mcpResult{}, fmt.Errorf("%s: %s", response.Status, bytes.TrimSpace(body))
	} else if reply.Error != nil {
		return mcpResult{}, errors.New(reply.Error.Message)
	}
	return reply.Result, nil
}
