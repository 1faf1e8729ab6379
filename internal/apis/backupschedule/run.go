// Package backupschedule is the API BackupSchedule: a CronJob that backs a database up, and a bucket for it.
package backupschedule

import (
	"maps"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/backupschedule/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket"
	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/costcenter"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Type is what the API is published as, unless a platform chooses another group.
var Type = xr.Type{APIVersion: "platform.example.com/v1alpha1", Kind: order.Kind}

// The keys are public API.
const (
	keyAccount = "service-account"
	keyBucket  = "bucket"
	keyCronJob = "cron-job"
)

var (
	// The bucket's group is the order's own, so its entry has only the kind.
	types = map[string]xr.Type{keyAccount: {APIVersion: "v1", Kind: "ServiceAccount"}, keyBucket: {Kind: objectbucket.Kind}, keyCronJob: job.CronType}
	keys  = slices.Sorted(maps.Keys(types))
)

// Run answers one request. No step changes what it is given.
func Run(req *xr.Request) *xr.Result {
	k := lookUp(req, read(req))
	if result := check(k); result != nil {
		return result
	}
	p := plan(k)
	return report(k, p, xr.Gate(p.resources))
}

// given is what a request says by itself.
type given struct {
	order *order.Order
	// name is that of each of its resources.
	name      string
	observed  map[string]*xr.Object
	fromFiles bool
	// now is zero for the commands.
	now time.Time

	orderFaults, patternFaults fault.List
	// untrusted are the observed objects that are not what their keys say.
	untrusted fault.List
}

func read(req *xr.Request) given {
	g := given{observed: map[string]*xr.Object{}, fromFiles: req.FromFiles}
	g.order, g.orderFaults = order.Parse(req.Composite, costcenter.RuleIn(req.Input, &g.patternFaults), pbstruct.UnknownFields(req.FromFiles))
	g.name = order.ResourceName(g.order.Name)
	if req.Now != nil {
		g.now = req.Now().UTC()
	}
	for _, key := range slices.Sorted(maps.Keys(req.Observed)) {
		if _, isOurs := typeOf(key); isOurs {
			if o := xr.ReadObject(req.Observed[key].GetResource()); g.order.Trusts(key, &o, g.typeOf(key), annotationOrder, &g.untrusted) {
				g.observed[key] = &o
			}
		}
	}
	return g
}

func (g *given) typeOf(key string) xr.Type {
	if key == keyBucket {
		return g.order.Sibling(objectbucket.Kind)
	}
	t, _ := typeOf(key)
	return t
}

// typeOf returns the type of a key, unless the key is another step's.
func typeOf(key string) (xr.Type, bool) {
	if isCheckKey(key) {
		return job.Type, true
	}
	t, isOurs := types[key]
	return t, isOurs
}

// Composes reports whether a resource is this API's.
func Composes(key string, resource *structpb.Struct) bool {
	t, isOurs := typeOf(key)
	return isOurs && t.Kind == xr.KindOf(resource)
}
