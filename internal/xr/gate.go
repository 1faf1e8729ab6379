package xr

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"
)

// A Resource is one resource that an order leads to.
type Resource struct {
	Key      string
	Manifest *structpb.Struct

	// Observed is the resource's object, or nil if it is not composed yet.
	Observed *Object
	// Confirmed is whether Observed shows what Manifest asks for. It is true for
	// an object that is complete once it exists.
	Confirmed bool

	// After has the keys that must be ready before this is first composed.
	After []string
	// Meanwhile, if set, is sent for an observed resource until those keys are ready.
	Meanwhile *structpb.Struct
	// Interim, if set, must be sent before Manifest can be.
	Interim *structpb.Struct
	// Blocked is set if another object may have the name. Crossplane's apply is
	// forced, and would take that object over.
	Blocked bool
	// IsUnawaited makes the resource ready once it exists, and keeps the order from waiting for it.
	IsUnawaited bool
	// StatusIsStale is as in Desired.
	StatusIsStale bool
}

// Change replaces each of the resource's manifests.
func (r *Resource) Change(to func(*structpb.Struct) *structpb.Struct) {
	for _, manifest := range []**structpb.Struct{&r.Manifest, &r.Meanwhile, &r.Interim} {
		if *manifest != nil {
			*manifest = to(*manifest)
		}
	}
}

// Renew leaves an observed resource out once. Crossplane deletes its object, and the next plan has a new one.
func (r *Resource) Renew() { r.Observed, r.Blocked = nil, true }

// Progress is what the gate lets through.
type Progress struct {
	// Send has the resources to send now, by key.
	Send map[string]Desired
	// Waiting has the keys that are not ready, sent or not, in the plan's order.
	Waiting []string
}

// Gate decides what to send now. It only delays a creation or a change. It always
// sends what is observed, because Crossplane would delete it otherwise.
func Gate(planned []Resource) Progress {
	p := Progress{Send: make(map[string]Desired, len(planned))}
	ready := make(map[string]bool, len(planned))
	for _, r := range planned {
		if r.IsUnawaited {
			ready[r.Key] = r.Observed != nil
		} else if ready[r.Key] = r.Observed.Live() && r.Confirmed && r.Interim == nil; !ready[r.Key] {
			p.Waiting = append(p.Waiting, r.Key)
		}
	}
	for _, r := range planned {
		manifest := cmp.Or(r.Interim, r.Manifest)
		waits := slices.ContainsFunc(r.After, func(key string) bool { return !ready[key] })
		if mayCreate := !waits && !r.Blocked; r.Observed == nil && !mayCreate {
			continue
		}
		if waits {
			manifest = cmp.Or(r.Meanwhile, manifest)
		}
		// Crossplane would call the order unready for the moment in which it creates an unawaited resource.
		isReady := ready[r.Key] || r.IsUnawaited
		p.Send[r.Key] = Desired{Manifest: manifest, Ready: isReady, Observed: r.Observed, StatusIsStale: r.StatusIsStale}
	}
	return p
}
