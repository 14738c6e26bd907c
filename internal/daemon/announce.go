package daemon

import (
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/access"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/store"
)

// announce tells the operator what is running, and how to get in where nobody is an admin.
func (r *run) announce(out io.Writer) error {
	var names []string
	var lines []locale.Phrase
	for _, p := range r.platforms {
		name := p.Adapter.Platform()
		names = append(names, string(name))
		if r.env.Roster.HasAdmin(name) {
			continue
		}
		code, err := access.IssueCode(r.env.Store, name)
		if err != nil {
			return err
		}
		lines = append(lines, locale.StartPairing.With(name, present.Duration(access.CodeLifetime), code))
	}
	way, err := r.wayToPage(out)
	if err != nil {
		return err
	}
	return r.tell(out, append(lines, way, r.workspaces(), locale.StartRunning.With(strings.Join(names, ", "), r.env.DefaultAgent()))...)
}

// wayToPage gives a link that signs in, unless it would go to a log although there is another way in.
func (r *run) wayToPage(out io.Writer) (locale.Phrase, error) {
	tokens, err := r.env.Store.Tokens("")
	signedIn := slices.ContainsFunc(tokens, func(t store.Token) bool { return t.Kind == store.BrowserToken })
	file, _ := out.(*os.File)
	if err != nil || !term.IsTerminal(int(file.Fd())) && (signedIn || len(r.Installation.platforms) > 0) {
		return locale.StartPage.With(r.gateway.URL()), err
	}
	token, err := r.gateway.Issue(chat.Person{}, access.Local, store.LinkToken)
	return locale.StartLink.With(present.Duration(access.CodeLifetime), token.Link), err
}
