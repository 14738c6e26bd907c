package daemon

import (
	"context"
	"time"
)

// lull is how long the sessions must be quiet before memory is given back.
const lull = 3 * time.Second

// inLulls calls f once in each pause of the sessions' work, the one after start-up included.
func inLulls(ctx context.Context, nextEvent func() <-chan struct{}, f func()) {
	for ctx.Err() == nil {
		grown := nextEvent()
		select {
		case <-time.After(lull):
		case <-ctx.Done():
			return
		}
		select {
		case <-grown:
			continue
		default:
			f()
		}
		select {
		case <-grown:
		case <-ctx.Done():
		}
	}
}
