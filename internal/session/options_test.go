package session

import (
	"slices"
	"testing"

	"github.com/acpbot/acpbot/acpclient"
)

func TestRefusalUndoesOnlyItsOwnChange(t *testing.T) {
	type list = []acpclient.Override
	model := func(value string) acpclient.Override { return acpclient.Override{Option: "model", Value: value} }
	fast, refused := acpclient.Override{Option: "fast", Value: "true"}, model("large")
	for name, c := range map[string]struct{ before, now, want list }{
		"another option followed": {nil, list{refused, fast}, list{fast}},
		"it had a value":          {list{model("small")}, list{refused, fast}, list{model("small"), fast}},
		"another value followed":  {nil, list{model("tiny")}, list{model("tiny")}},
		"a reset followed":        {list{fast}, nil, nil},
	} {
		if got := reverted(c.now, refused, c.before); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
