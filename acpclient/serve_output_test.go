package acpclient

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestTerminalOutputIsTheLongestEndOfWholeCharacters(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 6))
	for range 2000 {
		limit := random.Uint64N(20)
		output := newTerminalOutput(&limit)
		var whole string
		for range random.IntN(40) {
			whole += []string{"a", "é", "中", "😀"}[random.IntN(4)]
		}
		for written := 0; written < len(whole); {
			n := 1 + random.IntN(len(whole)-written)
			_, _ = output.Write([]byte(whole[written : written+n]))
			written += n

			complete := strings.ToValidUTF8(whole[:written], "")
			want := complete
			for len(want) > int(limit) {
				_, size := utf8.DecodeRuneInString(want)
				want = want[size:]
			}
			if got, truncated := output.text(false); got != want || truncated != (want != complete) {
				t.Fatalf("%q within %d: got %q, truncated %t; want %q", whole[:written], limit, got, truncated, want)
			}
		}
	}
}

func TestTerminalOutputThatIsNotTextKeepsToItsLimit(t *testing.T) {
	output := newTerminalOutput(new(uint64(6)))
	_, _ = output.Write([]byte("\xffa\xffb\xe4"))
	if got, truncated := output.text(true); got != "b\uFFFD" || !truncated {
		t.Errorf("got %q, truncated %t", got, truncated)
	}
}
