// Package locale is the catalogue of acpbot's own texts, in English and Simplified Chinese.
//
// A text is Markdown with fmt verbs. Arguments can never become markup: %s shows
// one as plain text, and %q as code.
package locale

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/acpbot/acpbot/internal/markdown"
)

// Language is a language that the catalogue has.
type Language string

// The languages.
const (
	English Language = "en"
	Chinese Language = "zh-CN"
)

// Choose returns the language for the first of the tags that says anything: a
// setting, a platform's hint, and last the host's locale.
func Choose(tags ...string) Language {
	for _, tag := range append(tags, os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG")) {
		switch {
		case tag == "" || tag == "auto":
		case strings.HasPrefix(strings.ToLower(tag), "zh"):
			return Chinese
		default:
			return English
		}
	}
	return English
}

// A Phrase is a text with its arguments, not yet in any language. It is also an
// error, so that a failure can be told in the reader's language.
type Phrase struct {
	// wording is nil in the zero Phrase. As a pointer it keeps a phrase small enough for registers, and the program with it.
	wording *wording
	args    []any
}

type wording struct{ english, chinese string }

// New defines a text.
func New(english, chinese string) Phrase {
	return Phrase{wording: &wording{english, chinese}}
}

// With returns the text with arguments. Phrases among them follow its language.
func (p Phrase) With(args ...any) Phrase {
	p.args = args
	return p
}

// Is reports whether target is the same text, whatever the arguments.
func (p Phrase) Is(target error) bool {
	other, ok := target.(Phrase)
	return ok && other.in(English) == p.in(English)
}

// Of returns the phrase that err is or wraps, or else its message as a phrase.
func Of(err error) Phrase {
	if p, ok := errors.AsType[Phrase](err); ok {
		return p
	}
	return Verbatim.With(err.Error())
}

// Markdown returns the phrase for a chat message.
func (p Phrase) Markdown(lang Language) string { return p.format(lang, true) }

// Plain returns the phrase for a button, a toast or a terminal.
func (p Phrase) Plain(lang Language) string { return p.format(lang, false) }

// MarkdownLines returns phrases for a chat message, one to a line.
func MarkdownLines(lang Language, lines ...Phrase) string { return join(lang, true, lines) }

// PlainLines returns phrases for a toast or a terminal, one to a line.
func PlainLines(lang Language, lines ...Phrase) string { return join(lang, false, lines) }

func join(lang Language, markup bool, lines []Phrase) string {
	text := make([]string, len(lines))
	for i, line := range lines {
		text[i] = line.format(lang, markup)
	}
	return strings.Join(text, "\n")
}

func (p Phrase) Error() string { return p.Plain(English) }

func (p Phrase) in(lang Language) string {
	switch {
	case p.wording == nil:
		return ""
	case lang == Chinese:
		return p.wording.chinese
	default:
		return p.wording.english
	}
}

func (p Phrase) format(lang Language, markup bool) string {
	text := p.in(lang)
	if !markup {
		text = strings.NewReplacer("**", "", "`", `"`).Replace(text)
	}
	args := make([]any, len(p.args))
	for i, value := range p.args {
		args[i] = argument{value, lang, markup}
	}
	return fmt.Sprintf(text, args...)
}

type argument struct {
	value  any
	lang   Language
	markup bool
}

func (a argument) Format(w fmt.State, verb rune) {
	_, _ = io.WriteString(w, a.text(verb)) // fmt's buffer takes everything
}

// text formats the value only once, or the cost would double with each phrase within another.
func (a argument) text(verb rune) string {
	if err, isError := a.value.(error); isError && verb != 'q' {
		return Of(err).format(a.lang, a.markup)
	}
	switch text := fmt.Sprint(a.value); {
	case verb == 'q' && a.markup:
		return markdown.Code(text)
	case verb == 'q':
		return `"` + text + `"`
	case a.markup:
		return markdown.Escape(text)
	default:
		return text
	}
}

// Verbatim shows its one argument as it is.
var Verbatim = New("%s", "%s")
