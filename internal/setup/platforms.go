package setup

import (
	"context"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/acpbot/acpbot/internal/cli"
	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/locale"
)

const noPlatform = "none"

func (w *wizard) choosePlatforms(ctx context.Context) error {
	var all []*section
	var names, ready []string
	for _, p := range w.blanks() {
		s := newSection(p)
		all, names = append(all, s), append(names, s.name)
		if slices.ContainsFunc(s.credentials, func(c credential) bool { return c.value != "" }) {
			ready = append(ready, s.name)
		}
	}
	given := strings.Join(w.Platforms, " ")
	if given == "" && w.Unattended {
		given = strings.Join(ready, " ")
	}
	chosen, err := matchPlatforms(given, names)
	if err != nil {
		return cli.Usage(err)
	}
	if given == "" && !w.Unattended {
		if chosen, err = w.askPlatforms(ctx, names, ready); err != nil {
			return err
		}
	}
	// A fault in the environment or the flags is reported now, before anyone fetches a token.
	others := slices.DeleteFunc(w.blanks(), func(p Platform) bool { return slices.Contains(chosen, string(p.Name())) })
	if _, err := w.load(w.draft, others...); err != nil {
		return err
	}
	w.draft.sections = slices.DeleteFunc(all, func(s *section) bool { return !slices.Contains(chosen, s.name) })
	return cli.Usage(w.applySettings())
}

func (w *wizard) askPlatforms(ctx context.Context, names, ready []string) ([]string, error) {
	for {
		answer, err := w.ask(ctx, locale.SetupPlatforms, strings.Join(ready, " "), verbatim(names)...)
		if err != nil {
			return nil, err
		}
		if chosen, err := matchPlatforms(answer, names); err != nil {
			w.say(locale.Of(err))
		} else if answer != "" {
			return chosen, nil
		}
	}
}

// matchPlatforms reads a list of names and numbers, however they are separated.
func matchPlatforms(list string, names []string) (chosen []string, err error) {
	for word := range strings.FieldsFuncSeq(list, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if i := match(word, names); i >= 0 {
			chosen = append(chosen, names[i])
		} else if !strings.EqualFold(word, noPlatform) {
			return nil, locale.SetupUnknown.With(word, strings.Join(names, ", ")+", "+noPlatform)
		}
	}
	return chosen, nil
}

func (w *wizard) applySettings() error {
	form := regexp.MustCompile(`^(\w+)\.(\w+)=(.+)$`)
	for _, text := range w.Settings {
		parts := form.FindStringSubmatch(text)
		i := slices.IndexFunc(w.draft.sections, func(s *section) bool { return parts != nil && s.name == parts[1] })
		if i < 0 {
			return locale.SetupBadSetting
		}
		s, key := w.draft.sections[i], parts[2]
		if j := slices.IndexFunc(s.credentials, func(c credential) bool { return c.Key == key }); j >= 0 {
			return locale.SetupSecretFlag.With(s.credentials[j].Variable)
		}
		s.settings[key] = parts[3]
	}
	return nil
}

func newSection(p Platform) *section {
	s := &section{name: string(p.Name()), guide: p.Guide(), settings: map[string]string{}}
	for _, c := range config.Credentials(p) {
		s.credentials = append(s.credentials, credential{c, tidyToken(os.Getenv(c.Variable))})
	}
	return s
}

// tidyToken removes what is often copied along with a token: spaces, quotes and the scheme of a header.
func tidyToken(pasted string) string {
	words := strings.FieldsFunc(pasted, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.In(r, unicode.Cf, unicode.Quotation_Mark) || r == '`'
	})
	if len(words) > 1 && (strings.EqualFold(words[0], "Bot") || strings.EqualFold(words[0], "Bearer")) {
		words = words[1:]
	}
	return strings.Join(words, " ")
}
