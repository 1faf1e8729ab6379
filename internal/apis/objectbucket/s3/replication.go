package s3

import (
	"cmp"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/backend"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/fault"
)

type replicationParameters struct {
	Role  string            `json:"role"`
	Rules []replicationRule `json:"rule"`
}

type replicationRule struct {
	ID            string           `json:"id"`
	Status        string           `json:"status"`
	Priority      int32            `json:"priority"`
	Filter        prefixFilter     `json:"filter"`
	DeleteMarkers switchable       `json:"deleteMarkerReplication"`
	Sources       *sourceSelection `json:"sourceSelectionCriteria,omitempty"`
	Destination   destination      `json:"destination"`
}

type sourceSelection struct {
	KMSEncrypted switchable `json:"sseKmsEncryptedObjects"`
}

type destination struct {
	Bucket       string             `json:"bucket"`
	Encryption   *replicaEncryption `json:"encryptionConfiguration,omitempty"`
	StorageClass string             `json:"storageClass,omitempty"`
	// Account and Ownership are for someone else's bucket.
	Account   string            `json:"account,omitempty"`
	Ownership *replicaOwnership `json:"accessControlTranslation,omitempty"`
}

type replicaOwnership struct {
	Owner string `json:"owner"`
}

type replicaEncryption struct {
	KMSKey string `json:"replicaKmsKeyId"`
}

func planReplication(b *bucket) *desired {
	r := b.options.Replication
	if r == nil {
		return nil
	}
	rule, role := b.replicationRule(r), b.in.Settings.ReplicationRoleARN
	d := want(replicationParameters{Role: role, Rules: []replicationRule{rule}}, func(got replicationParameters) bool {
		return got.Role == role && len(got.Rules) == 1 && got.Rules[0].ID == rule.ID && got.Rules[0].Status == statusEnabled
	})
	if region := cmp.Or(r.Region, aws.KeyRegion(r.KMSKeyARN)); region != "" && region != b.Region {
		d.controls = []string{"S3.7"}
	}
	d.orderedKey, d.notInBucket = r.KMSKeyARN, b.state().Replication.Role == ""

	d.after = append(b.replicaIsSafe(), b.key(composed.KeyVersioning))
	if observed := b.observed(composed.KeyReplication); observed != nil {
		// Someone else's bucket gets nothing more once the order has left it.
		hasLeft := func(c Copying) bool { return c.BucketARN != r.BucketARN || c.Account != r.Account }
		d.meanwhile, d.interim = observed.Spec.ForProvider, StopInS3(observed, hasLeft)
		if now := CopyingOf(observed); d.interim != nil {
			d.meanwhile = d.interim
		} else if now.Account != "" && hasLeft(now) {
			d.meanwhile = WithoutCopying(d.meanwhile)
		}
	}
	return d
}

func (b *bucket) replicationRule(r *order.Replication) replicationRule {
	to := destination{Bucket: r.BucketARN, StorageClass: r.StorageClass}
	key := r.KMSKeyARN
	if b.replica != nil {
		to.Bucket = b.replica.arn()
		if b.usesKMS() {
			key = cmp.Or(key, b.in.Settings.KMSKeys[b.replica.Region])
		}
	} else {
		// With the account, S3 checks whose bucket it is. That account gets the copies, even if its bucket has ACLs.
		to.Account, to.Ownership = r.Account, &replicaOwnership{Owner: "Destination"}
	}
	// S3 silently skips KMS-encrypted objects unless it has a key for their copies.
	switch lacksKey := key == "" && b.usesKMS(); {
	case r.BucketARN == b.arn():
		b.faults.Addf("spec.replication.bucketArn", "%s is this order's own bucket: write another", fault.Quote(r.BucketARN))
	case lacksKey && b.replica != nil:
		b.faults.Addf("spec.replication.region", "%s needs the setting kmsKeys for that region, because the bucket is encrypted with KMS: ask the platform team for it, or set spec.replication.kmsKeyArn", fault.Quote(b.replica.Region))
	case lacksKey:
		b.faults.Addf("spec.replication.kmsKeyArn", "is missing, but the bucket is encrypted with KMS: write a key in the region of bucketArn")
	}

	// Deletions are not copied: a replica should survive a mistake in the first bucket.
	rule := replicationRule{
		Status: statusEnabled, Priority: 1, Filter: prefixFilter{r.Prefix}, DeleteMarkers: switchable{statusDisabled},
		Destination: to,
	}
	if key != "" {
		rule.Sources = &sourceSelection{KMSEncrypted: switchable{statusEnabled}}
		rule.Destination.Encryption = &replicaEncryption{KMSKey: key}
	}
	rule.ID = contentID("replica", rule)
	return rule
}

// replicaIsSafe returns the keys that make the replica as safe as the first bucket.
// No object reaches it before they are ready.
func (b *bucket) replicaIsSafe() []string {
	to := b.replica
	if to == nil {
		return nil
	}
	keys := []string{to.key(composed.KeyBucket), to.key(composed.KeyVersioning)}
	for _, part := range []struct {
		key    string
		needed bool
	}{
		{composed.KeyPublicAccessBlock, b.hardened()},
		{composed.KeyOwnershipControls, b.hardened()},
		{composed.KeyEncryption, b.hardened() || to.options.Encryption != nil},
		{composed.KeyPolicy, b.hardened() || to.options.Network != nil},
		{composed.KeyObjectLock, b.options.ObjectLock != nil},
	} {
		if part.needed {
			keys = append(keys, to.key(part.key))
		}
	}
	return keys
}

func replacesReplication(_ *bucket, state *composed.BucketState) string {
	if state.Replication.Role == "" {
		return ""
	}
	to := func(r composed.ReplicationRule) string { return "to " + r.Destination.ARN }
	return "the replication rules" + backend.Listed(idsOf(state.Replication.Rules, to))
}
