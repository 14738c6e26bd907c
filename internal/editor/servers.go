package editor

import (
	"strings"

	"github.com/coder/acp-go-sdk"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/locale"
)

// sortServers returns the MCP servers that a new session gets, and what to say of the others.
func sortServers(servers []acp.McpServer, local bool) (taken []acpclient.MCPServer, remarks []locale.Phrase) {
	var left []string
	for _, wire := range servers {
		if s := server(wire); local && (s.Command != nil || s.URL != "") {
			taken = append(taken, s)
		} else {
			left = append(left, s.Name)
		}
	}
	if left != nil {
		remarks = append(remarks, locale.EditorServersLeftOut.With(strings.Join(left, ", ")))
	}
	return taken, remarks
}

func leaveOut(servers []acp.McpServer) []locale.Phrase {
	_, remarks := sortServers(servers, false)
	return remarks
}

// server keeps only the name of one whose transport was not advertised.
func server(wire acp.McpServer) (s acpclient.MCPServer) {
	switch {
	case wire.Stdio != nil:
		s = acpclient.MCPServer{Name: wire.Stdio.Name, Command: append([]string{wire.Stdio.Command}, wire.Stdio.Args...), Env: map[string]string{}}
		for _, variable := range wire.Stdio.Env {
			s.Env[variable.Name] = variable.Value
		}
	case wire.Http != nil:
		s = acpclient.MCPServer{Name: wire.Http.Name, URL: wire.Http.Url, Headers: map[string]string{}}
		for _, header := range wire.Http.Headers {
			s.Headers[header.Name] = header.Value
		}
	case wire.Sse != nil:
		s.Name = wire.Sse.Name
	case wire.Acp != nil:
		s.Name = wire.Acp.Name
	}
	return s
}
