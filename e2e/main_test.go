// Package e2e tests the built program from outside. Tests without a build tag use the
// scripted agent, and those tagged e2e use real harnesses.
package e2e

import (
	"testing"

	"github.com/acpbot/acpbot/e2e/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }
