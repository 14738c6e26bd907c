package e2e

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/acpbot/acpbot/acpclient/acptest"
	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/adapters/telegram/telegramtest"
	"github.com/acpbot/acpbot/e2e/rig"
)

var (
	notesUpload = adaptertest.Upload{Name: "notes.txt", MIME: "text/plain", Data: []byte("buy tea\n")}
	voiceUpload = adaptertest.Upload{Name: "voice.ogg", MIME: "audio/ogg", Data: []byte("OggS\x00 a recording"), Voice: true}
)

func pictureUpload(width int) adaptertest.Upload {
	return adaptertest.Upload{Name: "chart.png", MIME: "image/png", Data: adaptertest.Picture(width, 30)}
}

type promptBlock struct {
	Type, Text, MimeType, URI string
	Data                      []byte
	Resource                  struct{ Text string }
}

// onlyPrompt waits for a prompt to reach the harness, and checks that it is the only one and has these types of content.
func onlyPrompt(t *testing.T, c rig.Chat, types ...string) []promptBlock {
	t.Helper()
	c.All().Want("echo:")
	c.Sync()
	var blocks []promptBlock
	var got []string
	for _, m := range acptest.ReadTrace(t, c.Bot.TraceFile) {
		if m.Method != "session/prompt" {
			continue
		}
		var params struct{ Prompt []promptBlock }
		if err := json.Unmarshal(m.Params, &params); err != nil || blocks != nil {
			t.Fatalf("a second or garbled prompt: %.300s (%v)", m.Params, err)
		}
		blocks = params.Prompt
	}
	for _, block := range blocks {
		got = append(got, block.Type)
	}
	if fmt.Sprint(got) != fmt.Sprint(types) {
		t.Fatalf("the prompt has %v, want %v", got, types)
	}
	return blocks
}

// wantLinked checks what a link leads to, and returns the path.
func wantLinked(t *testing.T, link promptBlock, want []byte) string {
	t.Helper()
	address, err := url.Parse(link.URI)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile(address.Path); err != nil || !bytes.Equal(got, want) {
		t.Fatalf("%s holds %.50q (%v), want %.50q", link.URI, got, err, want)
	}
	return address.Path
}

func filesStory(t *testing.T, story func(*testing.T, rig.Chat), options ...rig.Option) {
	t.Helper()
	t.Parallel()
	rig.EachPlatform(t, func(t *testing.T, sim adaptertest.Simulator) {
		t.Parallel()
		story(t, rig.Start(t, append([]rig.Option{rig.On(sim)}, options...)...).DM(rig.User).Spawn())
	})
}

func TestFilesAlbumIsOnePrompt(t *testing.T) {
	filesStory(t, func(t *testing.T, dm rig.Chat) {
		album := []adaptertest.Upload{pictureUpload(40), pictureUpload(41), pictureUpload(42)}
		dm.Send("compare these", album...)
		blocks := onlyPrompt(t, dm, "text", "image", "image", "image")
		for i, block := range blocks[1:] {
			if blocks[0].Text != "compare these" || block.MimeType != "image/png" || !bytes.Equal(block.Data, album[i].Data) {
				t.Errorf("picture %d after %q is %d bytes of %s", i, blocks[0].Text, len(block.Data), block.MimeType)
			}
		}
	}, rig.AgentFlags("-media"))
}

func TestFilesNeedNoTextInAThread(t *testing.T) {
	filesStory(t, func(t *testing.T, dm rig.Chat) {
		thread := dm.Bot.Forum(rig.User).Topic().Spawn()
		thread.Send("", notesUpload)
		if got := onlyPrompt(t, thread, "resource")[0].Resource.Text; got != "buy tea\n" {
			t.Errorf("the harness got %q", got)
		}
	}, rig.AgentFlags("-media"))
}

func TestFilesImageIsLinkedForAHarnessWithoutImages(t *testing.T) {
	filesStory(t, func(t *testing.T, dm rig.Chat) {
		dm.Send("look", pictureUpload(40))
		path := wantLinked(t, onlyPrompt(t, dm, "text", "resource_link")[1], pictureUpload(40).Data)
		if filepath.Ext(path) != ".png" {
			t.Errorf("a PNG was saved as %s", path)
		}
	})
}

func TestFilesFailedDownloadIsTold(t *testing.T) {
	filesStory(t, func(t *testing.T, dm rig.Chat) {
		lift := dm.Bot.Inject(adaptertest.Fault{Failure: adaptertest.ServerError, Call: adaptertest.CallDownload})
		dm.Send("", notesUpload).Want("notes.txt", "was not passed on")
		lift()

		dm.Bot.Inject(adaptertest.Fault{Failure: adaptertest.ServerError, Call: adaptertest.CallDownload, Times: 1})
		dm.Send("", notesUpload)
		wantLinked(t, onlyPrompt(t, dm, "resource_link")[0], notesUpload.Data)
	})
}

const speechKey = "speech-key-for-tests"

