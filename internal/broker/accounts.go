package broker

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/host/remote"
)

// accountsLayout keeps the workers out of the account that holds the streams. Permissions alone would let one
// write into another's streams, since the server sends its reply to whichever subject a request names.
//
// There is one export for all requests, because the server lets no reply return through the export that it came from.
// There is one account for all workers, because the imports of an account that a reload adds do not work.
const accountsLayout = `accounts {
  acpbot {
    jetstream: enabled
    exports: [
      { service: ">", accounts: [acpbot_workers] }
      { stream: ">", accounts: [acpbot_workers] }
    ]
    users: [
%s    ]
  }
  acpbot_workers {
    imports: [
%s    ]
    users: [
%s    ]
  }
}
`

// hasAccounts is false for the users' file of an earlier version, from which a reload cannot move on.
func hasAccounts(conf []byte) bool { return bytes.Contains(conf, []byte("\naccounts {")) }

// A member is a worker that has a key.
type member struct {
	name      host.Name
	publicKey string
}

func usersConf(botKey string, workers []member) []byte {
	var imports, users bytes.Buffer
	traffic := remote.WorkerTraffic()
	for _, subject := range traffic.Publish {
		fmt.Fprintf(&imports, "      { service: { account: acpbot, subject: %q } }\n", subject)
	}
	for _, subject := range traffic.Subscribe {
		fmt.Fprintf(&imports, "      { stream: { account: acpbot, subject: %q } }\n", subject)
	}
	for _, w := range workers {
		users.WriteString(user("worker "+string(w.name), w.publicKey, remote.WorkerPermissions(w.name)))
	}
	return fmt.Appendf([]byte(generated), accountsLayout, user("the bot", botKey, remote.BotPermissions()), &imports, &users)
}

func user(who, publicKey string, may remote.Permissions) string {
	return fmt.Sprintf(`      # %s
      {
        nkey: %q
        permissions {
          publish { %s }
          subscribe { %s }
        }
      }
`, who, publicKey, allow(may.Publish), allow(may.Subscribe))
}

func allow(subjects []string) string {
	if len(subjects) == 0 {
		return `deny: ">"` // an empty list would allow everything
	}
	quoted := make([]string, len(subjects))
	for i, subject := range subjects {
		quoted[i] = strconv.Quote(subject)
	}
	return "allow: [" + strings.Join(quoted, ", ") + "]"
}
