package telegramtest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/acpbot/acpbot/adapters/adaptertest"
)

// Limits on text: after parsing in UTF-16 units, and before it in bytes.
const (
	maxText    = 4096
	maxCaption = 1024
	maxToast   = 200
	maxMarkup  = 32768
)

func width(s string) int {
	n := 0
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }

// formatted builds a text and its entities.
type formatted struct {
	text     strings.Builder
	units    int
	entities []entity
}

func (f *formatted) write(s string) {
	f.text.WriteString(s)
	f.units += width(s)
}

// end adds an entity that reaches to the end of the text so far.
func (f *formatted) end(e entity) {
	if e.Length = f.units - e.Offset; e.Length > 0 {
		f.entities = append(f.entities, e)
	}
}

// detectors find what Telegram makes tappable in plain text: the first group of each
// pattern, unless the second matches. An earlier detector wins.
var detectors = []struct {
	kind, needs string
	pattern     *regexp.Regexp
}{
	{"url", "://", regexp.MustCompile(`(https?://[^\s<>"]*[^\s<>".,:;!?)])()`)},
	{"bot_command", "/", regexp.MustCompile(`(?:^|[^\pL\pN_/<>])(/\w{1,64}(?:@\w{3,32})?)([\pL\pN_/<>]?)`)},
	{"mention", "@", regexp.MustCompile(`(?:^|[^\pL\pN_])(@\w{4,32})([\pL\pN_]?)`)},
}

// finish adds the entities that Telegram detects by itself.
func (f *formatted) finish() (string, []entity) {
	text := f.text.String()
	for _, d := range detectors {
		if !strings.Contains(text, d.needs) {
			continue
		}
		for _, at := range d.pattern.FindAllStringSubmatchIndex(text, -1) {
			found := entity{Type: d.kind, Offset: width(text[:at[2]]), Length: width(text[at[2]:at[3]])}
			if at[4] == at[5] && !slices.ContainsFunc(f.entities, found.hiddenBy) {
				f.entities = append(f.entities, found)
			}
		}
	}
	slices.SortStableFunc(f.entities, func(a, b entity) int {
		return cmp.Or(cmp.Compare(a.Offset, b.Offset), cmp.Compare(b.Length, a.Length))
	})
	return text, f.entities
}

func (e entity) hiddenBy(other entity) bool {
	return exclusive(other.Type) && e.Offset < other.Offset+other.Length && other.Offset < e.Offset+e.Length
}

// exclusive reports whether an entity is of a kind that cannot overlap another such.
func exclusive(kind string) bool {
	return slices.Contains([]string{"code", "pre", "text_link", "url", "mention", "bot_command"}, kind)
}

// readText parses a request's text or caption, and works out what it does to its readers.
func readText(req *request, field string, limit int) (adaptertest.Content, []entity, error) {
	c := adaptertest.Content{Markup: req.fields[field]}
	var f formatted
	var err error
	switch mode := req.fields["parse_mode"]; {
	case !utf8.ValidString(c.Markup):
		err = violation("strings must be encoded in UTF-8")
	case len(c.Markup) > maxMarkup:
		err = violation("text is too long")
	case strings.EqualFold(mode, "HTML"):
		err = parseHTML(&f, c.Markup)
	case mode == "":
		f.write(c.Markup)
	default:
		err = violation("unsupported parse_mode")
	}
	if err != nil {
		return c, nil, err
	}
	text, entities := f.finish()
	if c.Text = strings.TrimSpace(text); width(c.Text) > limit {
		return c, nil, violation("message is too long")
	}
	var preview struct {
		Disabled bool `json:"is_disabled"`
	}
	if err := req.object("link_preview_options", &preview); err != nil {
		return c, nil, err
	}
	c.Pings, c.Previews = effects(text, entities)
	if preview.Disabled || field == "caption" {
		c.Previews = nil
	}
	return c, entities, nil
}

func effects(text string, entities []entity) (pings, links []string) {
	units := utf16.Encode([]rune(text))
	for _, e := range entities {
		covered := string(utf16.Decode(units[e.Offset : e.Offset+e.Length]))
		switch id, names := strings.CutPrefix(e.URL, "tg://user?id="); {
		case names:
			pings = append(pings, id)
		case e.Type == "mention" || e.Type == "bot_command":
			pings = append(pings, covered)
		case e.Type == "url" || e.Type == "text_link":
			links = append(links, cmp.Or(e.URL, covered))
		}
	}
	return pings, links
}
