package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxWrapped bounds the words of a wrapper, since a command may begin at each.
const maxWrapped = 256

var (
	shells = strings.Fields("sh bash zsh dash ksh ash fish")
	// wrappers run a command that their arguments hold.
	wrappers = strings.Fields(`sudo doas su runuser env command builtin exec eval trap nohup setsid nice ionice
		time timeout stdbuf flock chroot unshare xargs parallel find watch busybox script strace ssh npx bunx uvx`)
)

// A Reach is all that a line can be seen to run, however deeply nested or wrapped.
type Reach struct {
	Commands []Command
	// Hidden is set if it may run more than that.
	Hidden bool

	read int // bytes so far
}

// ReachOf returns the reach of a line.
func ReachOf(line string) Reach {
	var r Reach
	r.addLine(line)
	return r
}

func (r *Reach) addLine(line string) {
	if r.read += len(line); r.read > maxDepth*MaxLength {
		r.Hidden = true
		return
	}
	file, ok := parse(line)
	if !ok {
		r.Hidden = true
		return
	}
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			r.addCommand(words(call, expanding))
		}
	}
}

func (r *Reach) addCommand(command Command) {
	r.Commands = append(r.Commands, command)
	name := program(command[0])
	if !slices.Contains(shells, name) && !slices.Contains(wrappers, name) {
		return
	}
	if len(command) > maxWrapped {
		r.Hidden = true
		return
	}
	// Which arguments are the wrapper's own differs for each, so any may begin the command, or be a line.
	for i, word := range command {
		rest := command[i+1:]
		if i > 0 {
			r.Commands = append(r.Commands, command[i:])
		}
		if strings.ContainsAny(word, " \t\n;&|<>()`$\\'\"") {
			r.addLine(word)
		}
		switch name := program(word); {
		case name == "eval":
			r.addLine(strings.Join(rest, " "))
		case slices.Contains(shells, name) && (slices.Contains(rest, "-s") || !slices.ContainsFunc(rest, isOperand)):
			r.Hidden = true // it runs its input
		}
	}
}

// program returns a program's name without its directory. Some file systems ignore case.
func program(word string) string { return strings.ToLower(path.Base(word)) }

func isOperand(word string) bool { return !strings.HasPrefix(word, "-") }
