package host

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/policy"
)

// bytesPerToken is the usual estimate for English and code. Other characters count as a token each.
const bytesPerToken = 4

// autoload returns the project files that context.autoload names, in its order and within its limits.
func (s *session) autoload(ctx context.Context) string {
	limits, log := s.launch.agent.context, s.launch.log
	if len(limits.Autoload) == 0 {
		return ""
	}
	root, err := os.OpenRoot(s.request.Dir)
	if err != nil {
		log.Warn("context.autoload read nothing", "error", err)
		return ""
	}
	defer root.Close()

	var text strings.Builder
	files, tokens, seen := limits.MaxFiles, limits.MaxTokens, map[string]bool{}
	excluded := policy.Policy{Exclude: limits.Exclude}.Sensitive
	attach := func(name string, _ fs.DirEntry) error {
		if files == 0 {
			return errors.New("more files match than context.max_files allows")
		}
		target := s.workspaces.resolvePaths(s.request.Dir, acpclient.ToolCall{Paths: []string{"./" + name}})[0]
		if !target.Inside || excluded(name) || excluded(target.Path) || seen[target.Path] {
			return ctx.Err()
		}
		seen[target.Path] = true
		content, err := readWithin(project{root}, target.Path, tokens)
		if err != nil {
			log.Warn("context.autoload left a file out", "file", name, "error", err)
			return ctx.Err()
		}
		files, tokens = files-1, tokens-estimateTokens(content)
		fmt.Fprintf(&text, "<file path=%q>\n%s\n</file>\n\n", name, strings.TrimRight(content, "\r\n"))
		return ctx.Err()
	}
	for _, pattern := range limits.Autoload {
		if err := doublestar.GlobWalk(project{root}, pattern, attach, doublestar.WithFilesOnly(), doublestar.WithNoFollow()); err != nil {
			log.Warn("context.autoload stopped early", "pattern", pattern, "error", err)
			break
		}
	}
	return text.String()
}

// A project is a directory's files. Unlike [os.Root.FS], it does not hang on opening a named pipe.
type project struct{ root *os.Root }

func (p project) Open(name string) (fs.File, error) {
	return p.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// readWithin returns a text file whole, if it has no more than that many tokens.
func readWithin(files fs.FS, path string, tokens int) (string, error) {
	f, err := files.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() {
		return "", errors.Join(err, errors.New("not a regular file"))
	}
	decoded := transform.NewReader(f, unicode.BOMOverride(transform.Nop))
	content, err := io.ReadAll(io.LimitReader(decoded, int64(tokens)*bytesPerToken+1))
	switch {
	case err != nil:
		return "", err
	case estimateTokens(string(content)) > tokens:
		return "", errors.New("larger than what is left of context.max_tokens")
	case !utf8.Valid(content) || bytes.IndexByte(content, 0) >= 0:
		return "", errors.New("not text in UTF-8 or UTF-16")
	}
	return string(content), nil
}

func estimateTokens(text string) int {
	size := 0
	for _, r := range text {
		if r < utf8.RuneSelf {
			size++
		} else {
			size += bytesPerToken
		}
	}
	return (size + bytesPerToken - 1) / bytesPerToken
}
