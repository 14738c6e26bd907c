package mcpserver

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/rpcline"
)

// Stdio returns a transport that refuses a line which is too long or not JSON. The SDK's own would end the server.
// Each message is one write to out, and a file keeps those apart.
func Stdio(in io.Reader, out *os.File) mcp.Transport {
	fail := func(id json.RawMessage, code int64, why error) {
		_ = json.NewEncoder(out).Encode(struct { // the client has gone
			Version string          `json:"jsonrpc"`
			ID      json.RawMessage `json:"id"`
			Error   jsonrpc.Error   `json:"error"`
		}{"2.0", id, jsonrpc.Error{Code: code, Message: why.Error()}})
	}
	lines, passed := io.Pipe()
	take := func(line []byte) {
		if err := json.Unmarshal(line, new(json.RawMessage)); err != nil {
			fail(nil, jsonrpc.CodeParseError, err)
			return
		}
		_, _ = passed.Write(slices.Concat(bytes.TrimSpace(line), []byte("\n"))) // the server has ended
	}
	refuse := func(id json.RawMessage, why error) { fail(id, jsonrpc.CodeInvalidRequest, why) }
	go func() { passed.CloseWithError(rpcline.Serve(in, api.MaxBody, take, refuse)) }()
	return &mcp.IOTransport{Reader: lines, Writer: out}
}
