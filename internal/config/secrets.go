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
	// urlPassword is more lenient than url.Parse, since a proxy that does not parse is quoted in errors.
	urlPassword = regexp.MustCompile(`^[^:@]*:(.+)@`)
	// variableSecret matches a value that is one reference, perhaps after a scheme such as "Bearer",
	// or a URL or flag whose password or parameter is.
	variableSecret = regexp.MustCompile(`^\s*([\w-]+: )?(\w+ )?\$\{\w+\}\s*$|[:/]\$\{\w+\}@|=\$\{\w+\}(&|$)`)
)

// noteSecrets records what the setting key holds that must be masked.
func (l *loader) noteSecrets(key string, secrets ...string) {
	if len(secrets) > 0 {
		l.secretKeys = append(l.secretKeys, key)
		l.cfg.Secrets = append(l.cfg.Secrets, secrets...)
	}
}

// noteVariable is noteSecrets for a variable that a harness will get.
func (l *loader) noteVariable(key, variable, value string) error {
	for _, secret := range l.cfg.PlatformSecrets {
		if len(secret) >= minSecretLength && strings.Contains(value, secret) {
			return l.errorf(key, "this would give a harness the bot's own credential; remove it, or create another for the harness")
		}
	}
	l.noteSecrets(key, secretsIn(variable, value)...)
	return nil
}

// collectSecrets adds the environment's secrets to those of the settings.
func (l *loader) collectSecrets() error {
	secrets := l.cfg.Secrets
	for _, entry := range os.Environ() {
		variable, value, _ := strings.Cut(entry, "=")
		secrets = append(secrets, secretsIn(variable, value)...)
	}
	for variable, value := range l.env.dotenv {
		secrets = append(secrets, secretsIn(variable, value)...)
	}
	slices.Sort(secrets)
	l.cfg.Secrets = slices.Compact(secrets)
	return nil
}

// secretsIn returns what to mask of a variable's value.
func secretsIn(variable, value string) []string {
	value = strings.TrimSpace(value)
	switch {
	case strings.HasSuffix(strings.ToUpper(variable), "_PROXY"):
		return passwordIn(value)
	case len(value) >= minSecretLength && credentialName.MatchString(variable) && !locationName.MatchString(variable):
		return []string{value}
	}
	return nil
}

// passwordIn returns an address's password, as it is written and as it is meant.
// A short one is masked only within a URL, since elsewhere it may be an ordinary word.
func passwordIn(address string) []string {
	if _, rest, ok := strings.Cut(address, "://"); ok {
		address = rest
	}
	match := urlPassword.FindStringSubmatch(address)
	if match == nil {
		return nil
	}
	written := match[1]
	meant, _ := url.PathUnescape(written)
	if meant = cmp.Or(meant, written); len(meant) < minSecretLength {
		return []string{":" + written + "@", url.UserPassword("", meant).String() + "@"}
	}
	return []string{written, meant}
}

// checkExposure refuses secrets that lie where a harness could read them.
// It could perhaps also write a .env there, so nothing at all may come from one.
func (l *loader) checkExposure() error {
	if fault := l.exposure(l.env.file); fault != "" && len(l.env.used) > 0 {
		return fmt.Errorf("%s: %s, or move %s from the .env to the environment", l.env.file, fault, l.env.used[0])
	}
	fault := l.exposure(l.cfg.File)
	for _, key := range l.secretKeys {
		if text := l.origins[key].text; fault != "" && text != "" && !variableSecret.MatchString(text) {
			return l.errorf(key, "this is a secret, and %s, or write ${NAME} here and set that variable in the environment", fault)
		}
	}
	return nil
}

// exposure says why the directory of file stays visible and how to mend that, or nothing if it is hidden.
func (l *loader) exposure(file string) string {
	switch dir := l.cfg.Dir; {
	case !l.cfg.DirHidden:
		place := l.defaultDir
		if place == "" || place == dir {
			place = "a directory of its own"
		}
		return fmt.Sprintf("%s cannot be hidden from harnesses, which need %s; move the configuration to %s", dir, l.neededWithin(dir), place)
	case !holds(dir, file):
		return fmt.Sprintf("the file is linked from a directory that harnesses can see; put the file itself in %s", dir)
	}
	return ""
}
