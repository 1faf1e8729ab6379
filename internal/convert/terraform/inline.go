package terraform

import (
	"cmp"
	"maps"

	tfjson "github.com/hashicorp/terraform-json"
)

// inlineBucket is aws_s3_bucket. Version 3 of the provider had all configuration here.
type inlineBucket struct {
	ID           string            `json:"id"`
	Name         string            `json:"bucket"`
	Region       string            `json:"region"`
	BucketRegion string            `json:"bucket_region"`
	Tags         map[string]string `json:"tags"`
	AllTags      map[string]string `json:"tags_all"`
	ForceDestroy bool              `json:"force_destroy"`
	Policy       string            `json:"policy"`
	ACL          string            `json:"acl"`
	Acceleration string            `json:"acceleration_status"`
	Payer        string            `json:"request_payer"`
	Locked       bool              `json:"object_lock_enabled"`
	Grants       []struct {
		ID          string   `json:"id"`
		URI         string   `json:"uri"`
		Permissions []string `json:"permissions"`
	} `json:"grant"`

	Website     []struct{}               `json:"website"`
	CORS        []CORSRule               `json:"cors_rule"`
	Lifecycle   []inlineLifecycleRule    `json:"lifecycle_rule"`
	Versioning  Block[Versioning]        `json:"versioning"`
	Logging     Block[Logging]           `json:"logging"`
	Lock        Block[lockRules]         `json:"object_lock_configuration"`
	Encryption  Block[encryptionRules]   `json:"server_side_encryption_configuration"`
	Replication Block[inlineReplication] `json:"replication_configuration"`
}

func readBucket(r *tfjson.StateResource) (*Bucket, error) {
	in, err := decode[inlineBucket](r)
	b := &Bucket{
		Name: cmp.Or(in.Name, in.ID), Region: cmp.Or(in.BucketRegion, in.Region), Resources: []Resource{{r.Address, r.Type}},
		Tags: map[string]string{}, ForceDestroy: in.ForceDestroy, Policy: in.Policy,
		Versioning: in.Versioning.Get(), Encryption: in.Encryption.Get().Rule.Get(), CORS: in.CORS, Logging: in.Logging.Get(),
		Lock: in.Lock.Get().lock(in.Locked || len(in.Lock) > 0), Replication: in.Replication.Get().split(),
		Website: len(in.Website) > 0, Accelerated: in.Acceleration == enabled, RequesterPays: in.Payer == requester,
	}
	// tags_all adds the provider's default_tags. Early versions lack it.
	maps.Copy(b.Tags, in.Tags)
	maps.Copy(b.Tags, in.AllTags)
	for _, rule := range in.Lifecycle {
		b.Lifecycle.Rules, b.Lifecycle.Inline = append(b.Lifecycle.Rules, rule.split()), true
	}
	var grants []grant
	for _, g := range in.Grants {
		for _, permission := range g.Permissions {
			grants = append(grants, grant{cmp.Or(g.URI, g.ID), permission})
		}
	}
	b.ACL = describeACL(in.ACL, "", grants)
	return b, err
}

type inlineLifecycleRule struct {
	ID             string            `json:"id"`
	Enabled        bool              `json:"enabled"`
	Prefix         string            `json:"prefix"`
	Tags           map[string]string `json:"tags"`
	AbortDays      int32             `json:"abort_incomplete_multipart_upload_days"`
	Expiration     Block[Step]       `json:"expiration"`
	Transitions    []Step            `json:"transition"`
	OldExpiration  Block[Step]       `json:"noncurrent_version_expiration"`
	OldTransitions []Step            `json:"noncurrent_version_transition"`
}

func (in inlineLifecycleRule) split() LifecycleRule {
	rule := LifecycleRule{
		ID: in.ID, Scope: Scope{Filter: Block[Filter]{{Prefix: in.Prefix, Tags: in.Tags}}},
		Abort: Block[Abort]{{in.AbortDays}}, Expiration: in.Expiration, Transitions: in.Transitions,
		OldExpiration: Block[VersionStep]{{Days: in.OldExpiration.Get().Days}},
	}
	if in.Enabled {
		rule.Status = enabled
	}
	for _, t := range in.OldTransitions {
		rule.OldTransitions = append(rule.OldTransitions, VersionStep{Days: t.Days, StorageClass: t.StorageClass})
	}
	return rule
}

type inlineReplication struct {
	Role  string `json:"role"`
	Rules []struct {
		Switch
		Scope

		ID            string `json:"id"`
		DeleteMarkers string `json:"delete_marker_replication_status"`
		Destination   Block[struct {
			Destination

			AccountID string `json:"account_id"`
			Key       string `json:"replica_kms_key_id"`
		}] `json:"destination"`
	} `json:"rules"`
}

func (in inlineReplication) split() Replication {
	out := Replication{Role: in.Role}
	for _, r := range in.Rules {
		to := r.Destination.Get()
		to.Account, to.Encryption = to.AccountID, Block[ReplicaKey]{{to.Key}}
		out.Rules = append(out.Rules, ReplicationRule{
			Switch: r.Switch, Scope: r.Scope, ID: r.ID, DeleteMarkers: Block[Switch]{{r.DeleteMarkers}},
			Destination: Block[Destination]{to.Destination},
		})
	}
	return out
}
