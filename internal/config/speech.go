package config

import "strings"

// Speech names an OpenAI-compatible transcription service. There is none if APIURL is empty.
type Speech struct {
	APIURL string `yaml:"api_url"`
	APIKey Secret `yaml:"api_key"`
	Model  string `yaml:"model"`
}

func (l *loader) checkSpeech() error {
	s := &l.cfg.Speech
	s.APIKey, s.Model = Secret(strings.TrimSpace(string(s.APIKey))), strings.TrimSpace(s.Model)
	if err := l.checkURL("speech.api_url", &s.APIURL, "https", "http"); err != nil {
		return err
	}
	switch {
	case *s == Speech{}:
		return nil
	case s.APIURL == "":
		return l.errorf("speech", `"api_url" is missing; set it, as in https://api.openai.com/v1`)
	case s.Model == "":
		return l.errorf("speech", `"model" is missing; set it, as in whisper-1`)
	}
	return l.checkSecret("speech.api_key", s.APIKey)
}
