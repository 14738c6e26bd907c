package gateway

import (
	"slices"
	"strings"

	"github.com/acpbot/acpbot/internal/gateway/api"
	"github.com/acpbot/acpbot/internal/present"
)

func (r *request) audit() ([]api.AuditEntry, error) {
	before, limit, err := r.paging()
	if err != nil {
		return nil, err
	}
	rows, err := r.Store.AuditLog(strings.ToLower(r.http.URL.Query().Get("session")), before, limit)
	entries := make([]api.AuditEntry, len(rows))
	for i, row := range rows {
		entries[i] = api.AuditEntry(row)
	}
	return entries, err
}

func (r *request) workers() ([]api.Worker, error) {
	drained, err := r.Store.Drained()
	list, load := []api.Worker{}, r.Sessions.Load()
	for _, w := range r.Hosts.Fleet.Workers() {
		worker := api.Worker{
			Name: string(w.Name), Version: w.Version, Online: w.Online, Drained: slices.Contains(drained, w.Name),
			Seen: w.Seen, Sessions: load[w.Name], MaxSessions: w.MaxSessions,
		}
		if problem, has := present.WorkerProblem(w); has {
			worker.Problem = problem.Plain(r.lang)
		}
		list = append(list, worker)
	}
	return list, err
}
