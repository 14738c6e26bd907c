package policy

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/acpbot/acpbot/acpclient"
)

// protectedNames are the files and directories through which an edit could run code or end the asking.
var protectedNames = strings.Fields(`.git .gitconfig .mcp.json .agents .claude .claude.json .codex .gemini .qwen
	.opencode opencode.json opencode.jsonc .cursor .copilot .factory .iflow .kilo .kilocode kilo.json .kimi
	.kiro .pi .openclaw .qoder .trae .junie .devin .grok`)

// protected reports whether a slash-separated path is, or lies in, Git's or a harness's own files.
func protected(path string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(path), "/"), func(name string) bool {
		return slices.Contains(protectedNames, name)
	})
}

// mentionsProtected reports whether a protected name appears in a command, however it is quoted.
func (p Policy) mentionsProtected(command string) bool {
	command = strings.NewReplacer(`"`, "", `'`, "", "\\\n", "", `\`, "").Replace(command)
	words := strings.FieldsFunc(command, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("=:,;&|<>(){}`*", r) })
	return slices.ContainsFunc(words, func(word string) bool { return protected(p.relative(word)) })
}

// names returns each path of a request both as it was named and as it resolves.
func (p Policy) names(request acpclient.Permission) []string {
	var names []string
	for _, named := range request.Call.Paths {
		if !filepath.IsAbs(named) {
			named = filepath.Join(request.Call.Dir, named)
		}
		names = append(names, p.relative(named))
	}
	for _, resolved := range request.Resolved {
		names = append(names, p.relative(resolved.Path))
	}
	return names
}

// relative returns a path with slashes, and from the session's directory if it is written as within that.
func (p Policy) relative(path string) string {
	if rel, err := filepath.Rel(p.Dir, path); err == nil && filepath.IsLocal(rel) {
		path = rel
	}
	return filepath.ToSlash(filepath.Clean(path))
}
