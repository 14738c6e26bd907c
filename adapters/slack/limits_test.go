package slack

import (
	"testing"
	"time"

	"github.com/acpbot/acpbot/chat"
)

func TestAllChannelsShareEachMethodsMinute(t *testing.T) {
	a, sim := simulated(t)
	one, other := sim.Thread(sim.Forum()), sim.Thread(sim.Forum())
	for call, most := range map[chat.Call]int{chat.CallEdit: 50, chat.CallDelete: 50, chat.CallReact: 50, chat.CallHistory: 50, chat.CallStream: 20} {
		b := a.Budgets(one, call)[0]
		if b != a.Budgets(other, call)[0] || b.Burst+int(time.Minute/b.Every) > most {
			t.Errorf("budget %+v is not shared, or allows more than %d a minute", b, most)
		}
	}
}
