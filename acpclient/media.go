package acpclient

// A File goes with a prompt. It lies on the host, where the harness can read it.
type File struct {
	Name string `json:"name"`
	MIME string `json:"mime"`
	Path string `json:"path"`
}

// Media is an image or a file in the harness's answer.
type Media struct {
	Name string
	MIME string
	Data []byte
}

func (Media) update() {}
