package postgresdatabase

import (
	"slices"
	"strings"
	"time"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

const isDown = "The database is down."

// explain adds why the order may not be available.
func (in *inputs) explain(p *backend.Plan) {
	if p.MayHaveLostData {
		p.Failures = append(p.Failures, startAgain)
	}
	if database := in.Objects[in.backend.DatabaseKey]; database.Ownership == xr.Terminating {
		p.Hints = append(p.Hints, "An earlier database of this name is still being deleted.")
	}
	if p.IsDown && in.hasPublished() {
		// A planned restart is no failure.
		down := strings.Join(slices.Concat([]string{isDown}, p.Failures, p.Hints), " ")
		p.Causes = append(p.Causes, xr.Condition{Reason: xr.ProviderError, Message: down, IsPassing: len(p.Failures) == 0})
	} else if len(p.Failures) > 0 {
		p.Say(xr.ProviderError, p.Failures...)
	}
	if p.Connection == nil && !slices.ContainsFunc(p.Resources, func(r xr.Resource) bool { return !r.Confirmed }) {
		p.Awaited = []string{"the Secret " + in.sharedName()}
	}
	p.IsNew = !in.hasPublished()
	p.Remarks = append(p.Remarks, "The Secret appears when the database is usable, with its real host and a generated password.")
	p.Report = func(progress xr.Progress) xr.Report {
		isUsable := p.Connection != nil
		return xr.Report{Status: pbstruct.Encode(in.status(progress, isUsable)), IsUsable: isUsable, RunAgainIn: p.RunAgainIn}
	}
}

const startAgain = "Only if its data is lost for good, delete it and start again from a backup: set spec.retainOnDelete to false, " +
	"and end any spec.deletionProtection. Delete the order when status.onDelete says Delete. Then create it again with spec.restoreFrom."

func (in *inputs) status(p xr.Progress, isUsable bool) order.Status {
	has := in.facts
	s := order.Status{
		Database: in.presence(), Host: has.Host, Version: has.Version, StorageGi: has.StorageGi, Region: has.Region,
	}
	s.AdminSecretName = in.adminSecretName()
	recovery := in.state.Recovery(in.own)
	s.Recovery, s.RestoredFrom = recovery.Status, recovery.RestoredFrom
	if b := in.restoreReport().Restored; b != nil {
		s.RestoredFrom = &order.RestoredFrom{Snapshot: b.ID, Time: b.Time.Format(time.RFC3339)}
	}
	isKnownToWork := isUsable || in.hasPublished()
	if p.Send[keySecret].Observed != nil && isKnownToWork {
		s.SecretName = in.sharedName()
	}
	return s
}
