package config

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
)

// minSecretLength keeps values such as "true" from being masked in every answer.
const minSecretLength = 8

var (
	credentialName = regexp.MustCompile(`(?i)(API_?KEY|TOKEN|SECRET|PASSWORD)(_|$)`)
	// locationName matches a variable that only says where a credential is.
	locationName = regexp.MustCompile(`(?i)_(FILE|DIR|PATH)$`)
)

// A credential is a secret, with the key of the setting that holds it.
type credential struct{ key, value string }

func looksSecret(variable, value string) bool {
	return len(value) >= minSecretLength && credentialName.MatchString(variable) && !locationName.MatchString(variable)
}

// collectSecrets sets Secrets, and refuses those that a harness could read.
func (l *loader) collectSecrets() error {
	if !l.cfg.DirHidden {
		if err := l.checkExposed(); err != nil {
			return err
		}
	}
	var secrets []string
	for _, c := range l.credentials {
		if strings.HasSuffix(c.key, ".proxy") || strings.HasSuffix(c.key, ".api_url") {
			secrets = append(secrets, passwordSecret(c.value))
		} else {
			secrets = append(secrets, c.value)
		}
	}
	for _, entry := range os.Environ() {
		variable, value, _ := strings.Cut(entry, "=")
		secrets = append(secrets, secretIn(variable, value))
	}
	for variable, value := range l.env.dotenv {
		secrets = append(secrets, secretIn(variable, value))
	}
	for _, agent := range l.cfg.Agents {
		for variable, value := range agent.Env {
			secrets = append(secrets, secretIn(variable, value))
		}
	}
	slices.Sort(secrets)
	l.cfg.Secrets = slices.DeleteFunc(slices.Compact(secrets), func(s string) bool { return s == "" })
	return nil
}

// secretIn returns what to mask of a variable's value, which may be nothing.
func secretIn(variable, value string) string {
	value = strings.TrimSpace(value)
	if looksSecret(variable, value) {
		return value
	}
	if !strings.HasSuffix(strings.ToUpper(variable), "_PROXY") {
		return ""
	}
	if !strings.Contains(value, "://") {
		value = "http://" + value
	}
	u, err := url.Parse(value)
	if err != nil {
		return ""
	}
	password, _ := u.User.Password()
	return passwordSecret(password)
}

// passwordSecret masks a short password only within a URL, since elsewhere it may be an ordinary word.
func passwordSecret(password string) string {
	if password == "" || len(password) >= minSecretLength {
		return password
	}
	return url.UserPassword("", password).String() + "@"
}

// checkExposed applies the rules for a directory that harnesses can see. They could read its
// .env, and perhaps write it, so nothing may come from there.
func (l *loader) checkExposed() error {
	reason := fmt.Sprintf("%s cannot be hidden from harnesses, which need %s", l.cfg.Dir, l.neededWithin(l.cfg.Dir))
	place := cmp.Or(l.defaultDir, "a directory of its own")
	if l.cfg.Dir == l.defaultDir {
		place = "a directory of its own"
	}
	if len(l.env.used) > 0 {
		return fmt.Errorf("%s: %s; move the configuration and its .env to %s, or move %s from the .env to the environment",
			l.env.file, reason, place, l.env.used[0])
	}
	for _, c := range l.credentials {
		if text := l.origins[c.key].text; text != "" && !variableSecret.MatchString(text) {
			return l.errorf(c.key, "this is a secret, and %s; move the file to %s, or write ${NAME} here and set that variable in the environment",
				reason, place)
		}
	}
	return nil
}

// variableSecret matches a value that is one reference, or a URL whose password is.
var variableSecret = regexp.MustCompile(`^\s*\$\{\w+\}\s*$|[:/]\$\{\w+\}@`)
