package backupschedule

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/backupschedule/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket"
	"example.com/platform/function-objectbucket/internal/backup/job"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/quota"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Every look-up of this API is in this file. It takes at most five of Crossplane's six calls.

// inputs are all that is known of an order after its look-ups.
type inputs struct {
	xr.State
	order *order.Order
	// name is that of each of its resources.
	name  string
	tools job.Tools
	// now is zero for the commands.
	now time.Time

	// These are what the order names. Each is nil if it is missing.
	target, namedBucket, password *structpb.Struct
	// bucket is about the ObjectBucket for new backups.
	bucket objectbucket.Origin

	// jobs are sorted by their end, and checks has the names of those that are no runs.
	jobs    []job.Outcome
	checks  map[string]bool
	history history
	// quotas are asked for only while a Job gets no pod.
	quotas quota.Quotas
}

func lookUp(req *xr.Request) *inputs {
	in, observed := &inputs{tools: job.DefaultTools}, xr.Objects{}
	in.Settings = xr.ReadSettings(req, v1beta1.BackupScheduleKind, req.Namespace(), &in.tools, overlay)
	in.order, in.Faults = order.Parse(req.Composite, in.Settings.CostCenterPattern, req.Mode)
	in.Settings.CheckCostCenter(in.order.Spec.CostCenter, &in.Faults)
	in.Composite, in.name = &in.order.Composite, order.ResourceName(in.order.Name)
	if req.Now != nil {
		in.now = req.Now().UTC()
	}
	for key, o := range req.ObservedObjects() {
		switch _, isOurs := typeOf(key); {
		case isOurs && in.order.Trusts(key, o, in.typeOf(key), annotationOrder, &in.Untrusted):
			observed[key] = o
		case !isOurs && o.Is(in.typeOf(keyBucket)) && req.Earlier[key] == nil:
			xr.RefuseUnknown(key, o, &in.Untrusted)
		}
	}
	if !in.CanAsk() {
		return in
	}
	l, found := req.Lookups, maps.Clone(observed)
	hasBuckets := in.lookUpNamed(l)
	if !in.order.IsFromFiles() {
		for _, key := range keys {
			mayOrderBucket := hasBuckets && in.order.Spec.Bucket == ""
			if key != keyBucket || mayOrderBucket {
				l.Find(found, key, in.typeOf(key), in.order.Namespace, in.name)
			}
		}
		in.lookUpJobs(l, found)
	}
	in.Objects = xr.Classify(in.Composite, observed, found, in.evidence)
	in.Faults = fault.Join(in.checkOwners(), in.Faults)
	if bucket := in.bucketInUse(); bucket != nil && !in.order.IsFromFiles() {
		in.bucket = objectbucket.LookUpOrigin(l, bucket.Raw)
	}
	in.IsPending, in.history = l.Pending(), in.readHistory()
	in.requireImage()
	return in
}

// lookUpNamed asks for what the order names. It reports whether the cluster has the API ObjectBucket.
func (in *inputs) lookUpNamed(l *xr.Lookups) (hasBuckets bool) {
	o := in.order
	named := func(field string, t xr.Type, name string) *structpb.Struct {
		if name == "" || in.Faults.Has(field) {
			return nil
		}
		return l.Named(t, o.Namespace, name).First()
	}
	if hasBuckets = o.IsFromFiles() || o.SiblingIsServed(l, "objectbuckets"); hasBuckets {
		in.namedBucket = named("spec.bucket", in.typeOf(keyBucket), o.Spec.Bucket)
	} else if o.IsInCluster() {
		in.Settings.InputFaults.Addf("kind", "needs the API ObjectBucket, which is missing: the platform team must install it")
	}
	if o.Spec.TargetKind == order.Secret {
		in.target = named("spec.target", xr.SecretType, o.Spec.Target)
	} else if o.IsFromFiles() || o.SiblingIsServed(l, "postgresdatabases") {
		in.target = named("spec.target", o.Sibling(string(order.Database)), o.Spec.Target)
	}
	in.password = named("spec.passwordSecret", xr.SecretType, o.Spec.PasswordSecret)
	return hasBuckets
}

// A CronJob's status shows no failure, and only a pod has a run's report.
func (in *inputs) lookUpJobs(l *xr.Lookups, found xr.Objects) {
	in.checks = map[string]bool{}
	pods := l.Labelled(job.PodType, in.order.Namespace, labelOrder, in.name).Objects
	for _, raw := range l.Labelled(job.Type, in.order.Namespace, labelOrder, in.name).Objects {
		j := job.OutcomeOf(raw, pods)
		if key := xr.KeyOf(raw); isCheckKey(key) {
			in.checks[j.Name], found[key] = true, cmp.Or(found[key], new(xr.ReadObject(raw)))
		}
		if in.jobs = append(in.jobs, j); !j.HasHadPod && in.now.After(j.Created.Add(podGrace)) {
			in.quotas = quota.LookUp(l, in.order.Namespace)
		}
	}
	// Crossplane's answers have no order.
	slices.SortFunc(in.jobs,
		func(a, b job.Outcome) int { return cmp.Or(a.Ended.Compare(b.Ended), cmp.Compare(a.Name, b.Name)) })
}

// requireImage lets the commands and render do without the Composition's jobImage.
func (in *inputs) requireImage() {
	switch {
	case in.tools.JobImage != "":
	case !in.order.IsInCluster():
		in.tools.JobImage = job.UnknownImage
	case in.HasInputs():
		in.Settings.InputFaults.Addf("jobImage", "is missing: upgrade the package configuration-backupschedule, or write the function's image")
	}
}

// bucketInUse returns the ObjectBucket for new backups, or nil.
func (in *inputs) bucketInUse() *xr.Object {
	switch {
	case in.order.Spec.Bucket == "":
		return in.Objects.Own(keyBucket)
	case in.namedBucket == nil:
		return nil
	default:
		return new(xr.ReadObject(in.namedBucket))
	}
}
