package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFileSize bounds the configuration file and its .env.
const maxFileSize = 256 << 10

// place returns the file's absolute path, and sets defaultDir.
func (l *loader) place(path string) (string, error) {
	if dir, err := os.UserConfigDir(); err == nil {
		l.defaultDir = filepath.Join(dir, "acpbot")
	}
	named := namedFile(path)
	if named == "" && l.defaultDir == "" {
		return "", errors.New("this user has no configuration directory; set HOME, or name a file with --config")
	}
	file, err := l.expandHome(cmp.Or(named, filepath.Join(l.defaultDir, "acpbot.yaml")))
	if err == nil {
		file, err = filepath.Abs(file)
	}
	if err != nil {
		return "", fmt.Errorf("configuration file %s: %w", named, err)
	}
	return file, nil
}

// namedFile returns the file that was asked for, if any.
func namedFile(path string) string { return cmp.Or(path, os.Getenv("ACPBOT_CONFIG")) }

// locate sets Dir, and File if there is one.
func (l *loader) locate(path string) error {
	file, err := l.place(path)
	if err != nil {
		return err
	}
	l.cfg.Dir = filepath.Dir(file)

	info, err := os.Lstat(file)
	switch {
	case l.draft != nil: // it will take the place of whatever is there
	case errors.Is(err, fs.ErrNotExist) && namedFile(path) == "":
		return nil
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("configuration file %s does not exist; create it, or correct --config or ACPBOT_CONFIG", file)
	case err != nil:
		return fmt.Errorf("configuration file: %w", err)
	case info.IsDir():
		return fmt.Errorf("%s is a directory; name the configuration file, such as %s", file, filepath.Join(file, "acpbot.yaml"))
	case info.Mode()&fs.ModeSymlink != 0:
		file = realPath(file)
	}
	l.cfg.File = file
	return nil
}

// parseFile returns nil if there is no file, or nothing in it.
func (l *loader) parseFile() (ast.Node, error) {
	if l.draft != nil {
		return l.parse(*l.draft)
	}
	if l.cfg.File == "" {
		return nil, nil
	}
	text, err := readText(l.cfg.File)
	if err != nil {
		return nil, err
	}
	return l.parse(text)
}

func (l *loader) readFile() error {
	root, err := l.parseFile()
	if err != nil || root == nil {
		return err
	}
	fields := fieldsOf(reflect.ValueOf(l.cfg).Elem())
	for _, s := range l.sections {
		fields = append(fields, field{name: string(s.Name()), value: reflect.ValueOf(s).Elem()})
	}
	return newDecoder(l, root).fields("", root, fields)
}

var newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// readText reads a file in UTF-8, or in the encoding that its byte order mark names. Its lines end in \n.
func readText(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxFileSize+1))
	if err != nil {
		return "", err
	}
	if len(text) > maxFileSize {
		return "", fmt.Errorf("%s is larger than %d KiB; check that it is the right file", path, maxFileSize>>10)
	}
	return newlines.Replace(string(text)), nil
}
