// Package backupschedule is the API BackupSchedule: a CronJob that backs a database up, and a bucket for it.
package backupschedule

import (
	"maps"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/backupschedule/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket"
	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/fault"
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
	types = map[string]xr.Type{
		keyAccount: {APIVersion: "v1", Kind: "ServiceAccount"}, keyBucket: {Kind: objectbucket.Kind},
		keyCronJob: job.CronType,
	}
	keys = slices.Sorted(maps.Keys(types))
)

const (
	// annotationOrder has the order's namespace and name, because a restore removes the owner reference.
	annotationOrder = xr.Domain + "backup-schedule"
	// labelOrder is on each Job. It has the CronJob's name.
	labelOrder = xr.Domain + "backup-schedule"
)

// Run answers one request. No step changes what it is given.
func Run(req *xr.Request) *xr.Result {
	in := lookUp(req)
	if stopped := xr.Stop(&in.State, in); stopped != nil {
		return stopped
	}
	p := plan(in)
	result := xr.Finish(&in.State, in, &p.Plan)
	if slices.ContainsFunc(p.Resources, func(r xr.Resource) bool { return r.Key == keyBucket }) {
		result.Details.Unique = []xr.Unique{objectbucket.UniqueName(in.order.Namespace, in.name)}
	}
	return result
}

func (in *inputs) evidence(_ string, o *xr.Object) xr.Evidence {
	named := o.Metadata.Annotations[annotationOrder]
	return xr.Evidence{
		NamesOrder: named == in.order.ID(), IsCopy: named != "" && named != in.order.ID() && !o.Terminating(),
	}
}

// An object that is on its way out is no fault. The order waits for its name.
func (in *inputs) checkOwners() (faults fault.List) {
	for _, key := range keys {
		if e := in.Objects[key]; e.Ownership == xr.Copy {
			faults.Addf("metadata.namespace", "the order is a copy of %s, so it starts no run: restore it into its own namespace, or delete the copy", e.Metadata.Annotations[annotationOrder])
		} else if e.Ownership == xr.Foreign {
			xr.RefuseForeign(e.Ref().String(), &faults)
		}
	}
	return faults
}

func (in *inputs) typeOf(key string) xr.Type {
	if key == keyBucket {
		return in.order.Sibling(objectbucket.Kind)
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
