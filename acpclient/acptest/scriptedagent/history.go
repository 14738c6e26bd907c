package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// file holds the session's prompts, one quoted prompt to a line.
func (s *session) file() string {
	return filepath.Join(os.Getenv("HOME"), ".scriptedagent", filepath.Base(s.id))
}

func (s *session) create() error {
	if err := os.MkdirAll(filepath.Dir(s.file()), 0o700); err != nil {
		return err
	}
	return errors.Join(os.WriteFile(s.file(), nil, 0o600), os.WriteFile(s.file()+dirSuffix, []byte(s.dir), 0o600))
}

func (s *session) record(prompt string) error {
	file, err := os.OpenFile(s.file(), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(file, "%q\n", prompt)
	return errors.Join(err, file.Close())
}

func (s *session) prompts() ([]string, error) {
	text, err := os.ReadFile(s.file())
	if err != nil {
		return nil, err
	}
	var prompts []string
	for line := range strings.Lines(string(text)) {
		prompt, err := strconv.Unquote(strings.TrimSpace(line))
		if err != nil {
			return nil, err
		}
		prompts = append(prompts, prompt)
	}
	return prompts, nil
}
