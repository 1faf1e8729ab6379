package minio

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/fault"
)

// Check refuses what MinIO lacks. The previous order is nil, unless diff judges an edit.
// deploy/platform/admission-minio.yaml repeats these checks for the API server, but for the size of a policy.
func Check(o, previous *order.Order) fault.List {
	var faults fault.List
	s := &o.Spec
	lacks := func(field string, isSet bool) {
		if isSet {
			faults.Addf(field, "is not available on MinIO: remove it")
		}
	}
	lacks("spec.network", s.Network != nil)
	lacks("spec.policies", len(s.Policies) > 0)
	lacks("spec.encryption", s.Encryption != nil)
	lacks("spec.cors", len(s.CORS) > 0)
	lacks("spec.events", s.Events)
	lacks("spec.notifications", len(s.Notifications) > 0)
	lacks("spec.replication", s.Replication != nil)
	lacks("spec.metrics", s.Metrics)
	lacks("spec.inventory", s.Inventory != "")
	lacks("spec.versioning.transitions", s.Versioning != nil && len(s.Versioning.Transitions) > 0)
	for i, r := range s.Lifecycle {
		lacks(fault.Index("spec.lifecycle", i)+".transitions", len(r.Transitions) > 0)
	}
	for i, g := range s.Access {
		checkGrant(o, fault.Index("spec.access", i), g, &faults)
	}
	checkPolicySizes(o, &faults)

	tags.CheckForMinIO("spec.tags", s.Tags, &faults)
	if previous != nil && previous.Spec.ObjectLock == nil && s.ObjectLock != nil {
		faults.Addf("spec.objectLock", lockComesTooLate)
	}
	return faults
}

const lockComesTooLate = "cannot be added, because MinIO turns Object Lock on only when it creates a bucket: make a new order with objectLock, and copy the objects"

// MinIO would keep the earlier policy in place of one that is too large, and with it the grants that the same edit removes.
func checkPolicySizes(o *order.Order, faults *fault.List) {
	const maxSize = 20 << 10
	// The bucket's name is not known yet.
	longestName, granted := strings.Repeat("b", aws.MaxBucketName), grantsByKey(o)
	for _, key := range slices.Sorted(maps.Keys(granted)) {
		if size := len(policyFor(longestName, granted[key])); size > maxSize {
			faults.Addf("spec.access", "the grants to %s need a policy of up to %d bytes, and MinIO accepts %d: use fewer or shorter prefixes",
				fault.Quote(composed.MinIO.ParseKey(key).ServiceAccount), size, maxSize)
		}
	}
}

func checkGrant(o *order.Order, field string, g order.Grant, faults *fault.List) {
	for _, grantee := range [][2]string{
		{"roleArn", g.RoleARN}, {"userArn", g.UserARN}, {"account", g.Account}, {"organizationPath", g.OrganizationPath}, {"service", string(g.Service)},
	} {
		if grantee[1] != "" {
			faults.Addf(field+"."+grantee[0], "is not available on MinIO: name a serviceAccount")
		}
	}
	if g.Namespace != "" && g.Namespace != o.Namespace {
		faults.Addf(field+".namespace", "is not available on MinIO, because the key's Secret is in the order's namespace: remove it")
	}
	if excess := len(composed.SecretName(o, g.ServiceAccount)) - validation.DNS1123SubdomainMaxLength; excess > 0 && g.ServiceAccount != "" {
		faults.Addf(field+".serviceAccount", "is too long for the name of its Secret: use at most %d characters", len(g.ServiceAccount)-excess)
	}
	if strings.ContainsAny(g.Prefix, "?$") {
		faults.Addf(field+".prefix", "%s is not available on MinIO, which would read ? and $ as patterns: choose a prefix without them", fault.Quote(g.Prefix))
	}
}
