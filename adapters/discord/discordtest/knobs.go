package discordtest

import (
	"time"

	"github.com/acpbot/acpbot/adapters/adaptertest"
)

// Dispatch sends an event with any data, sound or not.
func (s *Server) Dispatch(kind string, data any) {
	defer s.lock()()
	s.dispatch(0, kind, data)
}

// Redeliver implements [adaptertest.Simulator].
func (s *Server) Redeliver() {
	defer s.lock()()
	s.repeat()
}

// Disconnect implements [adaptertest.Simulator].
func (s *Server) Disconnect() {
	defer s.lock()()
	s.drop()
	s.session = nil
}

// Drop cuts the connection, and keeps the session and its events for a resume.
func (s *Server) Drop() {
	defer s.lock()()
	s.drop()
}

// CloseWith closes the connection with a code, and keeps the session.
func (s *Server) CloseWith(code int) {
	defer s.lock()()
	s.session.conn.closeWith(code)
}

func (s *Server) drop() {
	if s.session != nil && s.session.conn != nil {
		_ = s.session.conn.Close() // The bot may have been first.
		s.session.conn = nil
	}
}

// AskToReconnect sends op 7.
func (s *Server) AskToReconnect() {
	defer s.lock()()
	s.tell(frame{Op: opReconnect})
}

// InvalidateSession sends op 9.
func (s *Server) InvalidateSession(resumable bool) {
	defer s.lock()()
	if s.tell(frame{Op: opInvalidSession, Data: adaptertest.JSON(resumable)}); !resumable {
		s.session = nil
	}
}

// AskForHeartbeat sends op 1.
func (s *Server) AskForHeartbeat() {
	defer s.lock()()
	s.tell(frame{Op: opHeartbeat})
}

// SetHeartbeat sets the interval that later connections are given.
func (s *Server) SetHeartbeat(interval time.Duration) {
	defer s.lock()()
	s.heartbeat = interval
}

// IgnoreHeartbeats leaves heartbeats unanswered, or answers them again.
func (s *Server) IgnoreHeartbeats(ignore bool) {
	defer s.lock()()
	s.deaf = ignore
}

// RefuseResumes answers every Resume with op 9.
func (s *Server) RefuseResumes() {
	defer s.lock()()
	s.refuseResumes = true
}

// DisableContentIntent turns off the message content intent in the developer portal.
func (s *Server) DisableContentIntent() {
	defer s.lock()()
	s.contentDenied = true
}

// SetIdentifiesLeft sets what remains of the daily allowance. One more is a violation, and resets the token.
func (s *Server) SetIdentifiesLeft(n int) {
	defer s.lock()()
	s.identifiesLeft = n
}

// Counts are how many frames of each kind the bot has sent with a valid token.
type Counts struct{ Identifies, Resumes, Heartbeats int }

// Counts returns the counts so far.
func (s *Server) Counts() Counts {
	defer s.lock()()
	return Counts{s.identifies, s.resumes, s.heartbeats}
}
