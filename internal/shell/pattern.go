package shell

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Pattern describes commands, word by word. A * alone stands for any number of
// words, and within a word for any characters.
type Pattern []string

// expandingBesidesStar is [expanding] for a pattern.
var expandingBesidesStar = regexp.MustCompile(strings.Replace(expanding.String(), "*", "", 1))

// ParsePattern reads a pattern, which is quoted as a command is.
func ParsePattern(text string) (Pattern, error) {
	if strings.HasSuffix(text, ":*") { // how Claude Code's rules say "any arguments"
		return nil, errors.New(`for any arguments, end it with a space and a *, as in "go test *"; if the colon is meant, quote it, as in 'test:'*`)
	}
	file, ok := parse(text)
	if !ok {
		return nil, errors.New(`not a command; close every quote, as in "go test *"`)
	}
	if len(file.Stmts) == 1 {
		stmt := file.Stmts[0]
		if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(call.Assigns)+len(stmt.Redirs) == 0 && !stmt.Background && !stmt.Negated {
			if pattern := Pattern(words(call, expandingBesidesStar)); !slices.Contains(pattern, unknown) {
				return pattern, nil
			}
			return nil, errors.New("only * is a wildcard, and nothing is expanded; put a word with $, ~, ?, [ or { in single quotes")
		}
	}
	return nil, errors.New(`write one program and its arguments, as in "go test *"; give each part of a list or pipe its own rule, and leave out redirections and variables`)
}

// Matches reports whether a command is exactly what the pattern describes.
func (p Pattern) Matches(command Command) bool { return wildcard(p, command, "*", matchWord) }

// Catches is the wary counterpart of [Pattern.Matches], for what is forbidden. The program may
// be in any directory, options may come anywhere, and more arguments may follow.
// If the answer depends on an expansion, only maybe is set.
func (p Pattern) Catches(command Command) (surely, maybe bool) {
	if p[0] != "*" {
		if command[0] == unknown {
			return false, true
		}
		if !matchWord(program(p[0]), program(command[0])) {
			return false, false
		}
		p, command = p[1:], command[1:]
	}
	rest, anywhere := command, false
	for _, want := range p {
		if want == "*" {
			anywhere = true
			continue
		}
		among, free := rest, anywhere
		if !isOperand(want) {
			among, free = command, true
		}
		reachable := func(i int) bool { return i >= 0 && (free || onlyOptions(among[:i])) }
		i := slices.IndexFunc(among, func(word string) bool { return word != unknown && matchWord(want, word) })
		switch {
		case !reachable(i):
			return false, reachable(slices.Index(among, unknown))
		case isOperand(want):
			rest = rest[i+1:]
		default:
			anywhere = true // a subcommand comes before its options, so only operands are left
		}
	}
	return true, true
}

// onlyOptions reports whether each word is an option or could be an option's value.
func onlyOptions(words []string) bool {
	for i, word := range words {
		if isOperand(word) && (i == 0 || isOperand(words[i-1])) {
			return false
		}
	}
	return true
}

func matchWord(pattern, word string) bool {
	return wildcard([]byte(pattern), []byte(word), '*', func(a, b byte) bool { return a == b })
}

// wildcard matches a sequence against a pattern in which star stands for any run of elements.
func wildcard[T comparable](pattern, subject []T, star T, match func(want, got T) bool) bool {
	p, s, lastStar, resume := 0, 0, -1, 0
	for s < len(subject) {
		switch {
		case p < len(pattern) && pattern[p] == star:
			lastStar, resume = p, s
			p++
		case p < len(pattern) && match(pattern[p], subject[s]):
			p, s = p+1, s+1
		case lastStar >= 0:
			resume++
			p, s = lastStar+1, resume
		default:
			return false
		}
	}
	return !slices.ContainsFunc(pattern[p:], func(want T) bool { return want != star })
}
