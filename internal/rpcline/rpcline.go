// Package rpcline reads JSON-RPC that comes one message to a line, in bounded memory.
package rpcline

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/acpbot/acpbot/internal/jsoncount"
)

// ErrTooLong is for a line that is over a limit.
var ErrTooLong = errors.New("the message is over the limit")

// Read returns the next line, valid until the next read. With [ErrTooLong] it returns the line's start, and has
// not read its newline. Unlike a bufio.Scanner, it does not hold on to the memory of the longest line so far.
func Read(r *bufio.Reader, limit int) ([]byte, error) {
	var parts [][]byte
	for size := 0; ; {
		part, err := r.ReadSlice('\n')
		part, ended := bytes.CutSuffix(part, []byte{'\n'})
		more := errors.Is(err, bufio.ErrBufferFull)
		switch size += len(part); {
		case size > limit:
			if ended {
				_ = r.UnreadByte() // it has just been read
			}
			return append(parts, part)[0], ErrTooLong
		case more:
			parts = append(parts, bytes.Clone(part))
		case parts == nil:
			return part, err
		default:
			return bytes.Join(append(parts, part), nil), err
		}
	}
}

// maxValues bounds what a client's line of many small values takes once it is decoded.
const maxValues = 100_000

// Serve gives take each of a client's lines until its input ends. For a line that is over limit bytes, or has too many
// values, it calls refuse and goes on. The ID is null unless it stands near the start of the line.
func Serve(in io.Reader, limit int, take func(line []byte), refuse func(id json.RawMessage, why error)) error {
	const buffer = 32 << 10
	tooLong := fmt.Errorf("%w of %d MiB or %d values", ErrTooLong, limit>>20, maxValues)
	for lines := bufio.NewReaderSize(in, buffer); ; {
		line, err := Read(lines, limit)
		switch {
		case errors.Is(err, ErrTooLong):
			id := idIn(line)
			err = skipLine(lines)
			refuse(id, tooLong)
		case jsoncount.Exceeds(line, maxValues):
			refuse(idIn(line[:buffer]), tooLong)
		case len(bytes.TrimSpace(line)) > 0:
			take(line)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func skipLine(r *bufio.Reader) error {
	for {
		if _, err := r.ReadSlice('\n'); !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

// idIn returns the ID in the start of a message, or null.
func idIn(start []byte) json.RawMessage {
	members := json.NewDecoder(bytes.NewReader(start))
	for _, err := members.Token(); err == nil; {
		var value json.RawMessage
		name, _ := members.Token() // Decode fails too
		if err = members.Decode(&value); err == nil && name == "id" && members.More() {
			return value
		}
	}
	return json.RawMessage("null")
}
