package daemon

import (
	"io"
	"log/slog"

	"github.com/acpbot/acpbot/internal/config"
	"github.com/acpbot/acpbot/internal/service"
)

// PlanService returns how a service would run the bot or the worker that the configuration at path describes.
func PlanService(role service.Role, path string) (service.Plan, error) {
	if role == service.Worker {
		plan, err := service.NewPlan(role, path, workerConfig)
		plan.Grace = workerGrace
		return plan, err
	}
	plan, err := service.NewPlan(role, path, botConfig)
	if err == nil {
		plan.Grace = plan.Config.ShutdownGrace
	}
	return plan, err
}

func botConfig(path string) (*config.Config, error) {
	in, err := Load(path, io.Discard, slog.LevelError)
	if err != nil {
		return nil, err
	}
	return in.Config(), nil
}

func workerConfig(path string) (*config.Config, error) {
	w, err := LoadWorker(path, io.Discard, slog.LevelError)
	if err != nil {
		return nil, err
	}
	return w.Config(), nil
}
