package discordtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"strings"

	"github.com/acpbot/acpbot/adapters/adaptertest"
	"github.com/acpbot/acpbot/chat"
)

// A route's path is spelled as in Discord's OpenAPI document.
type route struct {
	method, path string
	call         adaptertest.Call
	// serve returns the body of the reply, or nil for none.
	serve func(*Server, *request) (any, error)
}

const (
	channelPath  = "/channels/{channel_id}"
	messagePath  = channelPath + "/messages/{message_id}"
	commandsPath = "/applications/{application_id}/commands"
)

var routes = []route{
	{"GET", "/gateway/bot", adaptertest.CallOther, (*Server).describeGateway},
	{"GET", "/users/@me", adaptertest.CallOther, (*Server).currentUser},
	{"GET", "/applications/@me", adaptertest.CallOther, (*Server).application},
	{"GET", commandsPath, adaptertest.CallOther, (*Server).listCommands},
	{"POST", commandsPath, adaptertest.CallOther, (*Server).registerCommand},
	{"GET", "/guilds/{guild_id}/members/{user_id}", adaptertest.CallOther, (*Server).getMember},
	{"GET", "/guilds/{guild_id}/roles", adaptertest.CallOther, (*Server).listRoles},
	{"GET", "/guilds/{guild_id}/threads/active", adaptertest.CallOther, (*Server).listActiveThreads},
	{"GET", channelPath + "/threads/archived/public", adaptertest.CallOther, (*Server).listArchivedThreads},
	{"GET", channelPath, adaptertest.CallOther, (*Server).getChannel},
	{"PATCH", channelPath, adaptertest.CallOther, (*Server).editThread},
	{"POST", channelPath + "/typing", adaptertest.CallTyping, (*Server).typing},
	{"POST", channelPath + "/threads", adaptertest.CallOpenThread, (*Server).openThread},
	{"POST", messagePath + "/threads", adaptertest.CallOpenThread, (*Server).openThread},
	{"GET", channelPath + "/messages", adaptertest.CallHistory, (*Server).history},
	{"POST", channelPath + "/messages", adaptertest.CallSend, (*Server).createMessage},
	{"PATCH", messagePath, adaptertest.CallEdit, (*Server).editMessage},
	{"DELETE", messagePath, adaptertest.CallDelete, (*Server).deleteOwn},
	{"PUT", messagePath + "/reactions/{emoji_name}/@me", adaptertest.CallReact, (*Server).react},
	{"POST", "/interactions/{interaction_id}/{interaction_token}/callback", adaptertest.CallToast, (*Server).callback},
	{"POST", "/webhooks/{webhook_id}/{webhook_token}", adaptertest.CallToast, (*Server).followUp},
}

type request struct {
	*http.Request
	body  []byte
	files []chat.File
}

func (r *request) decode(into any) error {
	if err := json.Unmarshal(r.body, into); err != nil {
		return invalid("%v", err)
	}
	return nil
}

// read takes the JSON and the files from the body.
func (r *request) read(body []byte) error {
	kind, params, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if len(body) == 0 || kind == "application/json" {
		r.body = body
		return nil
	}
	for parts := multipart.NewReader(bytes.NewReader(body), params["boundary"]); ; {
		part, err := parts.NextPart()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return invalid("%v", err)
		}
		data, _ := io.ReadAll(part) // NextPart repeats an error.
		if part.FormName() == "payload_json" {
			r.body = data
		} else {
			r.files = append(r.files, chat.File{Name: part.FileName(), Data: data})
		}
	}
}

func (s *Server) serveAPI(w http.ResponseWriter, hr *http.Request, rt route) {
	body, err := io.ReadAll(hr.Body)
	if err != nil {
		return // The client has left.
	}
	r := &request{Request: hr}
	malformed := errors.Join(r.read(body), checkSpec(rt, r.body))
	noted := adaptertest.Request{Call: rt.call, Method: rt.method + " " + rt.path, Chat: s.chatOf(r.PathValue("channel_id"))}
	if len(r.files) > 0 {
		noted.Call = adaptertest.CallUpload
	}
	s.serve(w, noted, func(w http.ResponseWriter) error {
		defer s.lock()()
		if malformed != nil {
			return malformed
		}
		// An interaction's token stands in for the bot's.
		if !strings.Contains(rt.path, "_token}") && (s.revoked || r.Header.Get("Authorization") != "Bot "+s.Token) {
			return errUnauthorized
		}
		if err := s.spend(w.Header(), noted, r.PathValue("channel_id")); err != nil {
			return err
		}
		result, err := rt.serve(s, r)
		if err != nil {
			return err
		}
		if result == nil {
			w.WriteHeader(http.StatusNoContent)
		} else {
			adaptertest.Reply(w, http.StatusOK, adaptertest.JSON(result))
		}
		return nil
	})
}

// serve sends the errors that are Discord's. Any other means that the client has left.
func (s *Server) serve(w http.ResponseWriter, noted adaptertest.Request, answer func(http.ResponseWriter) error) {
	s.Serve(w, noted, show, func(w http.ResponseWriter) *adaptertest.Refusal {
		if e, ok := errors.AsType[*apiError](answer(w)); ok {
			return e.refusal()
		}
		return nil
	})
}
