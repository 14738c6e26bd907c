package mcpserver

import (
	"cmp"
	"strings"
	"time"
)

const (
	// maxText bounds the text of one result, in bytes, since all of it goes into a model's context.
	maxText = 32 << 10

	defaultLimit, maxLimit = 20, 100
	// The default is below the minute after which many clients give up on a call.
	defaultWait, maxWait = 45 * time.Second, 10 * time.Minute
)

type limited struct {
	Limit uint16 `json:"limit,omitempty" jsonschema:"how many to return: 20 by default, 100 at most"`
}

func (l limited) limit() int { return min(cmp.Or(int(l.Limit), defaultLimit), maxLimit) }

type paging struct {
	limited
	Offset uint32 `json:"offset,omitempty" jsonschema:"the next_offset of the previous page"`
}

type continued struct {
	NextOffset int `json:"next_offset,omitempty" jsonschema:"set if there are more; pass it as offset"`
}

func page[T any](all []T, p paging) ([]T, continued) {
	start := min(int(p.Offset), len(all))
	if end := start + p.limit(); end < len(all) {
		return all[start:end], continued{end}
	}
	return all[start:], continued{}
}

type patience struct {
	Seconds uint32 `json:"timeout_seconds,omitempty" jsonschema:"how long to wait: 45 by default, 600 at most"`
}

func (p patience) wait() time.Duration {
	return min(cmp.Or(time.Duration(p.Seconds)*time.Second, defaultWait), maxWait)
}

// An excerpt is a text of bounded size.
type excerpt struct {
	Text      string `json:"text"`
	Truncated bool   `json:"truncated,omitempty" jsonschema:"set if the middle of the text is left out"`
}

// excerptOf keeps both ends, since an answer's conclusion comes last.
func excerptOf(text string) excerpt {
	if len(text) <= maxText {
		return excerpt{Text: text}
	}
	const gap, half = "\n[…]\n", maxText/2 - 4
	return excerpt{strings.ToValidUTF8(text[:half]+gap+text[len(text)-half:], ""), true}
}

// fitting counts how many of the texts fit one result. The first always does, as an excerpt.
func fitting(texts []string) int {
	size := 0
	for i, text := range texts {
		if size += len(text); size > maxText && i > 0 {
			return i
		}
	}
	return len(texts)
}
