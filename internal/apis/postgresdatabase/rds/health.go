package rds

import (
	"fmt"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/xr"
)

func (s *state) Health(own xr.Objects) backend.Health {
	o := own[keyInstance]
	if o == nil {
		return backend.Health{}
	}
	if _, isDown := downStates[o.Reported("status")]; isDown || isGone(o) || !o.Live() {
		return backend.Health{IsDown: true}
	}
	password := s.passwordSent(o, keyPassword)
	if !hasAddress(o) || password == "" || s.passwordProblem() != "" {
		return backend.Health{}
	}
	return backend.Health{
		Connection: &backend.Connection{Host: o.Reported("address"), Port: backend.Port, Password: password},
	}
}

func hasAddress(o *xr.Object) bool { return o.Live() && wasRead(o) && o.Reported("address") != "" }

// explainHealth says why the plan has no connection.
// It reports whether the provider should look again before its next poll.
func (p *planner) explainHealth(o *xr.Object) (isStale bool) {
	if o == nil || isGone(o) || p.plan.Connection != nil {
		return false
	}
	state := o.Reported("status")
	switch advice, isDown := downStates[state]; {
	case isDown && advice != "":
		p.plan.Failures = append(p.plan.Failures,
			fmt.Sprintf("RDS reports the instance %s as %s. %s", o.Sent("identifier"), state, advice))
		if allowsNoSnapshot(o) && o.MayDelete() {
			p.plan.Failures = append(p.plan.Failures, skipSnapshot(o))
		}
		return false
	case isDown:
		p.plan.Hints = append(p.plan.Hints, "RDS reports the instance as "+state+".")
		return true
	case !hasAddress(o):
		p.plan.Hints = append(p.plan.Hints, "RDS can take 20 minutes to create an instance.")
		return false
	default:
		// The provider does not watch Secrets.
		p.plan.Hints = append(p.plan.Hints, "The provider has not yet given RDS the password in the Secret "+passwordSecretName(p.order)+".")
		return !p.order.IsFromFiles()
	}
}
