package objectbucket

import (
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/permissions"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Every answer for an order that is not planned is in this file.

// stopEarly returns the answer for an order that cannot even be checked, or nil.
func stopEarly(req *xr.Request, k *known) *xr.Result {
	var result *xr.Result
	config := "the EnvironmentConfig " + k.layers.Input.EnvironmentConfig
	switch {
	case k.inputFaults.Any():
		result = xr.Fatal(xr.InvalidSettings, "the Settings in the Composition: "+k.inputFaults.String())
	case k.settingsAreMissing:
		result = xr.Fatal(xr.InvalidSettings, config+" is missing: orders wait until the platform team creates it. Empty data selects the defaults")
	case k.settingsFaults.Any():
		result = xr.Fatal(xr.InvalidSettings, config+": "+k.settingsFaults.String())
	case k.badReferences.Any():
		faults := fault.Join(k.badReferences, k.orderFaults)
		result = xr.Fatal(xr.InvalidOrder, faults.String())
	case k.pending:
		// Crossplane throws this answer away. Even so, it must not delete anything.
		result = hold(req, k, nil, xr.Condition{Reason: xr.Creating, Message: "Waiting for Crossplane to fetch required resources."})
	default:
		return nil
	}
	result.Details = details(k, k.orderFaults)
	return result
}

// refuse answers an order that has faults. That is fatal, unless a fatal result
// would keep something that the platform has withdrawn, or would keep a bucket
// deletable only because the platform lacks a setting.
func refuse(req *xr.Request, k *known, c checked, faults fault.List) *xr.Result {
	faults = fault.Join(faults, c.Refused)
	result := xr.Fatal(xr.InvalidOrder, faults.String())
	withdrawn := permissions.Withdraw(k.Order, k.Settings, k.Objects)
	if len(withdrawn) > 0 || !c.faults.Any() && c.Unusable.Any() && k.Objects.Any(k.lacksRetention) {
		result = hold(req, k, withdrawn, result.Condition)
	}
	result.Details = details(k, faults)
	return result
}

// hold sends each observed object as it is. The exceptions are a forProvider in
// changed, and retention that the order asks for.
func hold(req *xr.Request, k *known, changed map[string]*structpb.Struct, condition xr.Condition) *xr.Result {
	status := k.Order.Status
	status.ProvisionedGeneration = 0
	result := &xr.Result{Condition: condition, Resources: map[string]xr.Desired{}, Status: pbstruct.Encode(status), Ready: k.Order.WasReady}
	for key, o := range k.Objects {
		if !o.Key.IsOurs() || req.Earlier[key] != nil {
			continue
		}
		manifest := o.Keep()
		if changed[key] != nil {
			manifest = pbstruct.Set(manifest, structpb.NewStructValue(changed[key]), "spec", "forProvider")
		}
		if k.lacksRetention(o) {
			manifest = xr.WithoutDelete(manifest)
		}
		result.Resources[key] = xr.Desired{Manifest: manifest, Ready: o.Live(), Observed: &o.Object}
	}
	return result
}

func (k *known) lacksRetention(o *composed.Object) bool {
	return k.Order.Spec.Retains() && o.Key.Type == composed.BucketType && o.MayDelete()
}
