package minio

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/settings"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// onlyOnAWS has the paths of the rules that MinIORules lack. They get plainer words than "unknown field".
var onlyOnAWS = strings.Fields(`kmsKeys allowedKmsKeys accessLogBuckets inventoryBuckets podIdentity trustedAccounts
	trustedOrganizations policies replicationRoleArn replicationTargets takeOver allow.otherNamespaces`)

func decodeSettings(l xr.Layer, into *settings.Effective) *v1beta1.Rules {
	for _, path := range onlyOnAWS {
		if pbstruct.At(l.From, strings.Split(path, ".")...) != nil {
			l.Addf(path, "is not available on MinIO: remove it")
		}
	}
	own := xr.DecodeLayer[v1beta1.MinIOSettings](l)
	tags.CheckForMinIO(l.Field("tags"), own.Tags, l.Faults)
	if xr.Override(&into.QuotaGi, own.QuotaGi) && into.QuotaGi < 0 {
		l.Addf("quotaGi", "%d is out of range: write a number of GiB, or 0 for no limit", into.QuotaGi)
	}
	return new(pbstruct.As[v1beta1.Rules](l.From))
}

func check(o, previous *order.Order, faults *fault.List) {
	for i, g := range o.Spec.Access {
		checkGrant(o, fault.Index("spec.access", i), g, faults)
	}
	checkPolicySizes(o, faults)
	tags.CheckForMinIO("spec.tags", o.Spec.Tags, faults)
	if previous != nil && previous.Spec.ObjectLock == nil && o.Spec.ObjectLock != nil {
		faults.Addf("spec.objectLock", lockComesTooLate)
	}
}

const lockComesTooLate = "cannot be added, because MinIO turns Object Lock on only when it creates a bucket: make a new order with objectLock, and copy the objects"

// MinIO would keep the earlier policy in place of one that is too large,
// and with it the grants that the same edit removes.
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
	if name, value := g.GranteeField(); g.ServiceAccount == "" && value != "" {
		faults.Addf(field+"."+name, "is not available on MinIO: name a serviceAccount")
	}
	if g.Namespace != "" && g.Namespace != o.Namespace {
		faults.Addf(field+".namespace", "is not available on MinIO, because the key's Secret is in the order's namespace: remove it")
	}
	if excess := len(composed.SecretName(o, g.ServiceAccount)) - validation.DNS1123SubdomainMaxLength; excess > 0 &&
		g.ServiceAccount != "" {
		faults.Addf(field+".serviceAccount", "is too long for the name of its Secret: use at most %d characters", len(g.ServiceAccount)-excess)
	}
	if strings.ContainsAny(g.Prefix, "?$") {
		faults.Addf(field+".prefix", "%s is not available on MinIO, which would read ? and $ as patterns: choose a prefix without them", fault.Quote(g.Prefix))
	}
}
