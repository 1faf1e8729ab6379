package postgresdatabase

import (
	"slices"
	"strings"
	"time"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

func report(k *known, p *backend.Plan, progress xr.Progress) *xr.Result {
	reason, cause := k.cause(p, progress)
	result := (&xr.Result{
		Condition: xr.Condition{Reason: reason, Message: strings.Join(slices.Concat(cause, p.Notes), " ")},
		Resources: progress.Send, Status: pbstruct.Encode(k.status(progress.Send, reason, p.Connection != nil)),
		Ready: len(progress.Waiting) == 0 && p.Connection != nil,
	}).WithFaults(&k.settings, fault.List{})
	d := &result.Details
	d.Planned, d.Ending, d.Notes = p.Resources, p.Ending, p.Notes
	d.Remarks = append(slices.Clone(p.Remarks), "The Secret appears when the database is usable, with its real host and a generated password.")
	return result
}

const isDown = "The database is down."

// cause returns the reason, and the sentences that explain it.
func (k *known) cause(p *backend.Plan, progress xr.Progress) (xr.Reason, []string) {
	var awaited []string
	for _, r := range p.Resources {
		if slices.Contains(progress.Waiting, r.Key) {
			awaited = append(awaited, xr.RefTo(r.Manifest).String())
		}
	}
	if len(awaited) == 0 && p.Connection == nil {
		awaited = []string{"the Secret " + k.sharedName()}
	}
	waiting := append([]string{"Waiting for " + strings.Join(awaited, ", ") + "."}, p.Progress...)
	if k.found[k.backend.DatabaseKey] != nil && k.own[k.backend.DatabaseKey] == nil {
		waiting = append(waiting, "An earlier database of this name is still being deleted.")
	}
	switch {
	case p.IsDown && k.hasPublished():
		return xr.ProviderError, slices.Concat([]string{isDown}, p.Failures, p.Progress)
	case len(p.Failures) > 0:
		return xr.ProviderError, p.Failures
	case len(awaited) == 0:
		return xr.Available, nil
	case !k.hasPublished():
		return xr.Creating, waiting
	default:
		return xr.Configuring, waiting
	}
}

// status describes the objects that are observed, and what this response does to them.
func (k *known) status(send map[string]xr.Desired, reason xr.Reason, isUsable bool) order.Status {
	has := k.backend.Describe(k.own)
	s := order.Status{Database: k.presence(), Host: has.Host, Version: has.Version, StorageGi: has.StorageGi, Region: has.Region, OnDelete: k.onDelete(send)}
	s.AdminSecretName = k.adminSecretName()
	if b := k.restoreReport().Restored; b != nil {
		s.RestoredFrom = &order.RestoredFrom{Snapshot: b.ID, Time: b.Time.Format(time.RFC3339)}
	}
	if isKnownToWork := isUsable || k.hasPublished(); send[keySecret].Observed != nil && isKnownToWork {
		s.SecretName = k.sharedName()
	}
	if reason == xr.Available {
		s.ProvisionedGeneration = k.order.Generation
	}
	return s
}

// onDelete says Retain only if that is so before this response, and after it.
func (k *known) onDelete(send map[string]xr.Desired) order.OnDelete {
	sent, observed := backend.Objects{}, backend.Objects{}
	for key, d := range send {
		if !staysWithDatabase(key) {
			continue
		}
		if sent[key] = new(xr.ReadObject(d.Manifest)); d.Observed != nil {
			observed[key] = d.Observed
		}
		if keeperOf(sent[key]) == nil || d.Observed != nil && !d.Observed.IsUnowned() && keeperOf(d.Observed) == nil {
			return order.Delete
		}
	}
	switch {
	case len(sent) == 0:
		return ""
	case k.backend.Describe(sent).ProviderDeletes || k.backend.Describe(observed).ProviderDeletes:
		return order.Delete
	default:
		return order.Retain
	}
}
