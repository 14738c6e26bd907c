package rig

import "syscall"

// endWithParent keeps a test binary that times out from leaving bots behind.
func endWithParent() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }
