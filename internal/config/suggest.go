package config

import (
	"fmt"
	"strings"

	"github.com/acpbot/acpbot/internal/spelling"
)

// suggest returns the fix for a word that is not among choices.
func suggest(word string, choices []string) string {
	if best := spelling.Closest(word, choices); best != "" {
		return fmt.Sprintf("did you mean %q?", best)
	}
	return "use one of: " + strings.Join(choices, ", ")
}
