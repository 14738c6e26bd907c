package acpclient_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/acpclient"
)

// BenchmarkChunk measures one short chunk's way from the stream to the sink.
func BenchmarkChunk(b *testing.B) {
	stdin, toHarness := io.Pipe()
	fromHarness, stdout := io.Pipe()
	conn := acpclient.Connect(toHarness, fromHarness, silent)
	heard := 0
	wait := start(func() error {
		_, err := conn.NewSession(b.Context(), "/work", func(acpclient.Update) { heard++ })
		return err
	})
	_, err := stdin.Read(make([]byte, 4096))
	succeed(b, err)
	fmt.Fprintln(stdout, `{"jsonrpc":"2.0","id":1,"result":{"sessionId":"s"}}`)
	succeed(b, wait())

	const batch = 100
	lines := []byte(strings.Repeat(`{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"s","update":`+
		`{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"a few words"}}}}`+"\n", batch))
	b.ReportAllocs()
	sent := 0
	for n := 0; b.Loop(); n++ {
		if n%batch == 0 {
			_, err := stdout.Write(lines)
			succeed(b, err)
			sent += batch
		}
	}
	stdout.Close()
	<-conn.Done()
	equal(b, heard, sent)
}

// BenchmarkPrompt measures a turn of one chunk, through the scripted agent's process.
func BenchmarkPrompt(b *testing.B) {
	chat := launch(b, b.TempDir()).newChat()
	b.ReportAllocs()
	for b.Loop() {
		chat.answer("hello")
	}
}
