package discordtest

import (
	"slices"

	"github.com/acpbot/acpbot/chat"
)

const (
	componentRow    = 1
	componentButton = 2
	componentInput  = 4
)

type component struct {
	Type       int         `json:"type"`
	CustomID   string      `json:"custom_id,omitempty"`
	Label      string      `json:"label,omitempty"`
	Style      int         `json:"style,omitempty"`
	Value      string      `json:"value,omitempty"`
	Components []component `json:"components,omitempty"`
}

func readButtons(rows []component) (buttons []chat.Button, err error) {
	for i, row := range rows {
		if i == 5 || row.Type != componentRow || len(row.Components) < 1 || len(row.Components) > 5 {
			return nil, invalid("a message has up to five rows of one to five buttons")
		}
		for _, c := range row.Components {
			b := chat.Button{Label: c.Label, Action: chat.Action(c.CustomID)}
			repeated := slices.ContainsFunc(buttons, func(other chat.Button) bool { return other.Action == b.Action })
			if repeated || c.Type != componentButton || !within(c.Label, 80) || !within(c.CustomID, 100) || c.Style < 1 || c.Style > 4 {
				return nil, invalid("the button %+v", c)
			}
			switch c.Style {
			case 1, 3:
				b.Style = chat.Primary
			case 4:
				b.Style = chat.Danger
			}
			buttons = append(buttons, b)
		}
	}
	return buttons, nil
}

// A modal is simulated with one text input in a row.
type modal struct {
	CustomID   string `json:"custom_id"`
	Title      string
	Components []component
}

// input returns the text input, or nothing.
func (m modal) input() (input component) {
	if rows := m.Components; len(rows) == 1 && rows[0].Type == componentRow && len(rows[0].Components) == 1 {
		input = rows[0].Components[0]
	}
	return input
}

func (m modal) valid() bool {
	input := m.input()
	return within(m.CustomID, 100) && within(m.Title, 45) && input.Type == componentInput && within(input.CustomID, 100) && within(input.Label, 45)
}

func (m modal) submission(text string) object {
	filled := component{Type: componentInput, CustomID: m.input().CustomID, Value: text}
	return object{"custom_id": m.CustomID, "components": []component{{Type: componentRow, Components: []component{filled}}}}
}
