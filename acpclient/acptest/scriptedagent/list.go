package main

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	// dirSuffix marks the file that holds a session's directory.
	dirSuffix = ".dir"
	// pageSize is small, so that a client must follow the cursor.
	pageSize = 2
)

// list answers with the sessions that have had a prompt, the first of which is the title.
func list(m *message) {
	files, _ := filepath.Glob(newSession("*", "").file() + dirSuffix) // the pattern is valid
	listed := []object{}
	for _, file := range files {
		s := newSession(strings.TrimSuffix(filepath.Base(file), dirSuffix), string(must(os.ReadFile(file))))
		if prompts, _ := s.prompts(); len(prompts) > 0 && (m.Params.Cwd == "" || m.Params.Cwd == s.dir) {
			updated := must(os.Stat(s.file())).ModTime().Format(time.RFC3339Nano)
			listed = append(listed, object{"sessionId": s.id, "cwd": s.dir, "title": prompts[0], "updatedAt": updated})
		}
	}
	start, _ := strconv.Atoi(m.Params.Cursor) // the first page has none
	listed = listed[min(start, len(listed)):]
	if len(listed) > pageSize {
		m.reply(object{"sessions": listed[:pageSize], "nextCursor": strconv.Itoa(start + pageSize)})
	} else {
		m.reply(object{"sessions": listed})
	}
}

// plant stores a session as if another program had begun it.
func plant(value string) error {
	parts := strings.SplitN(value, ",", 3)
	if len(parts) != 3 {
		return errors.New("want ID,DIR,PROMPT")
	}
	s := newSession(parts[0], parts[1])
	if exists(s.file()) {
		return nil
	}
	return errors.Join(s.create(), s.record(parts[2]))
}
