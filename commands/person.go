package commands

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/access"
	"github.com/acpbot/acpbot/internal/locale"
)

// pastedID finds an ID in a raw mention, or amid the marks that get copied with it.
const pastedID = "^(?:<@!?([\\w-]+)(?:\\|[^>]*)?>|[`\"'(]*([\\w-]+)[`\"').,;。]*)$"

// idForms are the forms that IDs take. A platform keeps to one.
var idForms = []string{`^[1-9]\d{0,19}$`, `^[UW][A-Z\d]{2,30}$`, `^ou_\w{1,60}$`}

// pastedPerson reads an ID on the asker's platform. It must have the form of the asker's own,
// so that a name is never taken for one. "@name" is refused since anyone can choose any name.
func pastedPerson(text string, asker chat.Person) (chat.Person, bool) {
	text = strings.TrimFunc(norm.NFKC.String(text), func(r rune) bool { return unicode.Is(unicode.Cf, r) })
	found := regexp.MustCompile(pastedID).FindStringSubmatch(strings.TrimPrefix(text, string(asker.Platform)+":"))
	if found == nil {
		return chat.Person{}, false
	}
	id := found[1] + found[2]
	for _, pattern := range idForms {
		if form := regexp.MustCompile(pattern); form.MatchString(string(asker.ID)) && !form.MatchString(id) {
			return chat.Person{}, false
		}
	}
	return chat.Person{Platform: asker.Platform, ID: chat.UserID(id)}, true
}

// ParsePerson reads "platform:id", or the name of someone who uses only the gateway.
func (e *Env) ParsePerson(text string) (chat.Person, error) {
	platform, id, qualified := strings.Cut(strings.TrimSpace(text), ":")
	if !qualified {
		platform, id = string(access.Web), platform
	}
	p := chat.Person{Platform: chat.Platform(fold(platform)), ID: chat.UserID(id)}
	if !e.Outbox.Serves(p.Platform) || !regexp.MustCompile(`^[\w-]{1,64}$`).MatchString(id) {
		return chat.Person{}, locale.BadPerson.With(brief(text))
	}
	return p, nil
}
