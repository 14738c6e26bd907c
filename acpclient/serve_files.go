package acpclient

import (
	"context"
	"strings"

	"github.com/coder/acp-go-sdk"
)

func (v *server) readFile(p *serviceParams) (job, error) {
	target, read, err := v.place.PlanRead(p.Path)
	return job{
		consent: &ToolCall{Kind: ToolRead, Paths: []string{p.Path}},
		targets: []ResolvedPath{target},
		run: func(context.Context) (any, error) {
			text, err := read()
			text = skipLines(text, max(p.Line, 1)-1)
			if p.Limit != nil {
				text = text[:len(text)-len(skipLines(text, *p.Limit))]
			}
			return acp.ReadTextFileResponse{Content: text}, err
		},
	}, err
}

func skipLines(text string, count uint32) string {
	for ; count > 0 && text != ""; count-- {
		_, text, _ = strings.Cut(text, "\n")
	}
	return text
}

func (v *server) writeFile(p *serviceParams) (job, error) {
	if p.Content == nil {
		return job{}, invalid("content is missing")
	}
	target, change, write, err := v.place.PlanWrite(p.Path, *p.Content)
	return job{
		consent: &ToolCall{Kind: ToolEdit, Paths: []string{p.Path}, Diffs: []Diff{change}},
		targets: []ResolvedPath{target},
		run:     func(context.Context) (any, error) { return acp.WriteTextFileResponse{}, write() },
	}, err
}
