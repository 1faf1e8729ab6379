package convert

import (
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/convert/terraform"
)

// This file has what S3 reports about a bucket: logs, metrics and inventories.

const (
	logPrefix = "s3-access/"
	// partName is the function's name for its metrics and its inventory. It leaves those of other names alone.
	partName = "objectbucket"
)

func (b *bucket) convertLogging() {
	from, target := b.from.Logging, b.shared.logBuckets[b.from.Region]
	if b.Spec.ReceivesAccessLogs() {
		target = ""
	}
	switch {
	case target == "" && from.Bucket != "":
		b.add(stays, "Access logs still go to %s. The setting accessLogBuckets does not fit: it has one bucket for a region, which no order can take over, and it skips buckets that receive logs.", from.Bucket)
	case target == "":
	case from.Bucket == "":
		b.add(changes, "Access logs start, and go to %s. The setting accessLogBuckets applies to the whole region.", target)
	case from.Prefix != logPrefix || from.KeyFormat.Get().Partitioned.Get().DateSource != "EventTime":
		b.add(changes, "Access logs go to %sACCOUNT/REGION/BUCKET/DATE/ in %s, not to %q. That bucket's policy must let S3 write there.", logPrefix, target, from.Prefix)
	}
	if target != "" && len(from.Grants) > 0 {
		b.add(ends, "New access logs no longer get the ACL in target_grant.")
	}
}

func (b *bucket) convertMetrics() {
	for _, m := range b.from.Metrics {
		if prefix, alone := m.KeyPrefix(); prefix != "" || !alone {
			b.add(stays, "The request metrics %q stay, because an order's metrics have no filter.", m.Name)
			continue
		}
		if b.Spec.Metrics = true; m.Name != partName {
			b.add(stays, "The request metrics %q stay beside the order's, whose filter ID is %s. AWS charges for both: move your alarms, then delete the old ones.", m.Name, partName)
		}
	}
}

func inventoryBucket(i terraform.Inventory) string {
	return aws.BucketOfARN(i.Destination.Get().Bucket.Get().ARN)
}

func (b *bucket) convertInventory() {
	for _, i := range b.from.Inventories {
		target := b.shared.inventoryBuckets[b.from.Region]
		if i.Enabled && b.Spec.Inventory == "" && inventoryBucket(i) == target &&
			b.try(func(d *draft) { d.Spec.Inventory = i.Schedule.Get().Frequency }) == "" {
			b.add(changes, "The order writes the inventory %q to %s: a CSV list of all versions, with its own fields and no prefix.", partName, target)
		}
		if i.Name != partName || b.Spec.Inventory == "" {
			b.add(stays, "The inventory %q stays. Delete it when nothing reads it any more.", i.Name)
		}
	}
}
