package objectbucket

import (
	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/backend"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/minio"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/review"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/s3"
	"example.com/platform/function-objectbucket/internal/change"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// An implementation has the steps that each backend does in its own way.
type implementation struct {
	// check refuses the options that the backend lacks.
	check   func(o, previous *order.Order) fault.List
	plan    func(*backend.Input) (*backend.Plan, fault.List)
	compare func(before, after review.Side) change.List
	// canReturn gives the types that a backup can bring back to a settled order.
	canReturn func(composed.Objects) []xr.Type
	remedies  backend.Remedies
}

var implementations = map[*composed.Backend]implementation{
	composed.AWS: {
		check: func(_, _ *order.Order) fault.List { return fault.List{} },
		plan:  s3.NewPlan, compare: s3.Compare, canReturn: s3.TypesThatCanReturn, remedies: s3.Remedies,
	},
	composed.MinIO: {
		check: minio.Check, plan: minio.NewPlan, compare: minio.Compare, remedies: minio.Remedies,
		canReturn: func(composed.Objects) []xr.Type { return []xr.Type{composed.UserType} },
	},
}

// backendOf goes by the kind of the step's input. A wrong kind is a fault in the
// settings, which must not look like a change of backend.
func backendOf(req *xr.Request, observed composed.Objects) *composed.Backend {
	switch xr.KindOf(req.Input) {
	case v1beta1.MinIOKind:
		return composed.MinIO
	case v1beta1.Kind:
		return composed.AWS
	}
	if first := observed.AnyObject(""); first != nil && first.IsStorage() {
		return first.Backend
	}
	// During a restore, only the references tell.
	if o, _ := xr.ReadComposite(req.Composite, &fault.List{}); len(o.Refs[composed.MinIO.Group()]) > 0 && len(o.Refs[composed.AWS.Group()]) == 0 {
		return composed.MinIO
	}
	return composed.AWS
}
