package access

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"time"

	"github.com/acpbot/acpbot/chat"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/policy"
	"github.com/acpbot/acpbot/internal/store"
)

// Web is the platform of the people who are known only to the gateway.
const Web chat.Platform = "web"

// Local is whoever can read the data directory. They are always an admin.
var Local = chat.Person{Platform: Web, ID: "local"}

var lifetimes = map[store.TokenKind]time.Duration{store.LinkToken: CodeLifetime, store.BrowserToken: 30 * 24 * time.Hour}

func hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// Issue makes a token for someone who has a role. It commits b.
func (r *Roster) Issue(b *store.Batch, by, p chat.Person, kind store.TokenKind) (_ store.Token, secret string, err error) {
	if r.role(p) == policy.Stranger {
		return store.Token{}, "", locale.UserUnknown.With(p)
	}
	secret = "acpbot_" + rand.Text()
	token := store.Token{SHA256: hash(secret), Kind: kind, Person: p, Created: time.Now(), Lifetime: lifetimes[kind]}
	b.AddToken(token)
	b.Audit(by, store.AuditAddToken, "", string(kind)+" "+token.ID()+" for "+p.String())
	return token, secret, r.store.Commit(b)
}

// Token returns the token with a secret, if it is valid, of one of the kinds, and its person has a role.
func (r *Roster) Token(secret string, kinds ...store.TokenKind) (store.Token, error) {
	found, err := r.store.Tokens(hash(secret))
	switch {
	case err != nil:
		return store.Token{}, err
	case len(found) == 0 || !slices.Contains(kinds, found[0].Kind) || r.role(found[0].Person) == policy.Stranger:
		return store.Token{}, locale.BadToken
	}
	return found[0], nil
}

// SignIn trades a link's code for a browser's token. The person's other links end too, since logs may hold them.
func (r *Roster) SignIn(code string) (_ store.Token, secret string, err error) {
	r.changing.Lock()
	defer r.changing.Unlock()
	link, err := r.Token(code, store.LinkToken)
	if err != nil {
		return store.Token{}, "", err
	}
	var b store.Batch
	b.DeleteTokens(link.Person, store.LinkToken)
	return r.Issue(&b, link.Person, link.Person, store.BrowserToken)
}

// Revoke ends the token with an ID, or all the tokens of a person.
func (r *Roster) Revoke(by chat.Person, which string) error {
	tokens, err := r.store.Tokens("")
	if err != nil {
		return err
	}
	var b store.Batch
	for _, t := range tokens {
		if which == t.ID() || which == t.Person.String() || t.Person == (chat.Person{Platform: Web, ID: chat.UserID(which)}) {
			b.DeleteToken(t)
			b.Audit(by, store.AuditRemoveToken, "", string(t.Kind)+" "+t.ID()+" for "+t.Person.String())
		}
	}
	if b.Empty() {
		return locale.UnknownToken.With(which)
	}
	b.After(r.narrowed)
	return r.store.Commit(&b)
}
