package markdown

import (
	"bytes"
	"net/url"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"
)

// These read the syntax tree alike for chats and for the web page.

var languageName = regexp.MustCompile(`^[\w+#.-]{1,32}$`)

// codeOf returns a code block's text. Whatever follows an opening fence is its first line, unless that is a language.
func codeOf(block ast.Node, source []byte) (language, code string) {
	code = string(block.Lines().Value(source))
	fenced, ok := block.(*ast.FencedCodeBlock)
	if !ok || fenced.Info == nil {
		return "", code
	}
	info := string(fenced.Info.Value(source))
	if languageName.MatchString(info) {
		return info, code
	}
	return "", info + "\n" + code
}

func boxOf(task *gfm.TaskCheckBox) string {
	if task.IsChecked {
		return "☑ "
	}
	return "☐ "
}

func isWeb(address string) bool {
	if len(address) > MaxLink || strings.Contains(address, " ") {
		return false
	}
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}

var escapes = regexp.MustCompile(`\\[[:punct:]]|&#?\w{1,32};`)

// unescape resolves both kinds of escape in one pass, so that `\&amp;` keeps its letters.
func unescape(text []byte) string {
	if !bytes.ContainsAny(text, `\&`) {
		return string(text)
	}
	return string(escapes.ReplaceAllFunc(text, func(escape []byte) []byte {
		if escape[0] == '\\' {
			return escape[1:]
		}
		return util.ResolveNumericReferences(util.ResolveEntityNames(escape))
	}))
}
