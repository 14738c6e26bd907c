package present

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/acpbot/acpbot/chat"
)

// Name returns what to call a person.
func Name(user chat.User) string { return Brief(cmp.Or(user.Name, string(user.ID)), 64) }

// Duration returns a time span as people write it, such as "1h 5m" or "12s".
func Duration(d time.Duration) string {
	seconds := int(d.Round(time.Second).Seconds())
	units := []struct {
		seconds int
		suffix  string
	}{{86400, "d"}, {3600, "h"}, {60, "m"}, {1, "s"}}
	for i, unit := range units[:3] {
		if seconds < unit.seconds {
			continue
		}
		text := fmt.Sprint(seconds/unit.seconds, unit.suffix)
		if rest := seconds % unit.seconds / units[i+1].seconds; rest > 0 {
			text += fmt.Sprint(" ", rest, units[i+1].suffix)
		}
		return text
	}
	return fmt.Sprint(seconds, "s")
}

// Brief returns the beginning of text on one line, with nothing hidden in it.
func Brief(text string, units int) string {
	head, whole := clip(strings.TrimSpace(text), units)
	head = reveal(strings.Join(strings.Fields(head), " "))
	if !whole {
		head += "…"
	}
	return head
}

// clip returns as much of text as fits so many UTF-16 units, which is how platforms count.
func clip(text string, units int) (head string, whole bool) {
	for i, r := range text {
		if units -= utf16.RuneLen(r); units < 0 {
			return text[:i], false
		}
	}
	return text, true
}

// reveal spells out the characters that could make a change look like another.
func reveal(text string) string {
	if !strings.ContainsFunc(text, hidden) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\r':
			b.WriteRune('␍')
		case hidden(r):
			fmt.Fprintf(&b, "⟨%U⟩", r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

func hidden(r rune) bool {
	if r <= '~' {
		return r < ' ' && r != '\n' && r != '\t'
	}
	const brailleBlank = '\u2800'
	return !unicode.IsPrint(r) || r == brailleBlank || unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}
