package objectbucket

import (
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

type usageObject struct {
	xr.Type

	Metadata xr.Meta   `json:"metadata"`
	Spec     usageSpec `json:"spec"`
}

type usageSpec struct {
	Of     usedResource `json:"of"`
	Reason string       `json:"reason"`
}

type usedResource struct {
	xr.Type

	Ref xr.Meta `json:"resourceRef"`
}

// usage guards the order itself. A Usage of the Bucket would let the order go.
func usage(k *known) xr.Resource {
	o, key := k.Order, composed.KeyUsage
	// Crossplane deletes an object whose key changes, so a template's Usage keeps its own.
	if k.Inherited[key] != nil || k.Objects[composed.KeySecondUsage] != nil {
		key = composed.KeySecondUsage
	}
	observed := k.Objects[key]
	return xr.Resource{
		Key:       key,
		Observed:  observed.Generic(),
		Confirmed: observed != nil && observed.Condition("Ready").Status == "True",
		Manifest: pbstruct.Encode(usageObject{
			Type:     composed.UsageType,
			Metadata: xr.Meta{Name: composed.UsageName(o)},
			Spec: usageSpec{
				Of:     usedResource{Type: o.Type, Ref: xr.Meta{Name: o.Name}},
				Reason: "The order has deletion protection. To lift it, set spec.deletionProtection to false; to keep the bucket, set spec.retainOnDelete to true in the same edit.",
			},
		}),
	}
}
