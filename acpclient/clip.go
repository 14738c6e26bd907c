package acpclient

import "strings"

// head returns the first limit bytes of text, in whole characters, and marks a cut.
func head(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// tail returns the last limit bytes of text, in whole characters, and marks a cut.
func tail(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return "…" + strings.ToValidUTF8(text[len(text)-limit:], "")
}
