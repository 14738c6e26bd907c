package markdown

import "strings"

// Escape returns Markdown that reads as text, letter for letter, on one line.
func Escape(text string) string {
	var b strings.Builder
	b.Grow(len(text))
	digits := true
	for _, r := range text {
		switch {
		case r == '\n' || r == '\r':
			r = ' '
		case strings.ContainsRune("\\`*_~[]<>&|#", r), digits && strings.ContainsRune("-+=.)", r):
			b.WriteByte('\\')
		}
		// Only at the start of a line can these marks open a list or underline a heading.
		digits = digits && (r == ' ' || '0' <= r && r <= '9')
		b.WriteRune(r)
	}
	return b.String()
}

// Code returns text as a code span on one line.
func Code(text string) string {
	text = strings.NewReplacer("\n", " ", "\r", " ").Replace(text)
	if strings.TrimSpace(text) == "" {
		return "` `"
	}
	ticks := strings.Repeat("`", longestTicks(text)+1)
	if strings.Trim(text, "` ") != text {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// Fence returns text as a code block that nothing in it can close.
func Fence(language, text string) string {
	ticks := strings.Repeat("`", max(3, longestTicks(text)+1))
	return ticks + language + "\n" + strings.TrimSuffix(text, "\n") + "\n" + ticks
}

func longestTicks(text string) int {
	longest, run := 0, 0
	for i := range len(text) {
		if text[i] != '`' {
			run = 0
			continue
		}
		run++
		longest = max(longest, run)
	}
	return longest
}
