package config

import (
	"cmp"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/goccy/go-yaml/ast"
)

// DataDir returns the data directory that [Load] would. It reads no other setting, so that
// a client needs none of the daemon's variables.
func DataDir(path string) (string, error) {
	l := newLoader(nil, nil)
	if err := cmp.Or(l.locate(path), l.readDotenv()); err != nil {
		return "", err
	}
	root, err := l.parseFile()
	if err != nil {
		return "", err
	}
	if mapping, ok := root.(*ast.MappingNode); ok {
		d := newDecoder(l, root)
		if i := slices.IndexFunc(mapping.Values, func(v *ast.MappingValueNode) bool { return v.Key.GetToken().Value == "data_dir" }); i >= 0 {
			err = d.value("data_dir", mapping.Values[i].Value, reflect.ValueOf(&l.cfg.DataDir).Elem())
		}
	}
	err = cmp.Or(err, l.resolveDataDir())
	return l.cfg.DataDir, err
}

func defaultDataDir() string {
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "acpbot")
	}
	return "~/.local/share/acpbot"
}

func (l *loader) resolveDataDir() error {
	c := l.cfg
	if c.DataDir == "" {
		c.DataDir = defaultDataDir()
	}
	return l.resolve("data_dir", &c.DataDir)
}
