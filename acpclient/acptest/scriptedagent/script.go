package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	firstWord = regexp.MustCompile(`^\s*([a-z]+)(?:[\s;]|$)`)
	token     = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|` + "`[^`]*`" + `|[;\n]|[^\s;]+`)
)

// A step is a name and its arguments. Its methods panic on a mistake, which fails the turn.
type step []string

// parse returns the steps that a prompt asks for.
func parse(prompt string) []step {
	if first := firstWord.FindStringSubmatch(prompt); first == nil || steps[first[1]] == nil {
		return []step{{"say", "echo: " + prompt}}
	}
	var script []step
	var current step
	for _, word := range append(token.FindAllString(prompt, -1), ";") {
		switch word[0] {
		case '"', '`':
			current = append(current, must(strconv.Unquote(word)))
		case ';', '\n':
			if current == nil {
				continue
			}
			if steps[current[0]] == nil {
				panic(fmt.Sprintf("there is no step %q", current[0]))
			}
			script, current = append(script, current), nil
		default:
			current = append(current, word)
		}
	}
	return script
}

func (s step) arg(i int) string {
	if i >= len(s) {
		panic(fmt.Sprintf("%s needs argument %d", s[0], i))
	}
	return s[i]
}

func (s step) or(i int, fallback string) string {
	if i >= len(s) {
		return fallback
	}
	return s[i]
}

// text joins all the arguments.
func (s step) text() string { return strings.Join(s[1:], " ") }

// number returns the first argument.
func (s step) number() int { return must(strconv.Atoi(s.arg(1))) }

func (s step) duration(i int) time.Duration { return must(time.ParseDuration(s.or(i, "0"))) }

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
