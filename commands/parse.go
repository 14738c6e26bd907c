package commands

import (
	"cmp"
	"slices"
	"strings"

	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/present"
	"github.com/acpbot/acpbot/internal/spelling"
)

// maxEcho bounds how much of a mistaken word an error repeats.
const maxEcho = 60

// arguments are what follows a command's name.
type arguments struct {
	words []string
	flags map[string]string
	text  string
}

// word returns the i-th word, or "".
func (a arguments) word(i int) string {
	if i < len(a.words) {
		return a.words[i]
	}
	return ""
}

func (a arguments) value(f Flag) string { return a.flags[f.Name] }

func (a arguments) has(f Flag) bool {
	_, ok := a.flags[f.Name]
	return ok
}

// lookUp returns the command that a line names, and the rest of the line. No name means help.
func lookUp(line string, clicked bool) (*Command, string, error) {
	s := scanner{line}
	typed := s.bare()
	name := strings.TrimLeft(hyphenate(fold(typed)), "-")
	if command := find(cmp.Or(name, "help"), clicked); command != nil {
		return command, s.rest, nil
	}
	return nil, "", unknownCommand(typed)
}

func unknownCommand(typed string) error {
	var names []string
	for _, c := range All() {
		names = append(names, c.Name)
	}
	return unknown(locale.UnknownCommand, typed, names)
}

// unknown says that a word is none of the known ones, and which it may have meant.
func unknown(complaint locale.Phrase, word string, known []string) error {
	err := complaint.With(brief(word), strings.Join(known, ", "))
	if meant := spelling.Closest(word, known); meant != "" {
		return locale.DidYouMean.With(err, meant)
	}
	return err
}

func brief(typed string) string { return present.Brief(typed, maxEcho) }

func (c *Command) parse(line string) (arguments, error) { return c.checked(c.scan(&scanner{line})) }

// checked refuses too few arguments, and adds the usage to any refusal.
func (c *Command) checked(args arguments, err error) (arguments, error) {
	if err = cmp.Or(err, c.missing(args)); err != nil {
		return args, locale.WithUsage.With(err, c.Usage())
	}
	return args, nil
}

func (c *Command) missing(args arguments) error {
	if len(args.words) < c.required {
		return locale.MissingArgument
	}
	return nil
}

func (c *Command) scan(s *scanner) (arguments, error) {
	args := arguments{flags: map[string]string{}}
	for flags := true; s.more(); {
		if flags {
			if name, ok := s.flag(); ok && name == "" {
				flags = false
				continue
			} else if ok {
				if err := c.scanFlag(s, name, args.flags); err != nil {
					return args, err
				}
				continue
			}
		}
		// Text may begin early if a mark sets it apart from the words that are optional.
		apart := len(args.words) >= c.required && (!flags || s.quotes() != "")
		if c.text && (len(args.words) == c.words || apart) {
			args.text = s.text()
			break
		}
		word, err := s.word()
		if err != nil {
			return args, err
		}
		if word == "" { // it would pass for no word, and so for the bound session
			return args, locale.MissingArgument
		}
		if len(args.words) == c.words {
			return args, locale.ExtraArgument.With(brief(word))
		}
		args.words = append(args.words, word)
	}
	return args, nil
}

func (c *Command) flag(name string) (Flag, error) {
	var known []string
	for _, f := range c.Flags {
		if f.Name == name {
			return f, nil
		}
		known = append(known, "--"+f.Name)
	}
	if known == nil {
		return Flag{}, locale.NoFlags.With(brief("--" + name))
	}
	return Flag{}, unknown(locale.UnknownFlag, "--"+name, known)
}

func (c *Command) scanFlag(s *scanner, name string, into map[string]string) error {
	f, err := c.flag(name)
	if err != nil {
		return err
	}
	value, err := f.scan(s)
	if earlier, given := into[name]; given && err == nil && earlier != value {
		return locale.FlagTwice.With("--" + name)
	}
	into[name] = value
	return err
}

func (f Flag) scan(s *scanner) (string, error) {
	name, joined := "--"+f.Name, s.equals()
	if f.Value == "" && f.Choices == nil {
		if joined {
			return "", locale.FlagTakesNothing.With(name)
		}
		return "", nil
	}
	if !joined {
		s.more()
		ahead := *s
		if _, isFlag := ahead.flag(); isFlag {
			return "", locale.FlagNeedsValue.With(name)
		}
	}
	value, err := s.word()
	if err != nil {
		return "", err
	}
	return f.check(value)
}

func (f Flag) check(value string) (string, error) {
	switch bare := f.Value == "" && f.Choices == nil; {
	case bare && value != "":
		return "", locale.FlagTakesNothing.With("--" + f.Name)
	case !bare && value == "":
		return "", locale.FlagNeedsValue.With("--" + f.Name)
	case f.Choices == nil:
		return value, nil
	case slices.Contains(f.Choices, fold(value)):
		return fold(value), nil
	}
	return "", unknown(locale.UnknownValue, value, f.Choices)
}

// Usage returns the command with its flags and arguments.
func (c *Command) Usage() string {
	parts := []string{"/acp", c.Name}
	for _, f := range c.Flags {
		parts = append(parts, "["+strings.TrimSpace("--"+f.Name+" "+f.Value+strings.Join(f.Choices, "|"))+"]")
	}
	return strings.TrimSpace(strings.Join(append(parts, c.Args), " "))
}

// keyword returns the one of values that was typed.
func keyword[S ~string](typed string, values ...S) (S, error) {
	var known []string
	for _, v := range values {
		if string(v) == hyphenate(fold(typed)) {
			return v, nil
		}
		known = append(known, string(v))
	}
	return "", unknown(locale.UnknownValue, typed, known)
}
