package tenantnamespace

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

func (in *inputs) Hold() xr.Hold {
	h := xr.Hold{StillApplies: "Retention and removed access still take effect.", Report: func(p xr.Progress) xr.Report {
		// The team gets access only once the guardrails are there.
		isUsable := groupIn(p.Send[keyAccess].Manifest) != "" && p.Send[keyNamespace].Ready &&
			!slices.ContainsFunc(guardrails, func(key string) bool { return !p.Send[key].Ready })
		return xr.Report{Status: pbstruct.Encode(in.status(p.Send)), IsUsable: isUsable}
	}}
	for key, o := range in.found {
		// What is only found may just have been deleted.
		if in.observed[key] == nil && o.Is(associationType) {
			h.LetGo = append(h.LetGo, key)
		}
	}
	return h
}

func (*inputs) OnDelete(key string, d xr.Desired) xr.OnDelete {
	if key != keyNamespace {
		return ""
	}
	return d.OnDelete()
}

// Tighten turns retention on, and ends the access that the order or the settings no longer give.
func (in *inputs) Tighten(key string, o *xr.Object) *structpb.Struct {
	p := in.part(key)
	manifest := o.Keep()
	switch key {
	case keyNamespace:
		if manifest = in.keptNamespace(); in.retains() || o.IsUnowned() {
			return xr.OwnedBy(manifest, o)
		}
	case keyAccess, keySettingsReader:
		// Leaving it out would not do, because Crossplane deletes only what it observes and controls.
		if in.hasLostAccess(o) {
			return pbstruct.Set(manifest, structpb.NewListValue(&structpb.ListValue{}), "subjects")
		}
	case keyMonitor:
		// Its labels are from the settings.
		manifest = pbstruct.Set(manifest, pbstruct.At(o.KeepWhole(), "metadata", "labels"), "metadata", "labels")
	case keyPolicy:
		if !in.Faults.Has("spec.allowIngressFrom") {
			manifest = narrowed(p, o, in.order.Spec.AllowIngressFrom)
		}
	case keyPlatformPolicy:
		if in.Settings.AreUsable() {
			manifest = narrowed(p, o, in.settings.IngressNamespaces)
		}
	}
	return p.owned(manifest, in.found[keyNamespace])
}

func (in *inputs) hasLostAccess(binding *xr.Object) bool {
	group := groupIn(binding.Raw)
	if group == "" || in.Faults.Has("spec.team") {
		return false
	}
	hasOtherPrefix := in.Settings.AreUsable() && group != in.settings.Group
	return binding.Metadata.Labels[labelTeam] != in.order.Spec.Team || hasOtherPrefix
}

func narrowed(p part, policy *xr.Object, allowed []string) *structpb.Struct {
	return networkPolicy(p,
		slices.DeleteFunc(admittedBy(policy.Raw), func(name string) bool { return !slices.Contains(allowed, name) }))
}
