package gateway

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/acpbot/acpbot/internal/gateway/api"
)

const maxWait = time.Minute

func (r *request) changes() (api.Changes, error) {
	wait, err := r.count("wait")
	if err != nil {
		return api.Changes{}, err
	}
	after := r.http.URL.Query().Get("after")
	run, count, _ := strings.Cut(after, "-")
	n, err := strconv.Atoi(count)
	missed := after != "" && (run != r.run || err != nil)
	switch {
	case after == "":
		n, wait = math.MaxInt, 0
	case missed:
		n = 0
	}

	timeout := time.After(time.Duration(min(wait, maxWait.Milliseconds())) * time.Millisecond)
	for {
		excerpt := r.Sessions.Journal.After(n)
		n = excerpt.Length
		changes := api.Changes{Cursor: r.run + "-" + strconv.Itoa(n), Missed: missed || excerpt.Missed, Changes: []api.Change{}}
		for _, e := range excerpt.Entries {
			if r.caller.Controls(e.Owner) {
				changes.Changes = append(changes.Changes, api.Change{Session: e.Session, Seq: e.Seq, Kind: e.Kind, At: e.At})
			}
		}
		if changes.Missed || len(changes.Changes) > 0 {
			return changes, nil
		}
		select {
		case <-excerpt.Grown:
		case <-timeout:
			return changes, nil
		case <-r.ctx.Done():
			return changes, r.ctx.Err()
		}
	}
}
