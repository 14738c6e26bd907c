package rpcline

import (
	"encoding/json"
	"io"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const limit = 1 << 20

// served lists the length of each line that was taken, and the ID of each that was refused.
func served(t *testing.T, in ...io.Reader) (got []string) {
	t.Helper()
	err := Serve(io.MultiReader(in...), limit,
		func(line []byte) { got = append(got, strconv.Itoa(len(line))) },
		func(id json.RawMessage, why error) {
			if got = append(got, "refused "+string(id)); !strings.Contains(why.Error(), "1 MiB or 100000 values") {
				t.Errorf("%q names no limit", why)
			}
		})
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestLineAtALimitIsTakenAndOneBeyondCostsNoOther(t *testing.T) {
	padded := func(start string, size int) string { return start + strings.Repeat("x", size-len(start)) }
	for line, want := range map[string]string{
		padded(`{"id":1,"`, limit):                          "1048576",
		padded(`{"id":1,"`, limit+1):                        "refused 1",
		padded(`{"a":{"id":2},"id":"b","`, 3*limit):         `refused "b"`,
		padded(`{"params":"`, 2*limit) + `","id":3}`:        "refused null",
		`{"id":4,"a":[` + strings.Repeat("0,", maxValues-1): "200011",
		`{"id":4,"a":[` + strings.Repeat("0,", maxValues):   "refused 4",
	} {
		if got := served(t, strings.NewReader(line+"\n{}")); !slices.Equal(got, []string{want, "2"}) {
			t.Errorf("%.30s… of %d bytes: got %q, want %q and the next line", line, len(line), got, want)
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestHugeLineTakesNoMoreMemoryThanTheLimit(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := served(t, strings.NewReader(`{"id":1,"`), io.LimitReader(endless{}, 1<<30), strings.NewReader("\n{}"))
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; taken > 2*limit || !slices.Equal(got, []string{"refused 1", "2"}) {
		t.Errorf("got %q, with %d bytes of memory", got, taken)
	}
}

func FuzzID(f *testing.F) {
	f.Add(`{"jsonrpc":"2.0","id":7,"params":{"a`)
	f.Add(`{"id":12`)
	f.Add(`["id",1,2]`)
	f.Fuzz(func(t *testing.T, start string) {
		if id := idIn([]byte(start)); !json.Valid(id) {
			t.Fatalf("got %q", id)
		}
	})
}
