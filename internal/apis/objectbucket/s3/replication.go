package s3

import (
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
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
	Bucket     string             `json:"bucket"`
	Encryption *replicaEncryption `json:"encryptionConfiguration,omitempty"`
}

type replicaEncryption struct {
	KMSKey string `json:"replicaKmsKeyId"`
}

func planReplication(b *bucket) *desired {
	to := b.replica
	if to == nil {
		return nil
	}
	// Deletions are not copied: a replica should survive a mistake in the first bucket.
	rule := replicationRule{Status: statusEnabled, Priority: 1, DeleteMarkers: switchable{statusDisabled}, Destination: destination{Bucket: to.arn()}}
	if b.usesKMS() {
		// S3 silently skips KMS-encrypted objects unless it has a key for their copies.
		key := b.in.Settings.KMSKeys[to.Region]
		if key == "" {
			b.faults.Addf("spec.replication.region", "%s needs the setting kmsKeys for that region, because the bucket is encrypted with KMS: ask the platform team for it", fault.Quote(to.Region))
		}
		rule.Sources = &sourceSelection{KMSEncrypted: switchable{statusEnabled}}
		rule.Destination.Encryption = &replicaEncryption{KMSKey: key}
	}
	rule.ID = contentID("replica", rule)

	role := b.in.Settings.ReplicationRoleARN
	d := want(replicationParameters{Role: role, Rules: []replicationRule{rule}}, func(got replicationParameters) bool {
		return got.Role == role && len(got.Rules) == 1 && got.Rules[0].ID == rule.ID && got.Rules[0].Status == statusEnabled
	}, "S3.7")
	d.notInBucket = b.state().Replication.Role == ""

	// No object reaches a replica before the replica is as safe as the first bucket.
	d.changesWait = true
	d.after = []string{b.key(composed.KeyVersioning), to.key(composed.KeyBucket), to.key(composed.KeyVersioning)}
	if b.hardened() {
		d.after = append(d.after, to.key(composed.KeyPublicAccessBlock), to.key(composed.KeyOwnershipControls), to.key(composed.KeyEncryption), to.key(composed.KeyPolicy))
	}
	if b.options.ObjectLock != nil {
		d.after = append(d.after, to.key(composed.KeyObjectLock))
	}
	return d
}

func replacesReplication(_ *bucket, state *composed.BucketState) string {
	if state.Replication.Role == "" {
		return ""
	}
	return "the replication rules" + listed(idsOf(state.Replication.Rules, func(r composed.ReplicationRule) string { return "to " + r.Destination.ARN }))
}
