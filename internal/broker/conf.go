package broker

import (
	"fmt"
	"net/url"
)

const generated = "# \"acpbot worker enroll\" rewrites this file. Put your own settings in " + serverFile + ".\n"

func (r Registry) serverConf() []byte {
	return fmt.Appendf(nil, `# The NATS server between acpbot and its workers. acpbot does not change this file again.
include %q
include %q

pid_file: %q
jetstream { store_dir: %q }

# A client that has gone silent is dropped within a minute.
ping_interval: "15s"
`, listenFile, usersFile, r.PIDFile(), r.Dir)
}

func listenConf(a Address, u *url.URL) []byte {
	text := fmt.Appendf(nil, "%slisten: %q\n", generated, listen(u))
	switch {
	case a.Certificate != "":
		return fmt.Appendf(text, "tls {\n  cert_file: %q\n  key_file: %q\n}\n", a.Certificate, a.Key)
	case a.Plaintext:
		return append(text, "# TLS was waived with --plaintext.\n"...)
	}
	return text
}
