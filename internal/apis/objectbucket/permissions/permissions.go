// Package permissions checks an order against what the platform allows and has prepared.
package permissions

import (
	"maps"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/settings"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/costcenter"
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

// A Checker takes from a copy of the order what is not allowed.
type Checker struct {
	Result
	Spec              *order.Spec
	Namespace, Region string
	Settings          *settings.Effective
	Objects           composed.Objects
	bucket            *composed.Object
}

// Check checks an order, whose bucket is in a region, against the settings.
// A backend checks its own options, if it has any.
func Check(
	o *order.Order, region string, s *settings.Effective, objects composed.Objects, ofBackend func(*Checker),
) Result {
	allowed := *o
	c := Checker{Spec: &allowed.Spec, Namespace: o.Namespace, Region: region, Settings: s, Objects: objects}
	c.Allowed, c.bucket = &allowed, objects[composed.KeyBucket]
	c.costCenter()
	c.tags()
	if problem := refuseForceDestroy(s, c.bucket); c.Spec.ForceDestroy && problem != "" {
		c.RefuseForceDestroy(problem)
	}
	if ofBackend != nil {
		ofBackend(&c)
	}
	c.objectLock()
	c.existingBucket()
	return c.Result
}

// RefuseForceDestroy turns that option off.
func (c *Checker) RefuseForceDestroy(problem string) {
	c.Refused.AddCodef(fault.NotOffered, "spec.forceDestroy", "true %s", problem)
	c.Spec.ForceDestroy = false
}

func (c *Checker) costCenter() {
	problem := costcenter.Refuse(c.Settings.CostCenters, c.Spec.CostCenter)
	if problem == "" {
		return
	}
	c.Refused.AddCodef(fault.NotOffered, "spec.costCenter", "%s %s", fault.Quote(c.Spec.CostCenter), problem)
	// After a wrong edit, the bucket keeps the cost center that it has, if that is allowed.
	c.Spec.CostCenter = ""
	if c.bucket != nil && costcenter.Refuse(c.Settings.CostCenters, c.bucket.Bucket.Sent.Tags[tags.CostCenter]) == "" {
		c.Spec.CostCenter = c.bucket.Bucket.Sent.Tags[tags.CostCenter]
	}
}

func (c *Checker) tags() {
	asked := c.Spec.Tags
	c.Spec.Tags = maps.Clone(asked)
	for _, key := range slices.Sorted(maps.Keys(asked)) {
		for own := range c.Settings.Tags {
			if strings.EqualFold(key, own) {
				c.Refused.AddCodef(fault.NotOffered, fault.Key("spec.tags", key), "the key belongs to the platform: choose another")
				delete(c.Spec.Tags, key)
			}
		}
	}
	if left := tags.MaxExtra - len(c.Settings.Tags); len(c.Spec.Tags) > left {
		c.Unusable.Addf("spec.tags", "has %d tags: use at most %d. S3 allows 50, and the platform and the provider set the rest", len(c.Spec.Tags), left)
	}
}

func (c *Checker) objectLock() {
	lock := c.Spec.ObjectLock
	if lock == nil {
		// A bucket that is found again or imported can have a lock that its order lacks.
		if isLocked(c.bucket) && c.Spec.ReplicaRegion() != "" {
			c.Unusable.Addf("spec.objectLock", "is missing, but the bucket has Object Lock, so its replica needs it too: set it, or remove spec.replication")
		}
		return
	}
	if problem := refuseLockMode(c.Settings, string(lock.Mode)); problem != "" {
		c.Refused.AddCodef(fault.NotOffered, "spec.objectLock.mode", "%s %s", lock.Mode, problem)
		// A lock is for ever. A refused order starts none, and one that exists can only get weaker.
		c.Spec.ObjectLock = nil
		if c.Objects.AskForLock() || isLocked(c.bucket) {
			c.Spec.ObjectLock = &order.ObjectLock{Mode: order.Governance, Days: lock.Days}
		}
	}
}

func (c *Checker) existingBucket() {
	name := c.Spec.ExistingBucket
	if name == nil || c.Settings.CanImport(*name) {
		return
	}
	// An order that only pins the bucket that its own object made can go on without the pin.
	list := &c.Unusable
	if c.bucket != nil && c.bucket.Metadata.Name == *name {
		list = &c.Refused
	}
	list.AddCodef(fault.NotOffered, "spec.existingBucket", "%s is not allowed in this namespace: ask the platform team to add it to the setting importable", fault.Quote(*name))
}
