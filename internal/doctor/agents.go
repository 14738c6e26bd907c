package doctor

import (
	"context"
	"errors"
	"strings"

	"github.com/acpbot/acpbot/acpclient"
	"github.com/acpbot/acpbot/internal/host"
	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/present"
)

func (d *Doctor) agentChecks() (checks []check) {
	preferred := host.DefaultAgent(d.Hosts.Local, d.Config().DefaultAgent)
	agents := d.Hosts.Local.Agents()
	for _, agent := range agents {
		// A harness that merely happens to be installed need not work.
		needed := agent.Configured || agent.Name == preferred.Name
		if needed || agent.Installed && agent.Name != acpclient.Demo {
			checks = append(checks, func(ctx context.Context) Report { return Report{d.agent(ctx, agent, needed)} })
		}
	}
	if preferred.Name == acpclient.Demo && len(checks) == 1 && d.Config().NATS.URL == "" {
		checks = append(checks, found("agents", Warning, locale.DoctorOnlyDemo.With(agents[0].Harness.Install)))
	}
	return checks
}

func (d *Doctor) agent(ctx context.Context, agent host.Agent, needed bool) Finding {
	probed, err := d.Hosts.Local.Probe(ctx, agent.Name)
	if err == nil {
		detail := locale.DoctorHandshake.With(present.Brief(probed.Info.Name+" "+probed.Info.Version, 100))
		if len(probed.KeyVariables) > 0 {
			detail = locale.DoctorKeys.With(detail, strings.Join(probed.KeyVariables, ", "))
		}
		return Finding{agent.Name, OK, detail}
	}
	finding := Finding{agent.Name, Warning, locale.Of(err)}
	if failure, ok := errors.AsType[*acpclient.Failure](err); ok {
		finding.Detail = agent.Explain(d.Hosts.Local, failure)
	}
	if needed {
		finding.Grade = Failure
	}
	return finding
}
