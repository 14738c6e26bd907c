package acpclient

import "context"

// Gemini has no options, and offers its models in a way that ACP has dropped.
const (
	categoryModel  = "model"
	methodSetModel = "session/set_model"
)

type wireModels struct {
	Current   string `json:"currentModelId"`
	Available []struct {
		ID   string `json:"modelId"`
		Name string `json:"name"`
	} `json:"availableModels"`
}

func (w wireModels) option() Option {
	option := Option{ID: categoryModel, Name: "Model", Category: categoryModel, Value: w.Current}
	for _, model := range w.Available {
		option.Choices = append(option.Choices, Choice{ID: model.ID, Name: model.Name})
	}
	return option
}

func (s *Session) setLegacyModel(ctx context.Context, option Option, model string) error {
	params := struct {
		SessionID SessionID `json:"sessionId"`
		ModelID   string    `json:"modelId"`
	}{s.id, model}
	option.Value = model
	return s.conn.call(ctx, methodSetModel, params, func(r reply) *Failure {
		if !r.failed {
			s.change(func(st *settings) { st.Options = []Option{option} })
		}
		return r.failure()
	})
}
