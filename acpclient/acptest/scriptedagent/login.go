package main

import (
	"flag"
	"sync/atomic"
)

var (
	loginFor = flag.String("login-for", "", "refuse `method` until the client has called authenticate")
	signedIn atomic.Bool
)

func loginMethods() []object {
	if *loginFor == "" {
		return nil
	}
	return []object{
		{"id": "tty", "name": "Sign in at a terminal", "type": "terminal"},
		{"id": "old-tty", "name": "Sign in at a terminal", "_meta": object{"terminal-auth": object{}}},
		{"id": "stale", "name": "Use a key that has expired"},
		{"id": "api-key", "name": "Use a key"},
	}
}

// guardLogin reports whether it has answered a request.
func guardLogin(m *message) bool {
	switch {
	case m.Method == "authenticate" && m.Params.MethodID == "api-key":
		signedIn.Store(true)
		m.reply(object{})
	case m.Method == "authenticate":
		m.refuse(codeInternal, "The key has expired", nil)
	case m.Method == *loginFor && !signedIn.Load():
		m.refuse(codeAuthRequired, "Authentication required", nil)
	default:
		return false
	}
	return true
}
