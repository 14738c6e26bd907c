package locale

import (
	"fmt"
	"regexp"
	"strings"
)

// maxPortable bounds the text of a phrase from elsewhere, which could repeat nested arguments without end.
const maxPortable = 1 << 20

// padded finds a verb with a width, which no phrase has, and by which a few bytes could ask for a million.
var padded = regexp.MustCompile(`%[-+# ]*(\[[^]]*\])?\d`)

// A Portable is a phrase as plain data, for another process. Without texts it is a plain argument.
type Portable struct {
	English string     `json:",omitempty"`
	Chinese string     `json:",omitempty"`
	Args    []Portable `json:",omitempty"`
	Value   string     `json:",omitempty"`
}

// Portable returns the phrase as plain data.
func (p Phrase) Portable() Portable {
	portable := Portable{English: p.in(English), Chinese: p.in(Chinese)}
	for _, arg := range p.args {
		if err, ok := arg.(error); ok {
			portable.Args = append(portable.Args, Of(err).Portable())
		} else {
			portable.Args = append(portable.Args, Portable{Value: fmt.Sprint(arg)})
		}
	}
	return portable
}

// Phrase is the reverse of [Phrase.Portable]. If the text could be huge, its arguments are left out.
func (p Portable) Phrase() Phrase {
	phrase, size := p.restore()
	if size > maxPortable {
		return Verbatim.With(p.English)
	}
	return phrase
}

// restore also returns a bound on the length of the text.
func (p Portable) restore() (Phrase, int64) {
	phrase, args := New(p.English, p.Chinese), int64(1)
	if padded.MatchString(p.English) || padded.MatchString(p.Chinese) {
		return phrase, maxPortable + 1
	}
	for _, arg := range p.Args {
		if arg.English == "" {
			phrase.args, args = append(phrase.args, arg.Value), args+int64(len(arg.Value))
			continue
		}
		nested, size := arg.restore()
		phrase.args, args = append(phrase.args, nested), args+size
	}
	verbs := max(strings.Count(p.English, "%"), strings.Count(p.Chinese, "%"), 1)
	size := int64(max(len(p.English), len(p.Chinese))) + int64(verbs)*min(args, maxPortable+1)
	return phrase, min(size, maxPortable+1)
}
