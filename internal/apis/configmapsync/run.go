// Package configmapsync is the API ConfigMapSync: copies of one ConfigMap in other namespaces.
package configmapsync

import (
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/configmapsync/order"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Type is what the API is published as, unless a platform chooses another group.
var Type = xr.Type{APIVersion: "platform.example.com/v1alpha1", Kind: order.Kind}

// Run answers one request. No step changes what it is given.
func Run(req *xr.Request) *xr.Result {
	k := lookUp(req, read(req))
	if result := stop(k); result != nil {
		return result
	}
	return report(k, plan(k))
}

// Composes reports whether a resource is this API's.
func Composes(_ string, resource *structpb.Struct) bool {
	return xr.KindOf(resource) == configMapType.Kind && pbstruct.At(resource, "metadata", "labels", labelSync) != nil
}

// given is what a request says by itself.
type given struct {
	*xr.Request

	order *order.Order
	// observed has the copies that Crossplane observes, by namespace.
	observed    map[string]*configMap
	orderFaults fault.List
}

func read(req *xr.Request) given {
	g := given{Request: req}
	// A platform may add fields to its XRD. In a file, an unknown field is a typo.
	g.order, g.orderFaults = order.Parse(req.Composite, pbstruct.UnknownFields(req.FromFiles))
	if name := pbstruct.Text(req.Previous, "spec", "sourceName"); name != "" {
		g.order.Spec.CheckName(name, &g.orderFaults)
	}
	g.observed = g.observedCopies()
	for _, namespace := range sortedKeys(g.observed) {
		g.order.Spec.CheckName(g.observed[namespace].Metadata.Name, &g.orderFaults)
	}
	return g
}
