package outbox

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"io"
	"strconv"
	"strings"

	"github.com/acpbot/acpbot/chat"
)

const (
	// maxParts is how many messages one text may take before it goes as a file.
	maxParts = 4
	// maxBytesPerUnit is the most that a UTF-16 unit takes in UTF-8, with room for markup.
	maxBytesPerUnit = 4
	overflowFile    = "message.md"
)

// A layout is a version cut into platform messages.
type layout struct {
	number int
	text   []chat.Part
	sums   []uint64
	files  []chat.Part
	// growing is set if the last of text will get longer.
	growing bool
}

// lay renders v. Its cost is bounded by what can be shown, however long the text has grown.
func (l *lane) lay(e *entry, v version) layout {
	view, masker := v.View, l.outbox.masker
	source, overflows := view.Markdown, false
	if most := maxParts * l.platform.limits.Text * maxBytesPerUnit; len(source) > most {
		source, overflows = strings.ToValidUTF8(source[:most], ""), true
	}
	if v.grade == growing || overflows {
		source = masker.MaskPartial(source)
	} else {
		source = masker.Mask(source)
	}

	pieces := l.platform.Render(source)
	overflows = overflows || len(pieces) > maxParts
	switch {
	case e.rejected == v.number:
		pieces, overflows = nil, true
	case overflows:
		// The opening is whatever has been streamed already.
		pieces = pieces[:min(len(pieces), max(1, len(e.shown.Text)))]
	}

	out := layout{number: v.number, growing: v.grade == growing && !overflows}
	for i, text := range pieces {
		part := chat.Part{Key: v.Key + "#" + strconv.Itoa(i), Repeat: v.Inherited, Text: text, For: view.For, Quiet: view.Quiet}
		if i == 0 {
			part.ReplyTo, part.Notify = view.ReplyTo, view.Notify
		}
		if i == len(pieces)-1 {
			for _, button := range view.Buttons {
				button.Label = masker.Mask(button.Label)
				part.Buttons = append(part.Buttons, button)
			}
		}
		out.text, out.sums = append(out.text, part), append(out.sums, sum(part))
	}

	file := view.File
	if overflows && v.grade == stored && file == nil {
		file = &chat.File{Name: overflowFile, Data: []byte(view.Markdown)}
	}
	if file != nil {
		out.files = l.uploads(v, *file)
	}
	return out
}

// uploads returns a file as the platform can take it: in numbered pieces if it is too large.
func (l *lane) uploads(v version, file chat.File) []chat.Part {
	masker, limit := l.outbox.masker, l.platform.limits.File
	name, rest := masker.Mask(file.Name), masker.MaskBytes(file.Data)
	var parts []chat.Part
	for i := 1; i == 1 || len(rest) > 0; i++ {
		piece := chat.File{Name: name, Data: rest, Image: file.Image}
		if i > 1 || len(rest) > limit {
			end := min(len(rest), limit)
			if line := bytes.LastIndexByte(rest[:end], '\n'); end < len(rest) && line > end/2 {
				end = line + 1
			}
			piece = chat.File{Name: fmt.Sprintf("%s.part%d", name, i), Data: rest[:end]}
		}
		rest = rest[len(piece.Data):]
		parts = append(parts, chat.Part{Key: v.Key + "#file" + strconv.Itoa(i), File: &piece, Quiet: v.View.Quiet})
	}
	return parts
}

func sum(part chat.Part) uint64 {
	h := fnv.New64a()
	_, _ = io.WriteString(h, part.Text) // hashes take everything
	for _, button := range part.Buttons {
		_, _ = io.WriteString(h, "\x00"+button.Label+"\x00"+string(button.Action))
	}
	return h.Sum64()
}
