//go:build unix

package main

import "syscall"

// ownGroup starts a process as real harnesses start commands: out of reach of a signal to their group.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
