package order

import (
	"slices"

	"example.com/platform/function-objectbucket/internal/fault"
)

// This file tells what an order with faults still lists. A fault beside a name must
// not keep a removed one in force, and a fault in a name must not end anything.

// ListedGrants returns the grants of an order that may have faults. A grant whose
// level or prefix cannot be trusted has no level. It reports false if it cannot be
// known whom the order lists.
func (o *Order) ListedGrants() ([]Grant, bool) {
	grants := slices.Clone(o.Spec.Access)
	if len(grants) == 0 || !o.canRead("metadata.namespace") {
		return nil, o.canRead("spec.access") && o.canRead("metadata.namespace")
	}
	for i, g := range grants {
		var grantee fault.List
		field := fault.Index("spec.access", i)
		lostNamespace := g.Namespace == "" && o.faults.HasOwn(field+".namespace")
		if checkGrantee("grantee", g, &grantee); grantee.Any() || lostNamespace {
			return nil, false
		}
		if !o.canRead(field) {
			grants[i].Level = ""
		}
	}
	return grants, true
}

// ListedNotifications returns the order's notifications, or nil if one of them has a fault.
func (o *Order) ListedNotifications() []Notification {
	if !o.canRead("spec.notifications") {
		return nil
	}
	return o.Spec.Notifications
}

// DropsTarget reports whether the order surely has no notification for an ARN.
func (o *Order) DropsTarget(arn string) bool {
	isKnown := len(o.Spec.Notifications) > 0 || o.canRead("spec.notifications")
	mayMatch := func(n Notification) bool { return n.TargetARN == arn || !targetPattern.MatchString(n.TargetARN) }
	return isKnown && !slices.ContainsFunc(o.Spec.Notifications, mayMatch)
}

// DropsPolicy reports whether the order surely lists no policy whose name passes a test.
func (o *Order) DropsPolicy(isIt func(name string) bool) bool {
	isKnown := len(o.Spec.Policies) > 0 || o.canRead("spec.policies")
	mayMatch := func(name string) bool { return !IsPolicyName(name) || isIt(name) }
	return isKnown && !slices.ContainsFunc(o.Spec.Policies, mayMatch)
}

// DropsCopying reports whether the order surely does not copy to someone else's bucket.
func (o *Order) DropsCopying(bucketARN string) bool {
	copiesThere := o.Spec.Replication != nil && o.Spec.Replication.BucketARN == bucketARN
	return o.canRead("spec.replication.bucketArn") && !copiesThere
}

// canRead reports whether a field has no fault, in it or around it.
func (o *Order) canRead(field string) bool { return !o.faults.Has(field) }
