package xr

import (
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// UsageType is the type of a namespaced Usage.
var UsageType = Type{APIVersion: "protection.crossplane.io/v1beta1", Kind: "Usage"}

type usageObject struct {
	Type

	Metadata Meta      `json:"metadata"`
	Spec     usageSpec `json:"spec"`
}

type usageSpec struct {
	Of     usedResource `json:"of"`
	Reason string       `json:"reason"`
}

type usedResource struct {
	Type

	Ref Meta `json:"resourceRef"`
}

// Protection returns a Usage that refuses the deletion of the order itself, which holds a bucket
// or a database. A Usage of that resource would let the order go.
func (c *Composite) Protection(key, name, holds string, observed *Object) Resource {
	reason := "The order has deletion protection. To lift it, set spec.deletionProtection to false; to keep the " +
		holds + ", set spec.retainOnDelete to true in the same edit."
	spec := usageSpec{Of: usedResource{Type: c.Type, Ref: Meta{Name: c.Name}}, Reason: reason}
	manifest := pbstruct.Encode(usageObject{Type: UsageType, Metadata: Meta{Name: name}, Spec: spec})
	return Resource{Key: key, Manifest: manifest, Observed: observed, Confirmed: observed.IsReady()}
}
