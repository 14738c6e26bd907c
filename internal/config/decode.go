package config

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/goccy/go-yaml/ast"
)

// A decoder fills in structs from the syntax tree. The library's own would turn IDs into
// numbers, could not expand variables, and would not record where each setting is.
type decoder struct {
	*loader
	anchors map[string]ast.Node
}

func newDecoder(l *loader, root ast.Node) decoder {
	d := decoder{l, map[string]ast.Node{}}
	for _, n := range ast.Filter(ast.AnchorType, root) {
		if anchor, ok := n.(*ast.AnchorNode); ok {
			d.anchors[anchor.Name.GetToken().Value] = anchor.Value
		}
	}
	return d
}

// A field is a setting of a struct.
type field struct {
	name  string
	value reflect.Value
	// variable is the field's env tag.
	variable string
}

func fieldsOf(v reflect.Value) []field {
	var fields []field
	for f, value := range v.Fields() {
		switch name, option, _ := strings.Cut(f.Tag.Get("yaml"), ","); {
		case option == "inline":
			fields = append(fields, fieldsOf(value)...)
		case name != "" && name != "-":
			fields = append(fields, field{name, value, f.Tag.Get("env")})
		}
	}
	return fields
}

func (d decoder) value(key string, n ast.Node, v reflect.Value) error {
	if err := d.spend(key, len(key)); err != nil {
		return err
	}
	if tag, ok := n.(*ast.TagNode); ok && tag.Start.Value == "!!str" {
		n = tag.Value
	}
	switch named := n.(type) {
	case *ast.AnchorNode:
		n = named.Value
	case *ast.AliasNode:
		if n = d.anchors[named.Value.GetToken().Value]; n == nil {
			return d.errorf(key, "no anchor has this name; quote a value that starts with *")
		}
	}
	if n == nil || n.Type() == ast.NullType && !isHome(key, n) {
		return nil
	}
	switch v.Kind() {
	case reflect.Struct:
		return d.fields(key, n, fieldsOf(v))
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		return d.entries(key, n, func(name, key string, n ast.Node) error {
			entry := reflect.New(v.Type().Elem()).Elem()
			err := d.value(key, n, entry)
			v.SetMapIndex(reflect.ValueOf(name).Convert(v.Type().Key()), entry)
			return err
		})
	case reflect.Slice:
		return d.list(key, n, v)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return d.value(key, n, v.Elem())
	default:
		return d.scalar(key, n, v)
	}
}

// isHome reports whether n is a bare ~ among directories, which YAML would take for null.
func isHome(key string, n ast.Node) bool {
	return n.GetToken().Value == "~" && (strings.HasPrefix(key, "workspaces") || strings.HasPrefix(key, "projects."))
}

func (d decoder) fields(parent string, n ast.Node, fields []field) error {
	return d.entries(parent, n, func(name, key string, n ast.Node) error {
		var names []string
		for _, f := range fields {
			if f.name == name {
				return d.value(key, n, f.value)
			}
			names = append(names, f.name)
		}
		return d.errorf(key, "unknown key; %s", suggest(name, names))
	})
}

// entries calls visit for each entry of the mapping n.
func (d decoder) entries(parent string, n ast.Node, visit func(name, key string, n ast.Node) error) error {
	mapping, ok := n.(*ast.MappingNode)
	if !ok {
		d.origins[parent] = origin{line: lineOf(n)}
		return d.errorf(parent, `expected keys and values; write each as "key: value", with a space after the colon`)
	}
	for _, entry := range mapping.Values {
		name, _ := scalarText(entry.Key)
		key := childKey(parent, name)
		first, repeated := d.origins[key]
		d.origins[key] = origin{line: lineOf(entry.Key)}
		if repeated {
			return d.errorf(key, "already set on line %d; keep only one", first.line)
		}
		if entry.Key.IsMergeKey() {
			return d.errorf(key, "merging is not supported; write the keys out")
		}
		if strings.ContainsAny(name, ":：=") || strings.Contains(name, " ") && entry.Value.Type() == ast.NullType {
			// The value has run into the key, which therefore must not be quoted.
			d.origins[parent] = d.origins[key]
			return d.errorf(parent, `write each setting as "key: value", with a space after the colon`)
		}
		if err := visit(name, key, entry.Value); err != nil {
			return err
		}
	}
	return nil
}

func childKey(parent, name string) string {
	if parent == "" {
		return name
	}
	return parent + "." + name
}

func itemKey(list string, i int) string { return fmt.Sprintf("%s[%d]", list, i) }

// list takes a single value for a list of one, and skips items that were left blank.
func (d decoder) list(key string, n ast.Node, v reflect.Value) error {
	items := []ast.Node{n}
	if sequence, ok := n.(*ast.SequenceNode); ok {
		items = sequence.Values
	}
	if err := d.spend(key, len(items)); err != nil {
		return err
	}
	v.Set(reflect.MakeSlice(v.Type(), 0, len(items)))
	for _, n := range items {
		if n.Type() == ast.NullType && !isHome(key, n) {
			continue
		}
		key, item := itemKey(key, v.Len()), reflect.New(v.Type().Elem()).Elem()
		d.origins[key] = origin{line: lineOf(n)}
		if err := d.value(key, n, item); err != nil {
			return err
		}
		v.Set(reflect.Append(v, item))
	}
	return nil
}

func (d decoder) scalar(key string, n ast.Node, v reflect.Value) error {
	text, ok := scalarText(n)
	if !ok {
		return d.errorf(key, "expected a single value; quote it if it has brackets, braces, a colon or a leading !")
	}
	d.origins[key] = origin{d.origins[key].line, text}
	text, err := d.env.expand(text)
	if err == nil {
		err = setScalar(v, text)
	}
	if err != nil {
		return d.errorf(key, "%w", err)
	}
	return d.spend(key, len(text))
}

// setScalar does not wrap the errors of parsing, because they quote the text.
func setScalar(v reflect.Value, text string) error {
	word := strings.TrimSpace(text)
	switch {
	case strings.IndexAny(word, "“”‘’") == 0:
		return errors.New(`curly quotes would become part of the value; type " instead`)
	case v.Type() == reflect.TypeFor[time.Duration]():
		duration, err := time.ParseDuration(strings.ReplaceAll(word, " ", ""))
		if err != nil || duration <= 0 {
			return errors.New("expected a duration above zero with the unit s, m or h, such as 90s, 15m or 48h")
		}
		v.SetInt(int64(duration))
	case v.CanInt():
		number, err := strconv.Atoi(word)
		if err != nil {
			return errors.New("expected a whole number, in digits only")
		}
		v.SetInt(int64(number))
	case v.Kind() == reflect.Bool:
		switch strings.ToLower(word) {
		case "true", "yes", "on":
			v.SetBool(true)
		case "false", "no", "off":
			v.SetBool(false)
		default:
			return errors.New("expected true or false")
		}
	case v.Type() == reflect.TypeFor[string]():
		v.SetString(text)
	default:
		// Secrets, IDs and choices, in which a space at either end is a slip of pasting.
		v.SetString(word)
	}
	return nil
}
