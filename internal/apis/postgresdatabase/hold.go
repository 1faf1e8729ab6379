package postgresdatabase

import (
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/order"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

func (in *inputs) Hold() xr.Hold {
	h := xr.Hold{StillApplies: "Retention and deletion protection still take effect.", Report: in.reportOnHold}
	for key, o := range in.own {
		if in.state.Withdraws(key, o) && o.MayDelete() && in.Objects[key].IsDeletable {
			h.LetGo = append(h.LetGo, key)
		}
	}
	// Deletion protection ends only for an order that has no database of its own, and whose way out is to be deleted.
	mustGo := in.presence() == order.Missing || len(in.Objects.With(xr.Copy)) > 0
	switch usage := in.Objects[keyUsage]; {
	case in.IsPending || !in.Objects.HasObjects():
	case in.order.Spec.DeletionProtection && usage.Ownership == xr.Absent:
		h.Beside = map[string]xr.Desired{keyUsage: {Manifest: in.marked(in.protection().Manifest)}}
	case !in.order.Spec.DeletionProtection && mustGo && !in.Faults.Has("spec.deletionProtection") && usage.IsDeletable:
		h.LetGo = append(h.LetGo, keyUsage)
	}
	return h
}

func (in *inputs) reportOnHold(p xr.Progress) xr.Report {
	health := in.state.Health(in.own)
	status := in.status(p, health.Connection != nil && !in.awaitsRestore())
	isUsable := in.own[in.backend.DatabaseKey] != nil && status.SecretName != "" && !health.IsDown && !health.RefusesLogins
	report := xr.Report{Status: pbstruct.Encode(status), IsUsable: isUsable}
	if health.IsDown && in.hasPublished() {
		report.Notes = []string{isDown}
	}
	report.Notes = append(report.Notes, in.state.Recovery(in.own).Failures...)
	return report
}

func (in *inputs) Tighten(key string, o *xr.Object) *structpb.Struct {
	if backend.IsTemporary(key) {
		return in.state.Tighten(key, o, backend.HoldOptions{})
	}
	if !staysWithDatabase(key) {
		return in.withPassword(key, o.Keep())
	}
	// An object without a controller was retained or restored. A faulty order must not make it deletable.
	isCopy, retain := in.Objects[key].Ownership == xr.Copy, in.retains() || o.IsUnowned()
	manifest := in.state.Tighten(key, o,
		backend.HoldOptions{Retain: retain, Protect: in.order.Spec.DeletionProtection, ObserveOnly: isCopy})
	if retain || isCopy {
		return in.retained(manifest, o)
	}
	return manifest
}

// withPassword lets a new password through to a Secret, because the server takes it whatever the order says.
func (in *inputs) withPassword(key string, manifest *structpb.Struct) *structpb.Struct {
	isPublished := key == keySecret && !in.withholdsSecret()
	isInUse := isPublished || key == keyRestoreSecret
	if c := in.state.Health(in.own).Connection; isInUse && c != nil {
		// A variable that only the settings can give stays.
		for variable, value := range encodedVariables(*c) {
			manifest = pbstruct.SetText(manifest, value, "data", variable)
		}
	}
	return manifest
}

func (in *inputs) OnDelete(key string, d xr.Desired) xr.OnDelete {
	deletes := func(o *xr.Object) bool { return o != nil && in.backend.Describe(xr.Objects{key: o}).ProviderDeletes }
	switch {
	case !staysWithDatabase(key), d.Observed != nil && in.state.Withdraws(key, d.Observed):
		return ""
	case deletes(d.Observed) || deletes(new(xr.ReadObject(d.Manifest))):
		return xr.Delete
	default:
		return d.OnDelete()
	}
}
