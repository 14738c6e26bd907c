package config

import (
	"cmp"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// An MCPServer has either a Command, which the harness starts, or a URL, which it calls.
type MCPServer struct {
	Command []string `yaml:"command"`
	// Args follow the command, as other programs' settings have it. Load moves them there.
	Args    []string          `yaml:"args"`
	Env     map[string]string `yaml:"env"`
	URL     string            `yaml:"url"`
	Headers map[string]string `yaml:"headers"`
}

var (
	// plainName matches the names of servers, which become part of their tools' names, and of headers.
	plainName = regexp.MustCompile(`^[\w-]+$`)
	// serverCredential matches the name of a variable, header, flag or URL parameter that holds a credential.
	serverCredential = regexp.MustCompile(`(?i)(KEY|TOKEN|SECRET|PASSWORD|AUTH|AUTHORIZATION|COOKIE|CREDENTIALS?|(^|_)PAT)(_|$)`)
)

func (l *loader) checkServers(parent string, servers map[string]MCPServer) error {
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		key, server := childKey(parent, name), servers[name]
		var err error
		switch {
		case !plainName.MatchString(name):
			err = l.errorf(key, "not a server's name; use letters, digits, - and _")
		case (server.URL == "") == (len(server.Command) == 0):
			err = l.errorf(key, `give it either a "command" or a "url"`)
		case server.URL != "":
			err = l.checkHTTPServer(key, &server)
		default:
			err = l.checkStdioServer(key, &server)
		}
		if err != nil {
			return err
		}
		servers[name] = server
	}
	return nil
}

func (l *loader) checkStdioServer(key string, s *MCPServer) error {
	if len(s.Headers) > 0 {
		return l.errorf(key+".headers", `only a server with a "url" takes headers; use "env"`)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		key := childKey(key+".env", name)
		if !variableName.MatchString(name) {
			return l.errorf(key, "not a variable's name; use letters, digits and _")
		}
		if err := l.noteServerValue(key, name, s.Env[name]); err != nil {
			return err
		}
	}
	err := cmp.Or(l.noteWords(key+".command", s.Command), l.noteWords(key+".args", s.Args))
	s.Command, s.Args = append(s.Command, s.Args...), nil
	return cmp.Or(err, l.checkCommand(key+".command", s.Command))
}

func (l *loader) checkHTTPServer(key string, s *MCPServer) error {
	if len(s.Env)+len(s.Args) > 0 {
		return l.errorf(key, `only a server with a "command" takes "env" and "args"; use "headers"`)
	}
	s.URL = strings.TrimSpace(s.URL)
	if u, err := url.Parse(s.URL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return l.errorf(key+".url", "not an address; write it as https://host/path")
	}
	for _, name := range slices.Sorted(maps.Keys(s.Headers)) {
		key := childKey(key+".headers", name)
		s.Headers[name] = strings.TrimSpace(s.Headers[name])
		if !plainName.MatchString(name) || strings.ContainsAny(s.Headers[name], "\r\n") {
			return l.errorf(key, "not a header; name it with letters, digits and -, and keep its value on one line")
		}
		if err := l.noteServerValue(key, name, s.Headers[name]); err != nil {
			return err
		}
	}
	return l.noteServerValue(key+".url", "", s.URL)
}

// noteWords notes the secrets of a command line, as in "--token=VALUE", "--token VALUE" and "Authorization: VALUE".
func (l *loader) noteWords(key string, words []string) error {
	for i, word := range words {
		var flag string
		if i > 0 && strings.HasPrefix(words[i-1], "-") && plainName.MatchString(words[i-1]) {
			flag = words[i-1]
		}
		if err := l.noteServerValue(itemKey(key, i), flag, word); err != nil {
			return err
		}
		if at := strings.IndexAny(word, "=:"); at > 0 && plainName.MatchString(word[:at]) {
			l.noteSecrets(itemKey(key, i), credentialIn(word[:at], word[at+1:])...)
		}
	}
	return nil
}

// noteServerValue is noteVariable for a value that a server gets by way of the harness.
func (l *loader) noteServerValue(key, name, value string) error {
	if err := l.noteVariable(key, name, value); err != nil {
		return err
	}
	l.noteSecrets(key, credentialIn(name, value)...)
	if !strings.Contains(value, "://") {
		return nil
	}
	l.noteSecrets(key, passwordIn(value)...)
	_, query, _ := strings.Cut(value, "?")
	for parameter := range strings.SplitSeq(query, "&") {
		name, written, _ := strings.Cut(parameter, "=")
		meant, _ := url.QueryUnescape(written)
		l.noteSecrets(key, slices.Concat(credentialIn(name, written), credentialIn(name, meant))...)
	}
	return nil
}

// credentialIn returns what to mask of a named value, which may start with a scheme such as "Bearer".
func credentialIn(name, value string) []string {
	name = strings.ReplaceAll(name, "-", "_")
	if !serverCredential.MatchString(name) || locationName.MatchString(name) {
		return nil
	}
	return slices.DeleteFunc(strings.Fields(value), func(word string) bool { return len(word) < minSecretLength })
}
