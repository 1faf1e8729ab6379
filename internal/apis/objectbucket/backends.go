package objectbucket

import (
	"cmp"
	"slices"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/backend"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/minio"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/s3"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// The first backend is the usual one.
var backends = []*backend.Backend{s3.Backend, minio.Backend}

func firstBackend(isIt func(*backend.Backend) bool) *backend.Backend {
	if i := slices.IndexFunc(backends, isIt); i >= 0 {
		return backends[i]
	}
	return nil
}

// backendWith returns the backend of an object, which may be nil.
func backendWith(o *composed.Object) *backend.Backend {
	return firstBackend(func(b *backend.Backend) bool { return o != nil && b.Provider == o.Provider })
}

// backendOf goes by the kind of the step's input. A wrong kind is a fault in the
// settings, which must not look like a change of backend.
func backendOf(req *xr.Request, observed composed.Objects) *backend.Backend {
	if selected := firstBackend(func(b *backend.Backend) bool {
		return b.Settings.Kind == xr.KindOf(req.Input)
	}); selected != nil {
		return selected
	}
	// During a restore, only the references tell.
	o, _ := xr.ReadComposite(req.Composite, &fault.List{})
	referred := firstBackend(func(b *backend.Backend) bool { return len(o.Refs[b.Group()]) > 0 })
	return cmp.Or(backendWith(observed.AnyObject("")), referred, backends[0])
}
