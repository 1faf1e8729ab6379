package postgresdatabase

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/cnpg"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/rds"
	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// The keys that every backend has.
const (
	keySecret = "secret"
	keyUsage  = "usage"
)

var backends = []*backend.Backend{cnpg.Backend, rds.Backend}

// backendOf returns the backend that has an order's resources, and the one of the step's input.
// A wrong kind of input is a fault in the settings, which must not look like a change of backend.
func backendOf(req *xr.Request) (has, selected *backend.Backend) {
	o, _ := xr.ReadComposite(req.Composite, &fault.List{})
	var observed, referred *backend.Backend
	for _, b := range backends {
		if b.SettingsKind == xr.KindOf(req.Input) {
			selected = b
		}
		if refersTo(&o, databaseType(b)) {
			referred = b
		}
		for key, r := range req.Observed {
			if t, isIts := b.TypeOf(key); isIts && req.Earlier[key] == nil && matches(t, r.GetResource()) {
				observed = b
			}
		}
	}
	return cmp.Or(referred, observed, selected, backends[0]), selected
}

func refersTo(o *xr.Composite, t xr.Type) bool {
	return slices.ContainsFunc(o.Refs[t.Group()], func(ref xr.Ref) bool { return ref.Kind == t.Kind })
}

func databaseType(b *backend.Backend) xr.Type {
	t, _ := b.TypeOf(b.DatabaseKey)
	return t
}

func holdsData(t xr.Type) bool {
	return slices.ContainsFunc(backends, func(b *backend.Backend) bool { return t.Is(databaseType(b)) })
}

// typeOf returns the type of a key, unless the key is another step's.
func typeOf(b *backend.Backend, key string) (xr.Type, bool) {
	if isRestoreJob(key) {
		return job.Type, true
	}
	switch key {
	case keySecret, keyRestoreSecret:
		return xr.SecretType, true
	case keyUsage:
		return xr.UsageType, true
	default:
		return b.TypeOf(key)
	}
}

// matches takes any group for a type that has none, which is another kind of order.
func matches(t xr.Type, resource *structpb.Struct) bool {
	if t.APIVersion == "" {
		return t.Kind == xr.KindOf(resource)
	}
	return t.Is(xr.TypeOf(resource))
}

// staysWithDatabase reports whether retention keeps the resource of a key.
func staysWithDatabase(key string) bool {
	isOfRestore := key == keyRestoreSecret || isRestoreJob(key)
	return key != keySecret && key != keyUsage && !isOfRestore && !backend.IsTemporary(key)
}

// Composes reports whether a resource is this API's.
func Composes(key string, resource *structpb.Struct) bool {
	return slices.ContainsFunc(backends, func(b *backend.Backend) bool {
		t, isOurs := typeOf(b, key)
		return isOurs && matches(t, resource)
	})
}
