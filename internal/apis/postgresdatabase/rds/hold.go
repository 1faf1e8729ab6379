package rds

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

var (
	// Without Create, the provider does not put an empty instance in the place of one that AWS has lost.
	// It accepts no such set that has Delete.
	neverReplace = []string{"Observe", "Update", "LateInitialize"}
	// withdrawn is for a rule on its way out. No other object has this set.
	withdrawn = []string{"Observe", "Delete"}
)

// retention returns the management policies that keep a resource. The object may be nil.
func retention(key string, o *xr.Object) []string {
	if key == keyInstance && externalName(o) != "" {
		return neverReplace
	}
	return xr.NeverDelete
}

func isWithdrawn(o *xr.Object) bool { return slices.Equal(o.Spec.ManagementPolicies, withdrawn) }

// IsCopy goes by the installation's tag. An object that has an owner was here all along, and the
// platform has changed the setting. A copy gets an owner at once, but by then it only observes.
func (s *state) IsCopy(o *xr.Object) bool {
	tag := sent[common](o).Tags[tagInstallation]
	isOurs := s.shared.KnowsInstallation() && tag == installationTag(s.shared.Installation)
	hasArrived := isRestored(o) || o.ObservesOnly()
	return tag != "" && !isOurs && hasArrived
}

// A restore removes all owner references.
func isRestored(o *xr.Object) bool { return o != nil && len(o.Metadata.Owners) == 0 }

// Tighten lets protection through, and takes away the access of a client that the settings no longer list.
func (s *state) Tighten(key string, o *xr.Object, options backend.HoldOptions) *structpb.Struct {
	manifest := o.Keep()
	switch {
	case options.ObserveOnly:
		return xr.WithPolicies(manifest, xr.ObserveOnly)
	case s.Withdraws(key, o):
		return xr.WithPolicies(manifest, withdrawn)
	case key == keyInstance && s.namespaceIsEnding && o.MayDelete():
		// See generatesPassword.
		manifest = pbstruct.Set(manifest, structpb.NewBoolValue(false), "spec", "forProvider", "autoGeneratePassword")
	}
	if key == keyInstance && s.hasUnknownPassword(o) {
		manifest = xr.Annotated(manifest, annotationUnknownPassword, "true")
	}
	needsRetention := options.Retain && o.MayDelete()
	// A restored object only observes while the settings do not say whose it is.
	needsUpdates := options.Protect && key == keyInstance && o.ObservesOnly()
	if needsRetention || needsUpdates {
		manifest = xr.WithPolicies(manifest, retention(key, o))
	}
	if options.Protect && key == keyInstance {
		manifest = pbstruct.Set(manifest, structpb.NewBoolValue(true), "spec", "forProvider", "deletionProtection")
		manifest = withDiskAsItIs(manifest, o)
	}
	return manifest
}

// withDiskAsItIs gives up a change of the disk that may keep a write from working. Protection goes in the same call.
func withDiskAsItIs(manifest *structpb.Struct, o *xr.Object) *structpb.Struct {
	if !o.WriteIsFailing() || reported[instance](o).AllocatedStorage == sent[instance](o).AllocatedStorage {
		return manifest
	}
	for _, field := range []string{"allocatedStorage", "iops", "storageThroughput"} {
		if value := pbstruct.At(o.Status.AtProvider, field); value != nil {
			manifest = pbstruct.Set(manifest, value, "spec", "forProvider", field)
		}
	}
	return manifest
}

// Missing or faulty settings withdraw nothing.
func (s *state) Withdraws(key string, o *xr.Object) bool {
	client, isRule := clientOf(key)
	if !isRule || !s.shared.AreUsable() || s.namespaceIsEnding {
		return false
	}
	network := s.settings.network(o.Sent("region"), &fault.List{})
	return network != nil && !slices.Contains(network.ClientSecurityGroupIDs, client)
}
