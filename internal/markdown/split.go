package markdown

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// firstTry is how many bytes of text are tried first. Most answers are shorter.
const firstTry = 4096

// A splitter learns where to cut by having the dialect write trial pieces, so a
// dialect may count its limit in any unit, and escape in any way.
type splitter struct {
	document
	dialect Dialect
	// Every trial reuses these.
	trialBlocks []Block
	trialSpans  []Span
}

func split(doc document, dialect Dialect) []string {
	s := splitter{document: doc, dialect: dialect}
	var pieces []string
	for from := 0; from < len(s.text); {
		markup, to, next := s.piece(from)
		if strings.TrimFunc(s.text[from:to], isBlank) != "" {
			pieces = append(pieces, markup)
		}
		from = next
	}
	return pieces
}

func isBlank(r rune) bool { return r == rune(blockBreak[0]) || unicode.IsSpace(r) }

// piece returns the message that begins at from, where it ends, and where the next begins.
func (s *splitter) piece(from int) (markup string, to, next int) {
	markup, to = s.longest(from)
	if to == len(s.text) {
		return markup, to, to
	}
	cut, next := s.boundary(from, to)
	// Less text can need more markup, as when it ends in something to escape.
	if shorter := s.write(from, cut); s.dialect.Fits(shorter) {
		return shorter, cut, next
	}
	return markup, to, to
}

// longest finds, to within a hundredth, the most text that fits. The lengths that it
// tries do not depend on how much text follows, so neither does the result.
func (s *splitter) longest(from int) (markup string, to int) {
	fits, tooLong := 0, 0
	for size := firstTry; tooLong == 0 || tooLong-fits > 1+fits/100; {
		end := min(from+size, len(s.text))
		for end < len(s.text) && !utf8.RuneStart(s.text[end]) {
			end++
		}
		// A single character is taken whatever the dialect says, or there would be no end.
		if trial := s.write(from, end); s.dialect.Fits(trial) || size == 1 {
			markup, to, fits = trial, end, size
		} else {
			tooLong = size
		}
		switch {
		case to == len(s.text):
			return markup, to
		case tooLong == 0:
			size *= 2
		default:
			size = (fits + tooLong) / 2
		}
	}
	return markup, to
}

// boundary returns the best place to cut that leaves a piece at least half full,
// and the place after any separator there.
func (s *splitter) boundary(from, to int) (cut, next int) {
	half := from + (to-from)/2
	for _, separator := range []string{blockBreak, "\n", " "} {
		if i := strings.LastIndex(s.text[half:to], separator); i >= 0 {
			return half + i, half + i + len(separator)
		}
	}
	_, following := utf8.DecodeRuneInString(s.text[to:])
	last, rest, state := "", s.text[from:to+following], -1
	for rest != "" {
		last, rest, _, state = uniseg.FirstGraphemeClusterInString(rest, state)
	}
	if cut = to + following - len(last); cut <= half {
		cut = to // No real character is half a message long.
	}
	return cut, cut
}

// write has the dialect write the text between two places.
func (s *splitter) write(from, to int) string {
	blocks, spans := s.trialBlocks[:0], s.trialSpans[:0]
	current, firstByte, firstSpan := -1, 0, 0
	for _, r := range s.runs[sort.Search(len(s.runs), func(i int) bool { return s.runs[i].end > from }):] {
		start, end := max(r.start, from), min(r.end, to)
		if start >= end {
			break
		}
		if r.block != current {
			current, firstByte, firstSpan = r.block, start, len(spans)
			blocks = append(blocks, s.blocks[current])
		}
		spans = append(spans, Span{s.text[start:end], r.style, r.link})
		block := &blocks[len(blocks)-1]
		block.Text, block.Spans = s.text[firstByte:end], spans[firstSpan:]
	}
	s.trialBlocks, s.trialSpans = blocks, spans
	return s.dialect.Write(blocks)
}
