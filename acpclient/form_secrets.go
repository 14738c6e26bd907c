package acpclient

import (
	"regexp"
	"strings"
)

const (
	secretEnglish = `\b(pass ?(word|phrase|code)|passwd|secret|token|credentials?|pin|otp|cvv|cvc` +
		`|(api|access|private|secret|ssh|signing) ?key|(seed|recovery) phrase|card number` +
		`|(verification|security|recovery|one time|2fa|mfa) code)`
	secretChinese = `(密码|口令|密钥|私钥|令牌|验证码)`
)

// A secret counts only at the end of its phrase: a "token limit" is none.
var (
	secretLabel  = regexp.MustCompile(`(?i)(` + secretEnglish + `|` + secretChinese + `)( value)?\s*([(（].*)?[:：?？*\s]*$`)
	secretDemand = regexp.MustCompile(`(?i)\b(enter|paste|provide|type|send|give me|what is|what's)( \w+){0,4} ` +
		secretEnglish + `($|[.,:?!]| (for|to|of|here|below)\b)` +
		`|(输入|提供|粘贴)[^，。]{0,16}` + secretChinese + `($|[，。：？])`)

	camelHump  = regexp.MustCompile(`([a-z])([A-Z])`)
	separators = strings.NewReplacer("_", " ", "-", " ")
)

func (w wireField) markedSecret() bool {
	return w.Format == "password" || w.WriteOnly || w.Meta.Codex.IsSecret
}

// collectsSecret judges a typed field by its wording and its form's message, since ACP has no mark for a secret.
func (f Field) collectsSecret(message string) bool {
	if f.Choices != nil {
		return false
	}
	name := camelHump.ReplaceAllString(f.Name, "$1 $2")
	return says(secretLabel, name, f.Title) || says(secretDemand, f.Title, f.Description, message)
}

func says(pattern *regexp.Regexp, texts ...string) bool {
	for _, text := range texts {
		if pattern.MatchString(separators.Replace(head(text, maxDetail))) {
			return true
		}
	}
	return false
}
