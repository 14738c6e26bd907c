package config

import (
	"cmp"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/acpbot/acpbot/chat"
)

const useID = `use the ID that "/acp whoami" shows, not a name`

var (
	userID = regexp.MustCompile(`^[\w-]+$`)
	// unbraced matches $NAME, which is more likely a mistaken variable than a credential.
	unbraced = regexp.MustCompile(`^\$[A-Z_]+$`)
	// mispasted matches what no platform's credential contains.
	mispasted = regexp.MustCompile(`[^!-~]|["']`)
)

func (l *loader) checkSections() error {
	for _, s := range l.sections {
		name, common := string(s.Name()), s.Common()
		if err := l.fillSection(s); err != nil {
			return err
		}
		if !common.Enabled {
			continue
		}
		common.APIURL = strings.TrimRight(common.APIURL, "/ ")
		err := cmp.Or(
			l.checkIDs(name+".admins", common.Admins),
			l.checkIDs(name+".users", common.Users),
			l.checkURL(name+".api_url", &common.APIURL, "https", "http"),
			l.checkURL(name+".proxy", &common.Proxy, "http", "https", "socks5", "socks5h"),
		)
		if err != nil {
			return err
		}
		if v, ok := s.(interface{ Validate() error }); ok {
			if err := v.Validate(); err != nil {
				return l.errorf(name, "%w", err)
			}
		}
	}
	return nil
}

// fillSection takes what the file left out from the environment, and sets Enabled.
func (l *loader) fillSection(s Section) error {
	name := string(s.Name())
	_, enabled := l.origins[name]
	var missing []field
	for _, f := range fieldsOf(reflect.ValueOf(s).Elem()) {
		key := childKey(name, f.name)
		if f.variable != "" {
			value := f.value.String()
			if value == "" {
				value, _ = l.env.lookup(f.variable)
			}
			value = strings.TrimSpace(value)
			f.value.SetString(value)
			if value == "" {
				missing = append(missing, f)
			} else {
				enabled = true
			}
		}
		if secret, ok := reflect.TypeAssert[Secret](f.value); ok && secret != "" {
			if err := l.checkSecret(key, secret); err != nil {
				return err
			}
			l.cfg.PlatformSecrets = append(l.cfg.PlatformSecrets, string(secret))
		}
	}
	s.Common().Enabled = enabled
	if enabled && len(missing) > 0 {
		f := missing[0]
		return l.errorf(name, "%q is missing; set that key, or %s in the environment or in %s", f.name, f.variable, l.env.file)
	}
	return nil
}

// checkSecret refuses a credential that was pasted wrongly, and has any other masked.
func (l *loader) checkSecret(key string, secret Secret) error {
	switch {
	case unbraced.MatchString(string(secret)):
		return l.errorf(key, "write a variable with braces, as ${NAME}")
	case mispasted.MatchString(string(secret)):
		return l.errorf(key, "this has a space, a quote or a character outside ASCII; copy it again, with nothing around it")
	case secret != "":
		l.noteSecrets(key, string(secret))
	}
	return nil
}

func (l *loader) checkIDs(key string, ids []chat.UserID) error {
	for i, id := range ids {
		switch {
		case strings.Contains(string(id), "@"):
			return l.errorf(itemKey(key, i), useID)
		case !userID.MatchString(string(id)):
			return l.errorf(itemKey(key, i), `not an ID; list each one as "/acp whoami" shows it, as in [1001, 1002]`)
		}
	}
	return nil
}

func (l *loader) checkURL(key string, address *string, schemes ...string) error {
	if *address = strings.TrimSpace(*address); *address == "" {
		return nil
	}
	u, err := url.Parse(*address)
	if err != nil || !slices.Contains(schemes, u.Scheme) || u.Hostname() == "" || u.RawQuery != "" || u.Fragment != "" {
		return l.errorf(key, "expected a URL such as %s://host:port, with the scheme %s, and any password percent-encoded",
			schemes[0], strings.Join(schemes, " or "))
	}
	l.noteSecrets(key, passwordIn(*address)...)
	return nil
}
