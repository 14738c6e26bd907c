package commands

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
)

// Recognise returns what follows "/acp" if a message is a command. After a mention, the slash may be left out.
func Recognise(m *chat.Message) (line string, ok bool) {
	s := scanner{m.Text}
	const longest = 4 * len("／ａｃｐ")
	word := s.bare()
	if len(word) > longest {
		return "", false
	}
	word = fold(word)
	return s.rest, word == "/acp" || word == "acp" && m.Mentioned
}

// fold undoes what keyboards do to a keyword: capitals, full-width letters, invisible marks.
func fold(word string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(word))
}

// hyphenate undoes a keyboard's dashes within a keyword or an ID.
func hyphenate(word string) string {
	return strings.Map(func(r rune) rune {
		if isDash(r) {
			return '-'
		}
		return r
	}, word)
}

// respell undoes a keyboard's dashes and full-width letters in a name whose capitals may count.
func respell(name string) string { return hyphenate(norm.NFKC.String(name)) }

func sameName(name, typed string) bool { return hyphenate(fold(name)) == hyphenate(fold(typed)) }

func isGap(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

func isDash(r rune) bool { return unicode.Is(unicode.Pd, r) || r == '−' }

// Keyboards pair quotes by language and by guesswork, so any of a family closes any other.
var quoteFamilies = []string{`"“”„‟＂«»`, `'‘’‚‛＇`, "`", "「」『』"}

// A scanner cuts words off a command line. What it has not reached keeps its characters.
type scanner struct{ rest string }

// more skips gaps, and reports whether anything is left.
func (s *scanner) more() bool {
	s.rest = strings.TrimLeftFunc(s.rest, func(r rune) bool { return isGap(r) || unicode.Is(unicode.Bidi_Control, r) })
	return s.rest != ""
}

// bare takes all up to the next gap.
func (s *scanner) bare() string {
	s.more()
	return s.until(isGap)
}

func (s *scanner) until(end func(rune) bool) string {
	i := strings.IndexFunc(s.rest, end)
	if i < 0 {
		i = len(s.rest)
	}
	word := s.rest[:i]
	s.rest = s.rest[i:]
	return word
}

// quotes returns the family of the quote that comes next, or "".
func (s *scanner) quotes() string {
	first, _ := utf8.DecodeRuneInString(s.rest)
	for _, family := range quoteFamilies {
		if strings.ContainsRune(family, first) {
			return family
		}
	}
	return ""
}

// word takes a quoted or bare word. A quote only closes before a gap, so an apostrophe is safe.
func (s *scanner) word() (string, error) {
	family := s.quotes()
	if family == "" {
		return s.until(isGap), nil
	}
	_, size := utf8.DecodeRuneInString(s.rest)
	inner := s.rest[size:]
	for i, r := range inner {
		if !strings.ContainsRune(family, r) {
			continue
		}
		after := inner[i+utf8.RuneLen(r):]
		if next, _ := utf8.DecodeRuneInString(after); after == "" || isGap(next) {
			s.rest = after
			return inner[:i], nil
		}
	}
	return "", locale.OpenQuote.With(s.rest[:size])
}

// text takes all that is left, without the quotes if they enclose the whole of it.
func (s *scanner) text() string {
	s.more()
	all := strings.TrimRightFunc(s.rest, isGap)
	if family := s.quotes(); family != "" && family != "`" {
		if inner, err := s.word(); err == nil && !s.more() {
			return inner
		}
	}
	return all
}

// flag takes a flag's name if one comes next. The name of "--" is empty.
func (s *scanner) flag() (name string, ok bool) {
	undashed := strings.TrimLeftFunc(s.rest, isDash)
	dashes := s.rest[:len(s.rest)-len(undashed)]
	next, _ := utf8.DecodeRuneInString(undashed)
	alone := undashed == "" || isGap(next)
	if dashes == "" || alone && dashes == "-" || !alone && !unicode.IsLetter(next) {
		return "", false
	}
	s.rest = undashed
	return fold(s.until(func(r rune) bool { return isGap(r) || isEquals(r) })), true
}

func isEquals(r rune) bool { return r == '=' || r == '＝' }

// equals takes the sign that joins a flag to its value, if it comes next.
func (s *scanner) equals() bool {
	next, size := utf8.DecodeRuneInString(s.rest)
	if isEquals(next) {
		s.rest = s.rest[size:]
	}
	return isEquals(next)
}
