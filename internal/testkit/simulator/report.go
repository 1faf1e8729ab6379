package simulator

import (
	"cmp"
	"encoding/json"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// unwritten has what a read finds on any bucket. Unlike S3's, the model's
// protections start empty, so that only a write can confirm them.
var unwritten = map[string]*structpb.Struct{
	KindAccessBlock: kube.YAML(`{}`),
	KindOwnership:   kube.YAML(`{}`),
	KindEncryption:  kube.YAML(`{}`),
	KindEvents:      kube.YAML(`{eventbridge: false}`),
	KindVersioning:  kube.YAML(`{versioningConfiguration: {status: Disabled}}`),
}

// blanks has, by kind, what Terraform reports for the fields that nobody set.
// A list's one item stands for each of its items.
var blanks = kube.YAML(`
Bucket:
  accelerationStatus: ""
  forceDestroy: false
  policy: ""
  requestPayer: ""
  hostedZoneId: ZMODEL
  lifecycleRule:
    - abortIncompleteMultipartUploadDays: 0
      expiration: {date: "", days: 0, expiredObjectDeleteMarker: false}
      noncurrentVersionExpiration: {}
      transition: [{date: ""}]
  logging: {}
  objectLockConfiguration: {}
  replicationConfiguration:
    rules:
      - {prefix: "", deleteMarkerReplicationStatus: "", sourceSelectionCriteria: {},
        destination: {accountId: "", replicaKmsKeyId: "", metrics: {}, replicationTime: {}}}
  serverSideEncryptionConfiguration: {rule: {applyServerSideEncryptionByDefault: {kmsMasterKeyId: ""}, bucketKeyEnabled: false}}
  versioning: {mfaDelete: false}
  website: {}
BucketServerSideEncryptionConfiguration:
  expectedBucketOwner: ""
  rule: [{applyServerSideEncryptionByDefault: {kmsMasterKeyId: ""}}]
BucketVersioning: {expectedBucketOwner: "", versioningConfiguration: {mfaDelete: ""}}
BucketLifecycleConfiguration:
  expectedBucketOwner: ""
  rule: [{prefix: "", expiration: [{days: 0, expiredObjectDeleteMarker: false}]}]
BucketLogging: {expectedBucketOwner: "", targetObjectKeyFormat: {simplePrefix: {}}}
BucketCorsConfiguration: {expectedBucketOwner: ""}
BucketObjectLockConfiguration: {expectedBucketOwner: "", rule: {defaultRetention: {years: 0}}}
BucketNotification:
  queue: [{filterPrefix: "", filterSuffix: ""}]
  topic: [{filterPrefix: "", filterSuffix: ""}]
  lambdaFunction: [{filterPrefix: "", filterSuffix: ""}]
BucketMetric: {filter: {}}
BucketInventory: {filter: {}, destination: {bucket: {accountId: "", prefix: "", encryption: {}}}}
BucketReplicationConfiguration:
  rule:
    - prefix: ""
      existingObjectReplication: {}
      sourceSelectionCriteria: {replicaModifications: {}}
      destination: {account: "", storageClass: "", accessControlTranslation: {}, encryptionConfiguration: {}, metrics: {}, replicationTime: {}}
`)

var (
	ownersGrant  = kube.YAML(`{id: model, type: CanonicalUser, uri: "", permissions: [FULL_CONTROL]}`)
	s3Encryption = kube.YAML(`{applyServerSideEncryptionByDefault: {sseAlgorithm: AES256}}`)
)

// AtProvider returns what the provider reads of a kind, or nil if it finds
// nothing. It takes a 403 on HeadBucket for "does not exist".
func (b *Bucket) AtProvider(kind, name string) *structpb.Struct {
	if b == nil {
		return nil
	}
	if kind == KindBucket && b.forbidden {
		return nil
	}
	at := cmp.Or(b.Settings[kind], unwritten[kind])
	if at == nil {
		return nil
	}
	at = pbstruct.SetText(pbstruct.SetText(at, ExternalName(name, at), "id"), pbstruct.Text(b.Settings[KindBucket], "region"), "region")
	switch kind {
	case KindBucket:
		at = kube.Merge(at, pbstruct.Encode(b.summary(name)))
	case KindPolicy:
		at = pbstruct.SetText(at, normalised(pbstruct.Text(at, "policy")), "policy")
	case KindEvents:
		// The provider's types leave an empty list out.
		at = pbstruct.Without(at, slices.DeleteFunc(slices.Clone(NotificationLists), func(list string) bool { return first(at, list) != nil })...)
	case KindReplication:
		at = mapItems(at, "rule", func(rule *structpb.Struct) *structpb.Struct {
			if pbstruct.Text(rule, "filter", "prefix") == "" {
				return pbstruct.SetObject(rule, &structpb.Struct{}, "filter")
			}
			return rule
		})
	}
	if kind != KindBucket {
		at = pbstruct.SetText(at, name, "bucket")
	}
	return withBlanks(at, pbstruct.Object(blanks, kind))
}

// A summary is what a Bucket's status shows beside its own parameters.
type summary struct {
	ARN            string             `json:"arn"`
	Region         string             `json:"bucketRegion"`
	Domain         string             `json:"bucketDomainName"`
	RegionalDomain string             `json:"bucketRegionalDomainName"`
	AllTags        *structpb.Struct   `json:"tagsAll,omitempty"`
	Grants         []*structpb.Struct `json:"grant"`
	Policy         string             `json:"policy"`
	Locked         bool               `json:"objectLockEnabled"`
	Lifecycle      []lifecycleSummary `json:"lifecycleRule,omitempty"`
	CORS           []*structpb.Struct `json:"corsRule,omitempty"`
	Logging        *structpb.Struct   `json:"logging"`
	Versioning     struct {
		Enabled bool `json:"enabled"`
	} `json:"versioning"`
	Encryption struct {
		Rule *structpb.Struct `json:"rule"`
	} `json:"serverSideEncryptionConfiguration"`
	Replication struct {
		Role  string             `json:"role,omitempty"`
		Rules []*structpb.Struct `json:"rules,omitempty"`
	} `json:"replicationConfiguration"`
	Lock *structpb.Struct `json:"objectLockConfiguration"`
}

type lifecycleSummary struct {
	ID          string             `json:"id"`
	Enabled     bool               `json:"enabled"`
	Prefix      string             `json:"prefix"`
	AbortDays   int                `json:"abortIncompleteMultipartUploadDays"`
	Expiration  *structpb.Struct   `json:"expiration,omitempty"`
	Transitions []*structpb.Struct `json:"transition,omitempty"`
	OldVersions struct {
		Days int `json:"days,omitempty"`
	} `json:"noncurrentVersionExpiration"`
}

func (b *Bucket) summary(name string) summary {
	region := pbstruct.Text(b.Settings[KindBucket], "region")
	s := summary{
		ARN:            arnPrefix + name,
		Region:         region,
		Domain:         name + ".s3.amazonaws.com",
		RegionalDomain: name + ".s3." + region + ".amazonaws.com",
		AllTags:        pbstruct.Object(b.Settings[KindBucket], "tags"),
		Grants:         []*structpb.Struct{ownersGrant},
		Policy:         normalised(pbstruct.Text(b.Settings[KindPolicy], "policy")),
		Locked:         b.Settings[KindLock] != nil,
		Logging:        pbstruct.Without(b.Settings[KindLogging], "bucket", "region", "targetObjectKeyFormat"),
	}
	s.Versioning.Enabled = b.versioned()
	s.Encryption.Rule = pbstruct.Without(cmp.Or(first(b.Settings[KindEncryption], "rule"), s3Encryption), "blockedEncryptionTypes")
	s.Replication.Role = pbstruct.Text(b.Settings[KindReplication], "role")
	for _, rule := range pbstruct.Items(b.Settings[KindReplication], "rule") {
		shown := pbstruct.Without(rule, "deleteMarkerReplication", "sourceSelectionCriteria")
		if pbstruct.At(rule, "sourceSelectionCriteria", "sseKmsEncryptedObjects") != nil {
			shown = kube.Merge(shown, kube.YAML(`sourceSelectionCriteria: {sseKmsEncryptedObjects: {enabled: true}}`))
		}
		s.Replication.Rules = append(s.Replication.Rules, shown)
	}
	s.Lock = pbstruct.Without(b.Settings[KindLock], "bucket", "region")
	if grant := b.Settings[KindACL]; grant != nil {
		s.Grants = append(s.Grants, grant)
	}
	for _, rule := range pbstruct.Items(b.Settings[KindCORS], "corsRule") {
		s.CORS = append(s.CORS, pbstruct.Without(rule, "id"))
	}
	for _, rule := range pbstruct.Items(b.Settings[KindLifecycle], "rule") {
		r := lifecycleSummary{
			ID:          pbstruct.Text(rule, "id"),
			Enabled:     pbstruct.Text(rule, "status") == "Enabled",
			Prefix:      pbstruct.Text(first(rule, "filter"), "prefix"),
			AbortDays:   pbstruct.Int(first(rule, "abortIncompleteMultipartUpload"), "daysAfterInitiation"),
			Expiration:  first(rule, "expiration"),
			Transitions: pbstruct.Items(rule, "transition"),
		}
		r.OldVersions.Days = pbstruct.Int(first(rule, "noncurrentVersionExpiration"), "noncurrentDays")
		s.Lifecycle = append(s.Lifecycle, r)
	}
	return s
}

// withBlanks fills in unset fields. An absent block is empty, and an absent list stays absent.
func withBlanks(o, blank *structpb.Struct) *structpb.Struct {
	o = pbstruct.Without(o)
	for key, v := range blank.GetFields() {
		switch given := o.GetFields()[key]; {
		case v.GetListValue() != nil:
			o = mapItems(o, key, func(item *structpb.Struct) *structpb.Struct { return withBlanks(item, first(blank, key)) })
		case v.GetStructValue() == nil:
			o.Fields[key] = cmp.Or(given, v)
		case given == nil:
			o.Fields[key] = structpb.NewStructValue(&structpb.Struct{})
		default:
			o.Fields[key] = structpb.NewStructValue(withBlanks(given.GetStructValue(), v.GetStructValue()))
		}
	}
	return o
}

// normalised returns the same policy in other bytes, as AWS does.
func normalised(policy string) string {
	var doc struct {
		Statement []json.RawMessage `json:"Statement"`
		Version   string            `json:"Version"`
	}
	if json.Unmarshal([]byte(policy), &doc) != nil {
		return policy
	}
	slices.Reverse(doc.Statement)
	out, _ := json.Marshal(doc) //nolint:errchkjson // It was just parsed.
	return string(out)
}