// speechServer answers with status and body, if the request is right.
func speechServer(t *testing.T, status int, body string) rig.Option {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		file, header, err := r.FormFile("file")
		if err != nil {
			t.Error(err)
			return
		}
		data, _ := io.ReadAll(file)
		if r.URL.Path != "/v1/audio/transcriptions" || r.Header.Get("Authorization") != "Bearer "+speechKey ||
			r.FormValue("model") != "ear" || filepath.Ext(header.Filename) != ".ogg" || !bytes.Equal(data, voiceUpload.Data) {
			t.Errorf("a wrong request to %s: %s holds %q", r.URL, header.Filename, data)
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(server.Close)
	return rig.Config(fmt.Sprintf("speech: {api_url: %q, api_key: %s, model: ear}", server.URL+"/v1/", speechKey))
}

func TestFilesVoiceIsTranscribed(t *testing.T) {
	filesStory(t, func(t *testing.T, dm rig.Chat) {
		dm.Send("", voiceUpload).Want("Heard: fix the build")
		if got := onlyPrompt(t, dm, "text")[0].Text; got != "fix the build" {
			t.Errorf("the harness got %q", got)
		}
	}, speechServer(t, http.StatusOK, `{"text":" fix the build\n"}`))
}

func TestFilesVoiceOutlivesAFailedTranscription(t *testing.T) {
	filesStory(t, func(t *testing.T, dm rig.Chat) {
		said := dm.Send("", voiceUpload)
		said.Want("without a transcript", "no credit")
		said.WantNo(speechKey)
		if got := onlyPrompt(t, dm, "audio")[0]; got.MimeType != "audio/ogg" || !bytes.Equal(got.Data, voiceUpload.Data) {
			t.Errorf("the harness got %+v", got)
		}
	}, rig.AgentFlags("-media"), speechServer(t, http.StatusForbidden, `{"error":{"message":"no credit for `+speechKey+`"}}`))
}

func answerWith(content string, args ...any) string {
	return fmt.Sprintf("update %q", fmt.Sprintf(`{"sessionUpdate":"agent_message_chunk","content":{`+content+`}}`, args...))
}

func TestFilesInTheAnswerArrive(t *testing.T) {
	filesStory(t, func(t *testing.T, dm rig.Chat) {
		picture := pictureUpload(4).Data
		got := dm.Say(answerWith(`"type":"image","mimeType":"image/png","data":%q`, base64.StdEncoding.EncodeToString(picture))).File().File
		if !got.Image || !bytes.Equal(got.Data, picture) {
			t.Errorf("the picture arrived as %+v", got)
		}

		var script []string
		for _, path := range []string{filepath.Join(dm.Bot.Home, "outside.txt"), dm.Bot.Path(".env"), dm.Bot.Path("report.txt")} {
			dm.Bot.WriteFile(path, "in "+filepath.Base(path))
			script = append(script, answerWith(`"type":"resource_link","name":"a","uri":"file://%s"`, path))
		}
		if got := dm.Say(strings.Join(script, "; ")).File().File; string(got.Data) != "in report.txt" {
			t.Errorf("the first file is %s, with %q", got.Name, got.Data)
		}
	})
}

func TestFilesGetStaysInTheDirectory(t *testing.T) {
	filesStory(t, func(t *testing.T, dm rig.Chat) {
		bot := dm.Bot
		bot.WriteFile("my report.txt", "all well")
		bot.WriteFile(".env", "hidden")
		bot.WriteFile(filepath.Join(bot.Home, "outside.txt"), "hidden")
		if err := os.Symlink(bot.Home, bot.Path("home")); err != nil {
			t.Fatal(err)
		}
		if got := dm.Say(`/acp get “my report.txt”`).File().File; got.Name != "my report.txt" || string(got.Data) != "all well" {
			t.Errorf("got %s, with %q", got.Name, got.Data)
		}
		dm.Say("/acp get ../outside.txt").Want("Only files inside")
		dm.Say("/acp get home/outside.txt").Want("Only files inside")
		dm.Say("/acp get .env").Want("withheld")
		dm.Say("/acp get absent").Want("no such file")

		thread := bot.Forum(rig.User).Topic().Spawn()
		if refusal := thread.As(rig.SecondUser).Say(`/acp get "my report.txt"`).Want("owner"); refusal.File != nil {
			t.Error("another user got the file")
		}
		thread.As(rig.Admin).Say(`/acp get "my report.txt"`).File()
	})
}

func TestFilesOnACommandAreToldOfUnlessOnlyQuoted(t *testing.T) {
	t.Parallel()
	const notice = "attachment was not passed on"
	dm := rig.Start(t, rig.On(telegramtest.New(t))).DM(rig.User)
	file := dm.Send("", notesUpload)
	answer := file.Want("echo:")
	dm.Send("/acp status", notesUpload).Want("Key:", notice)
	dm.Post(adaptertest.Post{Text: "/acp status", Files: []adaptertest.Upload{notesUpload}, ReplyTo: answer.Ref.ID}).Want("Key:", notice)
	dm.Post(adaptertest.Post{Text: "/acp status", ReplyTo: file.Ref.ID}).WantNo(notice)
}
