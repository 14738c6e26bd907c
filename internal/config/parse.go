package config

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
)

// In [${A}] or {key: ${A}}, YAML would read the braces as its own. So they pass through
// the parser as private-use characters.
var (
	bracedName    = regexp.MustCompile(`\$\{(\w+)\}`)
	restoreBraces = strings.NewReplacer("$\uE000", "${", "\uE001", "}").Replace
)

func hideBraces(text string) string {
	return bracedName.ReplaceAllString(text, "$$\uE000${1}\uE001")
}

// specialSpace matches a pasted space in an indent or beside a key, where YAML would take it for a letter.
var specialSpace = regexp.MustCompile(`(?m)^[ -]*(\w+:?)?[\x{A0}\x{3000}]`)

// parse returns the file's one document, or nil if it is empty.
func (l *loader) parse(text string) (ast.Node, error) {
	if at := specialSpace.FindStringIndex(text); at != nil {
		line := 1 + strings.Count(text[:at[0]], "\n")
		return nil, fmt.Errorf("%s:%d: this line has a no-break or full-width space; type its spaces again", l.cfg.File, line)
	}
	tokens := lexer.Tokenize(hideBraces(withoutTabs(text)))
	if deep := tooDeep(tokens); deep != nil {
		return nil, fmt.Errorf("%s:%d: this is nested more than %d deep; close each bracket", l.cfg.File, deep.Position.Line, maxDepth)
	}
	if wide := tooWide(tokens); wide != nil {
		return nil, fmt.Errorf("%s:%d: more than %d keys stand side by side here; remove some", l.cfg.File, wide.Position.Line, maxKeys)
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		return nil, l.syntaxError(text, err)
	}
	var root ast.Node
	for _, doc := range file.Docs {
		switch doc.Body.(type) {
		case nil, *ast.NullNode, *ast.DirectiveNode:
			continue
		}
		if root != nil {
			return nil, fmt.Errorf("%s:%d: a second YAML document starts here; remove the --- before it", l.cfg.File, lineOf(doc.Body))
		}
		root = doc.Body
	}
	return root, nil
}

// syntaxError words the fault afresh, because the parser's messages quote the source.
func (l *loader) syntaxError(text string, err error) error {
	line, message := 1, ""
	if e, ok := errors.AsType[yaml.Error](err); ok && e.GetToken() != nil {
		line, message = e.GetToken().Position.Line, e.GetMessage()
	}
	lines := strings.Split(text, "\n")
	source := lines[min(max(line, 1), len(lines))-1]

	fix := "check the indentation, put a space after each colon, and close every quote and bracket"
	switch {
	case strings.HasPrefix(strings.TrimLeft(source, " "), "\t"):
		fix = "indent with spaces, not tabs"
	case strings.HasPrefix(source, "```"):
		fix = "remove the lines that start with ```"
	case strings.Contains(source, " *"), strings.Contains(source, "[*"):
		fix = "quote a value that starts with *"
	case strings.Contains(message, "'@'"):
		fix = "quote a value that starts with @; for a person, " + useID
	case strings.Contains(message, "escape"):
		fix = `put a value that has a \ in single quotes`
	case strings.Contains(source, "："):
		fix = "replace the full-width colon with : and a space"
	}
	return fmt.Errorf("%s:%d: this is not valid YAML; %s", l.cfg.File, line, fix)
}

func lineOf(n ast.Node) int { return n.GetToken().Position.Line }

// scalarText returns a single value as it was written, so that 007 and long IDs keep every digit.
func scalarText(n ast.Node) (string, bool) {
	switch n := n.(type) {
	case *ast.LiteralNode:
		return restoreBraces(n.Value.Value), true
	case *ast.StringNode:
		return restoreBraces(n.Value), true
	case ast.ScalarNode:
		return n.GetToken().Value, true
	}
	return "", false
}
