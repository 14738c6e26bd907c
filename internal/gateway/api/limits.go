package api

import (
	"strings"

	"github.com/acpbot/acpbot/internal/locale"
)

const (
	// MaxBody is the longest request, in bytes.
	MaxBody = 8 << 20
	// MaxPromptBody is the longest that may carry files.
	MaxPromptBody = 80 << 20
	// MaxUploads is how many bytes of files that leaves room for, in Base64.
	MaxUploads = MaxPromptBody / 4 * 3
	// maxSignIn is the longest that needs no token.
	maxSignIn = 4 << 10
)

// BodyLimit returns the longest request that a path takes.
func BodyLimit(path string) int64 {
	switch {
	case path == "/api/signin":
		return maxSignIn
	case strings.HasSuffix(path, "/prompts"), strings.HasPrefix(path, "/api/web/"):
		return MaxPromptBody
	default:
		return MaxBody
	}
}

// TooLarge is the refusal of a request over a limit.
func TooLarge(limit int64) locale.Phrase { return locale.BodyTooLarge.With(limit >> 10) }
