package config

import (
	"github.com/goccy/go-yaml/token"
)

// maxDepth bounds nesting, since the parser's memory grows with its square.
const maxDepth = 32

// tooDeep returns the first token beyond maxDepth, if any.
func tooDeep(tokens token.Tokens) *token.Token {
	brackets, dashes := 0, 0
	for _, t := range tokens {
		if t.Prev != nil && t.Prev.Position.Line != t.Position.Line {
			dashes = 0
		}
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		case token.SequenceEntryType:
			dashes++
		}
		if brackets+dashes > maxDepth {
			return t
		}
	}
	return nil
}

// maxKeys bounds a mapping that has a key to a line, since the parser's time grows with its square.
const maxKeys = 1000

// tooWide returns the first key beyond maxKeys, if any.
func tooWide(tokens token.Tokens) *token.Token {
	type mapping struct{ column, keys int }
	var open []mapping
	line := 0
	for _, t := range tokens {
		if t.Position.Line == line || t.Type == token.CommentType {
			continue
		}
		line = t.Position.Line
		for len(open) > 0 && open[len(open)-1].column > t.Position.Column {
			open = open[:len(open)-1]
		}
		if len(open) == 0 || open[len(open)-1].column < t.Position.Column {
			open = append(open, mapping{column: t.Position.Column})
		}
		if m := &open[len(open)-1]; t.Type == token.MappingKeyType || t.Type != token.SequenceEntryType && isKey(t) {
			if m.keys++; m.keys > maxKeys {
				return t
			}
		}
	}
	return nil
}

// isKey reports whether a colon follows t, which may be the key's anchor or tag.
func isKey(t *token.Token) bool {
	for line := t.Position.Line; t != nil && t.Position.Line == line; t = t.Next {
		switch t.Type {
		case token.MappingValueType:
			return true
		case token.MappingStartType, token.SequenceStartType:
			return false
		}
	}
	return false
}

// maxExpanded bounds the names and values of all settings, which anchors and variables can multiply.
const maxExpanded = 8 << 20

// spend counts size bytes towards maxExpanded.
func (l *loader) spend(key string, size int) error {
	if l.expanded += size; l.expanded > maxExpanded {
		return l.errorf(key, "with anchors and variables written out, the settings are larger than %d MiB; repeat less", maxExpanded>>20)
	}
	return nil
}
