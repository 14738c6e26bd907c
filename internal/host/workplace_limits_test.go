package host

import (
	"os"
	"strings"
	"testing"
)

func TestServedCallsUpToEachLimit(t *testing.T) {
	r := servingRig(t)
	text := strings.Repeat("x", 4<<20)
	r.Write("work/most", text)
	r.Write("work/huge", "")
	if err := os.Truncate(r.Path("work/huge"), 1<<40); err != nil {
		t.Fatal(err)
	}
	c := r.openFor("ann")
	c.wantAllowed("fsread most", "content: "+text)
	if got := c.allow(c.consent("fsread huge")); !strings.Contains(got, "over 4 MiB") {
		t.Errorf("a terabyte: got %.200q", got)
	}
	c.wantAllowed("term `: "+text[:100<<10-len(": ")]+"`", "exit 0\noutput: ")
	for _, size := range []string{"1048576", "50000000"} {
		got := c.allow(c.consent("term `head -c " + size + ` /dev/zero | tr '\0' Z` + "`"))
		if kept := strings.Count(got, "Z"); kept != 1<<20 {
			t.Errorf("of %s bytes of output, %d were kept", size, kept)
		}
	}
}
