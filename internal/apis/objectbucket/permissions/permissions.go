// Package permissions checks an order against what the platform allows and has prepared.
package permissions

import (
	"maps"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/s3/policy"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/settings"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/fault"
)

// A Result is the platform's answer to an order.
type Result struct {
	// Allowed is the order without the parts in Refused.
	Allowed *order.Order

	// Refused has the parts that the platform does not allow. An order whose bucket
	// exists goes on without them, because stopping would keep them in force.
	Refused fault.List

	// Unusable has the faults that no order can go on with.
	Unusable fault.List
}

type checker struct {
	Result

	spec              *order.Spec
	namespace, region string
	settings          *settings.Effective
	objects           composed.Objects
	bucket            *composed.Object
}

// Check checks an order, whose bucket is in a region, against the settings.
func Check(o *order.Order, b *composed.Backend, region string, s *settings.Effective, objects composed.Objects) Result {
	allowed := *o
	c := checker{Result: Result{Allowed: &allowed}, spec: &allowed.Spec, namespace: o.Namespace, region: region, settings: s, objects: objects, bucket: objects[composed.KeyBucket]}
	c.costCenter()
	c.replication()
	c.tags()
	// On MinIO, a grant names only a service account of the order's namespace, and needs no role.
	if b == composed.AWS {
		c.access()
	}
	c.policies()
	c.encryption()
	c.notifications()
	c.inventory()
	c.forceDestroy()
	c.objectLock()
	c.existingBucket()
	return c.Result
}

func (c *checker) costCenter() {
	problem := refuseCostCenter(c.settings, c.spec.CostCenter)
	if problem == "" {
		return
	}
	c.Refused.Addf("spec.costCenter", "%s %s", fault.Quote(c.spec.CostCenter), problem)
	// After a wrong edit, the bucket keeps the cost center that it has, if that is allowed.
	c.spec.CostCenter = ""
	if c.bucket != nil && refuseCostCenter(c.settings, c.bucket.Bucket.Sent.Tags[tags.CostCenter]) == "" {
		c.spec.CostCenter = c.bucket.Bucket.Sent.Tags[tags.CostCenter]
	}
}

func (c *checker) tags() {
	asked := c.spec.Tags
	c.spec.Tags = maps.Clone(asked)
	for _, key := range slices.Sorted(maps.Keys(asked)) {
		for own := range c.settings.Tags {
			if strings.EqualFold(key, own) {
				c.Refused.Addf(fault.Key("spec.tags", key), "the key belongs to the platform: choose another")
				delete(c.spec.Tags, key)
			}
		}
	}
	if left := tags.MaxExtra - len(c.settings.Tags); len(c.spec.Tags) > left {
		c.Unusable.Addf("spec.tags", "has %d tags: use at most %d. S3 allows 50, and the platform and the provider set the rest", len(c.spec.Tags), left)
	}
}

func (c *checker) forceDestroy() {
	if !c.spec.ForceDestroy {
		return
	}
	problem := refuseForceDestroy(c.settings, c.bucket)
	for _, name := range c.spec.Policies {
		if problem == "" && slices.ContainsFunc(c.settings.Policies[name], policy.StopsPurging) {
			problem = "cannot be used with the policy " + name + ", which could keep the provider from deleting the objects: remove one of the two"
		}
	}
	if problem != "" {
		c.Refused.Addf("spec.forceDestroy", "true %s", problem)
		c.spec.ForceDestroy = false
	}
}

func (c *checker) objectLock() {
	lock := c.spec.ObjectLock
	if lock == nil {
		// A bucket that is found again or imported can have a lock that its order lacks.
		if isLocked(c.bucket) && c.spec.ReplicaRegion() != "" {
			c.Unusable.Addf("spec.objectLock", "is missing, but the bucket has Object Lock, so its replica needs it too: set it, or remove spec.replication")
		}
		return
	}
	if problem := refuseLockMode(c.settings, string(lock.Mode)); problem != "" {
		c.Refused.Addf("spec.objectLock.mode", "%s %s", lock.Mode, problem)
		// A lock is for ever. A refused order starts none, and one that exists can only get weaker.
		c.spec.ObjectLock = nil
		if c.objects.AskForLock() || isLocked(c.bucket) {
			c.spec.ObjectLock = &order.ObjectLock{Mode: order.Governance, Days: lock.Days}
		}
	}
}

func (c *checker) existingBucket() {
	name := c.spec.ExistingBucket
	if name == nil || c.settings.CanImport(*name) {
		return
	}
	// An order that only pins the bucket that its own object made can go on without the pin.
	list := &c.Unusable
	if c.bucket != nil && c.bucket.Metadata.Name == *name {
		list = &c.Refused
	}
	list.Addf("spec.existingBucket", "%s is not allowed in this namespace: ask the platform team to add it to the setting importable", fault.Quote(*name))
}
