package backupschedule

import (
	"cmp"
	"maps"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/backupschedule/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket"
	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/quota"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Every look-up of this API is in this file. It takes at most five of Crossplane's six calls.

// known is all that is known of an order after its look-ups.
type known struct {
	given

	tools    job.Tools
	settings xr.SettingsState
	pending  bool
	// isInCluster is false for the commands, and for render.
	isInCluster bool

	// found has the object that has each resource's name, whoever's it is.
	found map[string]*xr.Object
	// These are what the order names. Each is nil if it is missing.
	target, namedBucket, password *structpb.Struct
	// bucketIsLostWithItsOrder is set if a new order of the bucket's name would get another bucket.
	bucketIsLostWithItsOrder bool

	// jobs are sorted by their end, and checks has the names of those that are no runs.
	jobs    []job.Outcome
	checks  map[string]bool
	history history
	// quotas are asked for only while a Job gets no pod.
	quotas quota.Quotas
}

func lookUp(req *xr.Request, g given) *known {
	l, o, k := req.Lookups, g.order, &known{given: g, found: maps.Clone(g.observed)}
	k.tools, k.settings = readSettings(req)
	k.settings.InputFaults = fault.Join(g.patternFaults, k.settings.InputFaults)
	// The questions are made of names, which a fault could make invalid.
	if g.untrusted.Any() || g.orderFaults.Has("metadata") {
		return k
	}
	named := func(field string, t xr.Type, name string) *structpb.Struct {
		if name == "" || g.orderFaults.Has(field) {
			return nil
		}
		return l.Named(t, o.Namespace, name).First()
	}
	k.isInCluster = !g.fromFiles && l.Named(xr.NamespaceType, "", o.Namespace).First() != nil

	hasBuckets := g.fromFiles || o.SiblingIsServed(l, "objectbuckets")
	if hasBuckets {
		k.namedBucket = named("spec.bucket", g.typeOf(keyBucket), o.Spec.Bucket)
	} else if k.isInCluster {
		k.settings.InputFaults.Addf("kind", "needs the API ObjectBucket, which is missing: the platform team must install it")
	}
	if o.Spec.TargetKind == order.Secret {
		k.target = named("spec.target", xr.SecretType, o.Spec.Target)
	} else if g.fromFiles || o.SiblingIsServed(l, "postgresdatabases") {
		k.target = named("spec.target", o.Sibling(string(order.Database)), o.Spec.Target)
	}
	if !g.fromFiles {
		k.password = named("spec.passwordSecret", xr.SecretType, o.Spec.PasswordSecret)
		k.lookUpOwn(l, hasBuckets)
	}
	k.pending, k.history = l.Pending(), k.readHistory()
	k.requireImage()
	return k
}

func (k *known) lookUpOwn(l *xr.Lookups, hasBuckets bool) {
	for _, key := range keys {
		if key != keyBucket || hasBuckets && k.order.Spec.Bucket == "" {
			l.Find(k.found, key, k.typeOf(key), k.order.Namespace, k.name)
		}
	}
	if bucket := k.bucketInUse(); bucket != nil {
		k.bucketIsLostWithItsOrder = objectbucket.IsLostWithItsOrder(l, bucket.Raw)
	}
	k.lookUpJobs(l)
}

// A CronJob's status shows no failure, and only a pod has a run's report.
func (k *known) lookUpJobs(l *xr.Lookups) {
	k.checks = map[string]bool{}
	pods := l.Labelled(job.PodType, k.order.Namespace, labelOrder, k.name).Objects
	for _, raw := range l.Labelled(job.Type, k.order.Namespace, labelOrder, k.name).Objects {
		j := job.OutcomeOf(raw, pods)
		if key := xr.KeyOf(raw); isCheckKey(key) {
			k.checks[j.Name], k.found[key] = true, cmp.Or(k.found[key], new(xr.ReadObject(raw)))
		}
		if k.jobs = append(k.jobs, j); !j.HasHadPod && k.now.After(j.Created.Add(podGrace)) {
			k.quotas = quota.LookUp(l, k.order.Namespace)
		}
	}
	// Crossplane's answers have no order.
	slices.SortFunc(k.jobs, func(a, b job.Outcome) int { return cmp.Or(a.Ended.Compare(b.Ended), cmp.Compare(a.Name, b.Name)) })
}

// requireImage lets the commands and render do without the Composition's jobImage.
func (k *known) requireImage() {
	switch isRead := !k.pending && k.settings.Problem() == ""; {
	case k.tools.JobImage != "":
	case !k.isInCluster:
		k.tools.JobImage = unknownImage
	case isRead:
		k.settings.InputFaults.Addf("jobImage", "is missing: upgrade the package configuration-backupschedule, or write the function's image")
	}
}

// bucketInUse returns the ObjectBucket for new backups, or nil.
func (k *known) bucketInUse() *xr.Object {
	switch {
	case k.order.Spec.Bucket == "":
		return k.own(keyBucket)
	case k.namedBucket == nil:
		return nil
	default:
		return new(xr.ReadObject(k.namedBucket))
	}
}
