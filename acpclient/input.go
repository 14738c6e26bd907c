package acpclient

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// The keys under which harnesses put these in a tool's raw input.
var (
	commandKeys = []string{"command", "cmd"}
	dirKeys     = []string{"cwd", "workdir", "directory", "dir_path"}
	pathKeys    = []string{
		"path", "paths", "file_path", "file_paths", "filePath", "filepath", "absolute_path",
		"notebook_path", "old_path", "new_path", "source", "destination",
	}
)

// A toolInput is what a tool's raw input says about its reach.
type toolInput struct {
	command, dir string
	paths        []string
}

func parseInput(raw json.RawMessage) toolInput {
	// A struct would also match "Command", which the harness does not run.
	var fields map[string]json.RawMessage
	if json.Unmarshal(raw, &fields) != nil {
		return toolInput{}
	}
	var in toolInput
	var commands []string
	for _, key := range commandKeys {
		if command := commandLine(fields[key]); command != "" {
			commands = append(commands, command)
		}
	}
	// Either key may be the one that runs, so neither is hidden.
	in.command = strings.Join(slices.Compact(commands), "\n")
	if args := commandLine(fields["args"]); in.command != "" && args != "" {
		in.command += " " + args
	}

	in.paths = stringsUnder(fields, pathKeys)
	var changes map[string]json.RawMessage // Codex's patches, by path
	if json.Unmarshal(fields["changes"], &changes) == nil {
		in.paths = append(in.paths, slices.Sorted(maps.Keys(changes))...)
	}
	if dirs := stringsUnder(fields, dirKeys); in.command == "" {
		in.paths = append(in.paths, dirs...)
	} else if len(dirs) > 0 {
		in.dir = dirs[0]
	}
	return in
}

// stringsUnder collects the values of those keys that hold a string or a list of strings.
func stringsUnder(fields map[string]json.RawMessage, keys []string) []string {
	var found []string
	for _, key := range keys {
		if !present(fields[key]) {
			continue
		}
		var one string
		var many []string
		if json.Unmarshal(fields[key], &one) == nil {
			found = append(found, one)
		} else if json.Unmarshal(fields[key], &many) == nil {
			found = append(found, many...)
		}
	}
	return found
}

// plainWord matches what a shell reads as one word, unchanged.
var plainWord = regexp.MustCompile(`^[\w@%+:,./-]+$`)

// commandLine returns a command as a shell would take it. A list is an argument vector.
func commandLine(value json.RawMessage) string {
	var argv []string
	if json.Unmarshal(value, &argv) != nil {
		return readable(value)
	}
	for i, word := range argv {
		argv[i] = shellWord(word)
	}
	return strings.Join(argv, " ")
}

func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
