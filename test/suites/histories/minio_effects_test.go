package histories

import (
	"maps"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

// checkAvailableInMinIO requires that MinIO has what the order asks for, and that the application can use it.
func (h *history) checkAvailableInMinIO(o *order) {
	name, spec := pbstruct.Text(o.Order(), "status", "bucketName"), pbstruct.Object(o.Order(), "spec")
	b, exists := h.MinIO.Buckets[name]
	settings, _ := h.Settings()
	hardened, lock := pbstruct.Text(settings, "baseline") != "None", pbstruct.Object(spec, "objectLock")
	enabled := pbstruct.At(spec, "versioning", "enabled")
	expires := func(field string) bool {
		return slices.ContainsFunc(b.Lifecycle, func(rule *structpb.Struct) bool { return pbstruct.At(rule, field) != nil })
	}
	configMap := o.Composed("config-map")
	leavesVersioning := enabled == nil && !hardened
	wantsVersioning := enabled == nil || enabled.GetBoolValue()
	isLocked := b.Locked && kube.Equal(lock, b.Retention)
	namesBucket := pbstruct.Text(configMap, "data", "BUCKET_NAME") == name
	namesServer := pbstruct.Text(configMap, "data", "AWS_ENDPOINT_URL_S3") == simulator.MinIOEndpoint
	leadsToBucket := namesBucket && namesServer
	for what, holds := range map[string]bool{
		"bucket": exists,
		"tags": b.Tags["cost-center"] == pbstruct.Text(spec, "costCenter") &&
			b.Tags["objectbucket"] == o.ID() && b.Tags["a"] == pbstruct.Text(spec, "tags", "a"),
		"block on anonymous use": !hardened || !b.HasPolicy,
		"versioning":             leavesVersioning || (b.Versioning == "Enabled") == wantsVersioning,
		"expiry of old versions": expires("oldVersionsAfterDays") == (hardened || pbstruct.At(spec, "versioning", "keepOldVersionsDays") != nil),
		"expiry":                 expires("expireAfterDays") == (pbstruct.At(spec, "lifecycle") != nil),
		"lock":                   lock == nil || isLocked,
		"quota":                  b.QuotaGi == pbstruct.Int(settings, "quotaGi"),
		"options":                !pbstruct.IsTrue(spec, "events") && pbstruct.At(spec, "replication") == nil,
		"ConfigMap":              configMap == nil || leadsToBucket,
	} {
		h.require(trueAvailable, holds, "%s is Available, but MinIO differs in its %s: %+v", o.ID(), what, b)
	}
	for _, g := range pbstruct.Items(spec, "access") {
		account := pbstruct.Text(g, "serviceAccount")
		secret := h.Objects["Secret/"+o.ID()+"-"+account+"-bucket"]
		u, exists := h.MinIO.Users[pbstruct.Text(secret, "data", "AWS_ACCESS_KEY_ID")]
		h.require(trueAvailable, exists && u.SecretKey == pbstruct.Text(secret, "data", "AWS_SECRET_ACCESS_KEY"),
			"%s is Available, but %s has no key that works", o.ID(), account)
		has := allowedIn(name, u.Rights())
		h.require(trueAvailable, slices.Equal(has, o.lists(account)), "%s is Available, but MinIO allows %s %v", o.ID(), account, has)
	}
}

// checkDeletionInMinIO deletes an order. Its users must go, and nothing that is retained or another's.
func (h *history) checkDeletionInMinIO(o *order) {
	id, retains, isLoose := o.ID(), o.asksForRetention() || pbstruct.Text(o.Order(), "status", "onDelete") == "Retain", h.hasLooseCopy(o)
	buckets, users := maps.Clone(h.MinIO.Buckets), maps.Clone(h.MinIO.Users)
	// A faulty order without references cannot be told from a new one, which adopts nothing.
	hasNothing := o.isRefused() && o.Composed("bucket") == nil
	o.DeleteOrder()
	for name := range buckets {
		mayGo := !retains && h.owners[name] == id
		h.require(keepsData, h.on.hasBucket(h.World, name) || mayGo, "deleting %s deletes the bucket %s", id, name)
	}
	for name := range users {
		_, stays := h.MinIO.Users[name]
		if u := h.users[name]; u == nil || u.order != o {
			isNobodys := u == nil && name != "foreign" && !o.isCopy
			h.require(ownBucketOnly, stays || isNobodys, "deleting %s deletes the user %s of another", id, name)
		} else {
			h.require(grantsEnd, !stays || u.released || isLoose || hasNothing, "the user %s outlives its order %s", name, id)
		}
	}
}
