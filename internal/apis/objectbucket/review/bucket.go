package review

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/change"
)

// A deletionEffect is what deleting an order does to a bucket, from the safest.
type deletionEffect int

const (
	retains deletionEffect = iota
	deletesIfEmpty
	deletesWithObjects
)

func deletionEffectOf(bucket *composed.Object) deletionEffect {
	switch {
	case !bucket.MayDelete():
		return retains
	case bucket.Bucket.Sent.ForceDestroy:
		return deletesWithObjects
	default:
		return deletesIfEmpty
	}
}

func (e deletionEffect) of(bucket string) string {
	deletes := "deletes " + bucket
	return [...]string{"keeps " + bucket, deletes + " once it is empty", deletes + " and all its objects"}[e]
}

func (e deletionEffect) inThePast() string {
	words := []string{"kept the bucket", "deleted the bucket once it was empty", "deleted the bucket and all its objects"}
	return words[e]
}

// Deletion says what deleting an order does to its buckets.
func Deletion(objects composed.Objects) change.List {
	var changes change.List
	for _, region := range slices.Insert(objects.ReplicaRegions(), 0, "") {
		bucket := objects[composed.KeyFor(region, composed.KeyBucket)]
		switch {
		case bucket == nil || bucket.Bucket == nil:
			changes.Addf(change.DeletesData, "The old order or its settings have faults, so it is not known whether its bucket is deleted.")
		case deletionEffectOf(bucket) == retains && bucket.Manages():
			changes.Addf(change.NoRisk, "Deleting the order %s. %s", retains.of("the bucket "+bucket.Bucket.Name),
				cmp.Or(bucket.Provider, composed.AWS).WhenRetained)
		default:
			changes.Addf(change.DeletesData.If(deletionEffectOf(bucket) != retains), "Deleting the order %s.",
				deletionEffectOf(bucket).of("the bucket "+bucket.Bucket.Name))
		}
	}
	return changes
}

// Bucket compares two Bucket objects, of which the old one may be nil.
func (c *Comparison) Bucket(old, now *composed.Object, isImport bool) {
	name, region := now.Bucket.Name, cmp.Or(now.Bucket.Sent.Region, cmp.Or(now.Provider, composed.AWS).Name)
	wasOurs := old != nil && tags.HasInstallation(old.Bucket.Sent.Tags)
	existed := old != nil || isImport
	switch {
	case c.IsEmpty:
		c.Addf(change.NoRisk, "Creates the bucket %s in %s.", name, region)
	case existed && !wasOurs && tags.HasInstallation(now.Bucket.Sent.Tags):
		c.Addf(change.EndsProtection, "Takes over the bucket %s, and replaces its configuration. To see what is replaced, read the status of the order without takeOver.", name)
	case old == nil && now.ObservesOnly():
		c.Addf(change.NoRisk, "Observes the bucket %s in %s, and changes nothing in it.", name, region)
		return
	case old == nil:
		c.Addf(change.NoRisk, "Finds the bucket %s in %s again.", name, region)
	}

	was := retains
	if old != nil {
		was = deletionEffectOf(old)
	}
	if is := deletionEffectOf(now); old == nil {
		c.Addf(change.EndsProtection.If(is > was), "Deleting the order %s.", is.of("the bucket"))
	} else if is != was {
		c.Addf(change.EndsProtection.If(is > was), "Deleting the order now %s. Before, it %s.", is.of("the bucket"),
			was.inThePast())
	}
	if ref := now.Spec.ProviderConfigRef; old != nil && old.Spec.ProviderConfigRef != ref {
		c.Addf(change.NoRisk, "The provider uses the %s %s, not the %s %s.", ref.Kind, ref.Name,
			old.Spec.ProviderConfigRef.Kind, old.Spec.ProviderConfigRef.Name)
	}
	c.tags(old, now)
}

func (c *Comparison) tags(old, now *composed.Object) {
	var was map[string]string
	if old != nil {
		was = old.Bucket.Sent.Tags
	}
	is := now.Bucket.Sent.Tags
	var set, removed []string
	for _, key := range change.KeysOf(was, is) {
		before, had := was[key]
		value, has := is[key]
		switch {
		case key == tags.Installation && had && has && before != value:
			c.Addf(change.EndsProtection, "The setting installation changes, so a rebuilt cluster or a restore would no longer find the bucket.")
		case tags.IsReserved(key) && key != tags.CostCenter && had != has, had == has && before == value:
		case !has:
			removed = append(removed, key)
		case had:
			set = append(set, fmt.Sprintf("%s=%s (was %s)", key, value, before))
		default:
			set = append(set, key+"="+value)
		}
	}
	if len(set) > 0 {
		c.Addf(change.NoRisk, "Tags: %s.", strings.Join(set, ", "))
	}
	if len(removed) > 0 {
		c.Addf(change.NoRisk, "Removes the tags %s.", strings.Join(removed, ", "))
	}
}
