package minio

import (
	"cmp"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/review"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/s3/policy"
	"example.com/platform/function-objectbucket/internal/change"
)

// Compare says in a reviewer's words what differs between two sets of an order's resources.
func Compare(before, after review.Side) change.List {
	old, now := before.Objects[composed.KeyBucket], after.Objects[composed.KeyBucket]
	c := review.Comparison{IsEmpty: before.Objects.AnyObject("") == nil && !after.IsImport}
	c.Bucket(old, now, after.IsImport)

	if old != nil && old.Spec.ProviderConfigRef != now.Spec.ProviderConfigRef {
		c.Addf(change.EndsProtection, "If the new ProviderConfig is for another server, the order gets an empty bucket there, and its keys go on working on the old one.")
	}
	was, is := parametersOf(old), parametersOf(now)
	if is.BlockAnonymousAccess && !was.BlockAnonymousAccess {
		c.Addf(change.NoRisk, "Anonymous access is blocked.")
	}
	c.Grants(grantedIn(before), grantedIn(after))
	c.Versioning(was.Versioning == enabled, is.Versioning == enabled)
	c.Expiry(expiryOf(was), expiryOf(is))
	c.Lock(*cmp.Or(was.ObjectLock, &order.ObjectLock{}), *cmp.Or(is.ObjectLock, &order.ObjectLock{}),
		"MinIO lets no user shorten such a lock.")
	switch {
	case was.QuotaGi == is.QuotaGi:
	case is.QuotaGi == 0:
		c.Addf(change.NoRisk, "The quota of %d GiB ends.", was.QuotaGi)
	case was.QuotaGi == 0:
		c.Addf(change.NoRisk, "The bucket can hold %d GiB.", is.QuotaGi)
	default:
		c.Addf(change.NoRisk, "The bucket can hold %d GiB instead of %d.", is.QuotaGi, was.QuotaGi)
	}
	return c.Changes()
}

func grantedIn(side review.Side) []policy.Granted {
	var all []policy.Granted
	for _, key := range side.Objects.UserKeys() {
		user := side.Objects[key]
		for _, g := range grantsOf(user) {
			all = append(all, policy.Granted{
				Grantee: order.Grantee{ServiceAccount: user.Key.ServiceAccount, Namespace: user.Metadata.Namespace}, Level: g.Level,
				Prefix: g.Prefix,
			})
		}
	}
	return all
}

func expiryOf(p bucketParameters) review.Expiry {
	e := review.Expiry{ByPrefix: map[string]int32{}}
	for _, r := range p.Lifecycle {
		if r.ExpireAfterDays > 0 {
			e.ByPrefix[r.Prefix] = r.ExpireAfterDays
		}
		e.OldVersions = cmp.Or(r.OldVersionsAfterDays, e.OldVersions)
	}
	return e
}
