package discordtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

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
	webhookPath  = "/webhooks/{webhook_id}/{webhook_token}"
)

var routes = []route{
	{"GET", "/gateway/bot", adaptertest.CallOther, (*Server).describeGateway},
	{"GET", "/users/@me", adaptertest.CallOther, (*Server).currentUser},
	{"GET", "/users/@me/guilds", adaptertest.CallOther, (*Server).listGuilds},
	{"GET", "/applications/@me", adaptertest.CallOther, (*Server).application},
	{"GET", "/oauth2/applications/@me", adaptertest.CallOther, (*Server).application},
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
	{"GET", messagePath, adaptertest.CallOther, (*Server).getMessage},
	{"PATCH", messagePath, adaptertest.CallEdit, (*Server).editMessage},
	{"DELETE", messagePath, adaptertest.CallDelete, (*Server).deleteOwn},
	{"PUT", messagePath + "/reactions/{emoji_name}/@me", adaptertest.CallReact, (*Server).react},
	{"POST", "/interactions/{interaction_id}/{interaction_token}/callback", adaptertest.CallToast, (*Server).callback},
	{"POST", webhookPath, adaptertest.CallToast, (*Server).followUp},
	{"PATCH", webhookPath + "/messages/@original", adaptertest.CallToast, (*Server).editResponse},
	{"DELETE", webhookPath + "/messages/@original", adaptertest.CallToast, (*Server).deleteResponse},
}

// An apiError is Discord's refusal of a request.
type apiError struct {
	Code       int     `json:"code"`
	Message    string  `json:"message"`
	RetryAfter float64 `json:"retry_after,omitempty"`

	status int
	// violation is set if no correct client meets the error.
	violation bool
}

func (e *apiError) Error() string { return fmt.Sprintf("%s (%d)", e.Message, e.Code) }

var (
	errUnauthorized       = &apiError{status: 401, Message: "401: Unauthorized"}
	errUnknownChannel     = &apiError{status: 404, Code: 10003, Message: "Unknown Channel"}
	errUnknownMember      = &apiError{status: 404, Code: 10007, Message: "Unknown Member"}
	errUnknownMessage     = &apiError{status: 404, Code: 10008, Message: "Unknown Message"}
	errUnknownEmoji       = &apiError{status: 400, Code: 10014, Message: "Unknown Emoji", violation: true}
	errUnknownWebhook     = &apiError{status: 404, Code: 10015, Message: "Unknown Webhook"}
	errUnknownInteraction = &apiError{status: 404, Code: 10062, Message: "Unknown interaction"}
	errTooLarge           = &apiError{status: 413, Code: 40005, Message: "Request entity too large"}
	errAcknowledged       = &apiError{status: 400, Code: 40060, Message: "Interaction has already been acknowledged.", violation: true}
	errMissingAccess      = &apiError{status: 403, Code: 50001, Message: "Missing Access"}
	errNotAuthor          = &apiError{status: 403, Code: 50005, Message: "Cannot edit a message authored by another user", violation: true}
	errEmpty              = &apiError{status: 400, Code: 50006, Message: "Cannot send an empty message", violation: true}
	errBlocked            = &apiError{status: 403, Code: 50007, Message: "Cannot send messages to this user"}
	errNotText            = &apiError{status: 400, Code: 50008, Message: "Cannot send messages in a non-text channel"}
	errMissingPermissions = &apiError{status: 403, Code: 50013, Message: "Missing Permissions"}
	errChannelType        = &apiError{status: 400, Code: 50024, Message: "Cannot execute action on this channel type"}
	errArchived           = &apiError{status: 400, Code: 50083, Message: "Thread is archived"}
	errThreadExists       = &apiError{status: 400, Code: 160004, Message: "A thread has already been created for this message"}
	errLocked             = &apiError{status: 403, Code: 160005, Message: "Thread is locked"}
)

func invalid(format string, args ...any) error {
	return &apiError{status: 400, Code: 50035, Message: "Invalid Form Body: " + fmt.Sprintf(format, args...), violation: true}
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
	s.suffer(w, noted, func(w http.ResponseWriter) error {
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
			reply(w, http.StatusOK, result)
		}
		return nil
	})
}

// suffer logs a request and serves it, as far as an injected fault allows.
func (s *Server) suffer(w http.ResponseWriter, noted adaptertest.Request, serve func(http.ResponseWriter) error) {
	refused, fault := s.NoteRequest(noted), s.TakeFault(noted)
	if fault.Failure != "" {
		refused(string(fault.Failure), fault.Failure == adaptertest.RateLimit)
	}
	switch fault.Failure {
	case adaptertest.RateLimit:
		tooMany(fault.RetryAfter).write(w)
	case adaptertest.ServerError:
		w.WriteHeader(http.StatusBadGateway)
	case adaptertest.LostReply:
		_ = serve(httptest.NewRecorder()) // No one learns the outcome.
		panic(http.ErrAbortHandler)
	case adaptertest.Outage:
		panic(http.ErrAbortHandler)
	default:
		if e, ok := errors.AsType[*apiError](serve(w)); ok {
			if e.violation {
				s.NoteViolation("%s: %v", noted.Method, e)
			}
			refused(e.Error(), e.status == http.StatusTooManyRequests)
			e.write(w)
		}
	}
}

func tooMany(wait time.Duration) *apiError {
	return &apiError{status: http.StatusTooManyRequests, Message: "You are being rate limited.", RetryAfter: wait.Seconds()}
}

func (e *apiError) write(w http.ResponseWriter) { reply(w, e.status, e) }

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The client may have left.
}
