package locale

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var (
	fileSet = token.NewFileSet()
	verb    = regexp.MustCompile(`%(?:\[(\d+)\])?(.)`)
)

// verbs returns the verb that a text applies to each of its arguments.
func verbs(t *testing.T, literal ast.Expr) map[int]string {
	t.Helper()
	value, err := types.Eval(token.NewFileSet(), nil, token.NoPos, types.ExprString(literal))
	if err != nil {
		t.Fatalf("%s: no text (%v)", fileSet.Position(literal.Pos()), err)
	}
	found, n := map[int]string{}, 0
	for _, m := range verb.FindAllStringSubmatch(constant.StringVal(value.Value), -1) {
		if m[2] == "%" {
			continue
		}
		if n++; m[1] != "" {
			n, _ = strconv.Atoi(m[1])
		}
		found[n] = m[2]
	}
	return found
}

// inspect visits the program's code below root.
func inspect(t *testing.T, root string, visit func(ast.Node)) {
	t.Helper()
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(fileSet, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			visit(node)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// selected returns N if node is locale.N.
func selected(node ast.Node) string {
	if s, ok := node.(*ast.SelectorExpr); ok {
		if pkg, ok := s.X.(*ast.Ident); ok && pkg.Name == "locale" {
			return s.Sel.Name
		}
	}
	return ""
}

func TestCatalogue(t *testing.T) {
	arity := map[string]int{}
	inspect(t, ".", func(node ast.Node) {
		spec, ok := node.(*ast.ValueSpec)
		if !ok || len(spec.Values) != 1 {
			return
		}
		if call, ok := spec.Values[0].(*ast.CallExpr); ok && types.ExprString(call.Fun) == "New" {
			name, english, chinese := spec.Names[0].Name, verbs(t, call.Args[0]), verbs(t, call.Args[1])
			if !maps.Equal(english, chinese) {
				t.Errorf("%s has the verbs %v in English, and %v in Chinese", name, english, chinese)
			}
			arity[name] = len(english)
		}
	})
	if len(arity) == 0 {
		t.Fatal("found no phrase")
	}

	unused := maps.Clone(arity)
	inspect(t, "../..", func(node ast.Node) {
		delete(unused, selected(node))
		call, ok := node.(*ast.CallExpr)
		if !ok {
			return
		}
		if method, ok := call.Fun.(*ast.SelectorExpr); ok && method.Sel.Name == "With" {
			if want, known := arity[selected(method.X)]; known && len(call.Args) != want {
				t.Errorf("%s: %s takes %d arguments, not %d", fileSet.Position(call.Pos()), selected(method.X), want, len(call.Args))
			}
		}
	})
	for name := range unused {
		t.Errorf("%s is never used", name)
	}
}
