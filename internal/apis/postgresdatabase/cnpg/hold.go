package cnpg

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket"
	buckets "example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

func (s *state) Withdraws(key string, _ *xr.Object) bool {
	if key == keySourceSecret {
		return s.source.order == nil
	}
	return key == keySourceBucket || slices.Contains(s.archive.ending, key)
}

// Tighten only ends access. A second owner is all that retention needs.
func (s *state) Tighten(key string, o *xr.Object, _ backend.HoldOptions) *structpb.Struct {
	switch {
	case key == keyPolicy && s.shared.AreUsable():
		return withoutOtherOperators(o, s.settings.operatorNamespace)
	case key == keyCluster && s.hasStaleLife(o):
		return withoutPlugin(o.Keep())
	case key == keyStore:
		return notRestored(o.Keep())
	case o.Kind == bucketType.Kind:
		return s.heldBucket(key, o)
	default:
		return o.Keep()
	}
}

// heldBucket leaves out what Crossplane has written into the spec, which would be stale.
func (s *state) heldBucket(key string, o *xr.Object) *structpb.Struct {
	spec := pbstruct.As[buckets.Spec](o.Raw, "spec")
	if key == keyBucket {
		spec.Access = slices.DeleteFunc(spec.Access, func(g buckets.Grant) bool {
			return g.Level == buckets.Read && !slices.Contains(s.archive.readers, g)
		})
	}
	manifest := objectbucket.OrderKept(&s.order.Composite, o.Metadata.Name, spec.CostCenter, spec.Access...)
	return pbstruct.SetObject(manifest, pbstruct.Object(o.Keep(), "metadata"), "metadata")
}
