package frame

import (
	"encoding/hex"
	"reflect"
	"testing"
)

func TestFrameMatchesTheSDK(t *testing.T) {
	// What ws.Frame.Marshal of oapi-sdk-go v3.13.0 makes of the frame below.
	const wire = "08ac02108080808080808080800118f681801020012a0d0a047479706512056576656e742a080a0373756d12013132046a736f6e3a017442027b7d4a036c6f67"
	f := Frame{300, 1 << 63, 33554678, Data, []Header{{"type", "event"}, {"sum", "1"}}, "json", "t", []byte("{}"), "log"}
	data := f.Marshal()
	if got := hex.EncodeToString(data); got != wire {
		t.Errorf("Marshal = %s, want %s", got, wire)
	}
	if got, err := Unmarshal(data); err != nil || !reflect.DeepEqual(got, f) {
		t.Errorf("Unmarshal = %+v, %v", got, err)
	}
	if _, err := Unmarshal(data[:len(data)-1]); err == nil {
		t.Error("a frame that was cut short was accepted")
	}
}
