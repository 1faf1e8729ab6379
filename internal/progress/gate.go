// Package progress compares a plan with what is observed. It decides what to
// send now, and what to tell the team.
package progress

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/claim"
	"example.com/platform/function-objectbucket/internal/observed"
	"example.com/platform/function-objectbucket/internal/order"
	"example.com/platform/function-objectbucket/internal/plan"
)

// A Resource is a composed resource as it is sent.
type Resource struct {
	Manifest *structpb.Struct
	Ready    bool
}

// A Report is where an order stands.
type Report struct {
	Resources map[string]Resource
	Status    order.Status
	Condition Condition
	// Ready is whether every planned resource is confirmed, sent or not.
	Ready bool
}

type assessment struct {
	in      *plan.Input
	plan    *plan.Plan
	lookups *observed.Lookups

	confirmed map[string]bool
	// waiting has the keys that are not confirmed or not gone, in the plan's order.
	waiting []string
	// removing has the settings that the provider has yet to delete.
	removing []removal
	// obstacles keep the order from becoming ready; notes do not.
	obstacles, notes []string
}

// Assess compares a plan with what is observed. The notes join the condition's message.
func Assess(in *plan.Input, p *plan.Plan, lookups *observed.Lookups, notes []string) Report {
	a := assessment{in: in, plan: p, lookups: lookups, notes: notes, confirmed: make(map[string]bool, len(p.Resources))}
	for _, r := range p.Resources {
		seen := in.Observed[r.Key]
		a.confirmed[r.Key] = r.Confirms == nil || seen.Standing() && r.Interim == nil && r.Confirms(seen)
		if !a.confirmed[r.Key] {
			a.waiting = append(a.waiting, r.Key)
		}
		if r.Note != "" {
			a.notes = append(a.notes, r.Note)
		}
	}

	sent := make(map[string]Resource, len(p.Resources))
	a.followRemovals(sent)
	for i := range p.Resources {
		r := &p.Resources[i]
		if manifest := a.gate(r); manifest != nil {
			sent[r.Key] = Resource{Manifest: manifest, Ready: a.confirmed[r.Key]}
		}
	}
	if p.InheritsRetention && p.TakeOver == nil {
		a.notes = append(a.notes, "The bucket is retained, as under the earlier Composition, until spec.takeOver is true.")
	}
	return Report{Resources: sent, Status: a.status(), Condition: a.condition(), Ready: len(a.waiting) == 0}
}

// gate returns what to send for a resource now, or nil. It only ever delays a
// creation or a change: what is observed is always sent, or it would be deleted.
func (a *assessment) gate(r *plan.Resource) *structpb.Struct {
	seen := a.in.Observed[r.Key]
	open := !slices.ContainsFunc(r.After, func(key string) bool { return !a.confirmed[key] })
	blocked := r.AfterEndOf != "" && slices.Contains(a.waiting, r.AfterEndOf)
	switch {
	case seen == nil && (!open || blocked || r.Exclusive && !a.isVacant(r)):
		return nil
	case seen != nil && (blocked || !open && r.ChangesWait):
		return plan.WithoutDelete(plan.Keep(seen))
	case r.Interim != nil:
		return r.Interim
	default:
		return r.Manifest
	}
}

// isVacant reports whether a resource's name is free. Crossplane's apply is
// forced, and would take over whatever has the name.
func (a *assessment) isVacant(r *plan.Resource) bool {
	o := a.in.Order
	found, answered := a.lookups.Named(r.Type, o.Namespace, r.Name)
	if found == nil {
		return answered
	}
	occupant := observed.Read(found)
	controller := occupant.Controller()
	earlier := occupant.Terminating() || controller.Kind == order.Kind && controller.Name == o.Name
	switch {
	case claim.Owns(o, occupant, r.Key):
		return true
	case r.Key == plan.KeyConfigMap:
		a.notes = append(a.notes, fmt.Sprintf("The ConfigMap %s is not this order's and was left alone. Delete or rename it to get the bucket's.", r.Name))
	case earlier && occupant.MayDelete():
		a.obstacles = append(a.obstacles, fmt.Sprintf("An earlier order's Bucket %s is still being deleted. %s", r.Name, claim.SaveTerminating(occupant)))
	case earlier:
		a.obstacles = append(a.obstacles, fmt.Sprintf("Waiting for an earlier order's Bucket %s to go. Its bucket is retained and will be found again.", r.Name))
	default:
		a.obstacles = append(a.obstacles, fmt.Sprintf("The Bucket object %s is not this order's and was left alone. Have the platform team remove it, or give the order another name.", r.Name))
	}
	return false
}
