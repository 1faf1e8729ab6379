package objectbucket

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/backend"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/s3"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/s3/policy"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// This file answers what other APIs ask about buckets.

var compositionType = xr.Type{APIVersion: "apiextensions.crossplane.io/v1", Kind: "Composition"}

// Grantees are the service accounts of one namespace that buckets on AWS grant.
// Each map has, by service account, the namespace of a bucket that grants it.
type Grantees struct {
	// ByOthers has only those that ByOwnOrders lacks.
	ByOwnOrders, ByOthers map[string]string
	// undecided are named by an order that has no bucket, and so no backend yet.
	undecided map[string]string
}

// MayHave reports whether an order that may be on AWS names a service account.
func (g Grantees) MayHave(serviceAccount string) bool {
	return cmp.Or(g.ByOwnOrders[serviceAccount], g.ByOthers[serviceAccount], g.undecided[serviceAccount]) != ""
}

// LookUpGrantees finds the grants to a namespace. The API must be installed, in the given group.
func LookUpGrantees(l *xr.Lookups, group, namespace string, fromFiles bool) Grantees {
	found := Grantees{map[string]string{}, map[string]string{}, map[string]string{}}
	add := func(into map[string]string, grantee order.Grantee, from string) {
		if name := grantee.ServiceAccount; grantee.Namespace == namespace && found.ByOwnOrders[name] == "" &&
			len(validation.IsDNS1123Subdomain(name)) == 0 {
			into[name] = from
		}
	}
	for _, o := range l.Matching(xr.Type{APIVersion: group + "/v1alpha1", Kind: Kind}, namespace, nil).Objects {
		composite, spec := xr.ReadComposite(o, &fault.List{})
		if isOnMinIO(o, &composite) {
			continue
		}
		into := found.undecided
		if fromFiles || len(composite.Refs[composed.AWS.Group()]) > 0 {
			into = found.ByOwnOrders
		}
		given := pbstruct.As[order.Spec](spec)
		for _, grant := range given.Access {
			add(into, grant.Grantee(namespace), namespace)
		}
	}

	// Reading every order of the cluster would be too much, and only the policy shows
	// whether the platform allows a grant across namespaces. Without this Composition, its kind may be missing.
	if fromFiles || l.Named(compositionType, "", "objectbucket-aws").First() == nil {
		return found
	}
	for _, raw := range l.Labelled(composed.PolicyType, "", s3.GranteeLabel(namespace), namespace).Objects {
		o := xr.ReadObject(raw)
		for _, grantee := range policy.ServiceAccountsIn(o.Sent("policy")) {
			add(found.ByOthers, grantee, o.Metadata.Namespace)
		}
	}
	return found
}

func isOnMinIO(o *structpb.Struct, composite *xr.Composite) bool {
	machinery := pbstruct.Object(o, "spec", "crossplane")
	return len(composite.Refs[composed.MinIO.Group()]) > 0 ||
		pbstruct.Text(machinery, "compositionRef", "name") == "objectbucket-minio" ||
		pbstruct.Text(machinery, "compositionSelector", "matchLabels", "backend") == "minio"
}

// An Origin says where an order's bucket comes from.
type Origin struct {
	// IsLostWithItsOrder is set if it has a name that a new order could not compute again.
	IsLostWithItsOrder bool
	// MayBeCopy is set while it may be the bucket of another namespace or installation, after a restore.
	MayBeCopy bool
}

// LookUpOrigin asks for an order's Bucket.
func LookUpOrigin(l *xr.Lookups, o *structpb.Struct) Origin {
	for _, ref := range pbstruct.Items(o, "spec", "crossplane", "resourceRefs") {
		// Crossplane would wait in vain for a kind that it may not read.
		t := xr.TypeOf(ref)
		if firstBackend(func(b *backend.Backend) bool { return b.BucketType.Is(t) }) == nil {
			continue
		}
		if bucket := l.Named(t, pbstruct.Text(o, "metadata", "namespace"),
			pbstruct.Text(ref, "name")).Object(); bucket != nil {
			return Origin{composed.HasNoInstallation(bucket) && !xr.IsGiven(o, "existingBucket"), composed.MayBeCopy(bucket)}
		}
	}
	return Origin{}
}

// A keptOrder is an ObjectBucket for another order's backups.
type keptOrder struct {
	xr.Type

	Metadata xr.Meta  `json:"metadata"`
	Spec     keptSpec `json:"spec"`
}

// The switches and the lifecycle are always sent, so that an edit by hand is put back.
// Any rule would break the backups.
type keptSpec struct {
	CostCenter     string                `json:"costCenter"`
	RetainOnDelete bool                  `json:"retainOnDelete"`
	ForceDestroy   bool                  `json:"forceDestroy"`
	Access         []order.Grant         `json:"access"`
	Lifecycle      []order.LifecycleRule `json:"lifecycle"`
}

// OrderKept returns the manifest of one, beside the order that needs it.
func OrderKept(beside *xr.Composite, name, costCenter string, access ...order.Grant) *structpb.Struct {
	return pbstruct.Encode(keptOrder{Type: beside.Sibling(Kind), Metadata: xr.Meta{Name: name}, Spec: keptSpec{
		CostCenter: costCenter, RetainOnDelete: true, Access: access, Lifecycle: []order.LifecycleRule{},
	}})
}

// IsProvisioned reports whether an order's bucket is as the order asks now. The order may be nil.
func IsProvisioned(o *xr.Object) bool {
	return o.IsReady() && int64(pbstruct.Int(o.Raw, "status", "provisionedGeneration")) == o.Metadata.Generation
}

// ProblemOf words what keeps an order from its bucket. The condition is zero if only time is needed.
func ProblemOf(o *xr.Object) xr.Condition {
	problems := []xr.Reason{xr.InvalidOrder, xr.InvalidSettings, xr.ProviderError, xr.TakeOverRequired}
	c := o.Condition(xr.ConditionType)
	if !slices.Contains(problems, xr.Reason(c.Reason)) {
		return xr.Condition{}
	}
	return xr.Condition{
		Reason: xr.ProviderError, IsPassing: o.Condition(xr.Reconciling).Status == "True",
		Message: fmt.Sprintf("The ObjectBucket %s says %s: %s.",
			o.Metadata.Name, c.Reason, strings.TrimRight(c.Message, ".")),
	}
}
