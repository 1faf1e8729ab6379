package s3

import (
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// This file reads and ends the copying of a replication object that exists.

// Copying is what a replication object copies to. Account is set only for someone else's bucket.
type Copying struct{ BucketARN, Account, KMSKeyARN string }

// CopyingOf returns what a replication object, which may be nil, is told to copy to.
func CopyingOf(o *composed.Object) Copying {
	if o == nil {
		return Copying{}
	}
	_, rule := ourRuleIn(o.Spec.ForProvider)
	return rule.copying()
}

// ourRuleIn returns the zero rule if the parameters have another one than ours.
func ourRuleIn(parameters *structpb.Struct) (role string, rule replicationRule) {
	p := pbstruct.As[replicationParameters](parameters)
	if len(p.Rules) != 1 || !isContentID("replica", p.Rules[0].ID) {
		return "", replicationRule{}
	}
	return p.Role, p.Rules[0]
}

func (r replicationRule) copying() Copying {
	c := Copying{BucketARN: r.Destination.Bucket, Account: r.Destination.Account}
	if r.Destination.Encryption != nil {
		c.KMSKeyARN = r.Destination.Encryption.KMSKey
	}
	return c
}

// StopInS3 returns a forProvider that switches off the rule in force, if that copies to
// someone else's bucket that has ended, and S3 refuses its successor. Else it returns nil.
func StopInS3(o *composed.Object, hasEnded func(Copying) bool) *structpb.Struct {
	role, inForce := ourRuleIn(o.Status.AtProvider)
	_, sent := ourRuleIn(o.Spec.ForProvider)
	to := inForce.Destination
	switch {
	case to.Account == "" || inForce.Status != statusEnabled || !hasEnded(inForce.copying()):
		return nil
	case !o.WriteIsFailing():
		return nil
	case sent.Status == statusDisabled && sent.Destination.Bucket == to.Bucket:
		return o.Spec.ForProvider
	}
	off := replicationRule{
		ID: inForce.ID, Status: statusDisabled, Priority: 1, DeleteMarkers: switchable{statusDisabled},
		Destination: destination{Bucket: to.Bucket, Account: to.Account},
	}
	rules := pbstruct.At(pbstruct.Encode(replicationParameters{Rules: []replicationRule{off}}), "rule")
	return pbstruct.Set(pbstruct.SetText(o.Spec.ForProvider, role, "role"), rules, "rule")
}

// WithoutCopying returns the forProvider of one of our replications with its rule switched off.
func WithoutCopying(forProvider *structpb.Struct) *structpb.Struct {
	return setInRule(forProvider, statusDisabled, "status")
}

// HasStoppedCopying reports whether a replication's manifest, which may be nil, has its rule switched off.
func HasStoppedCopying(manifest *structpb.Struct) bool {
	_, rule := ourRuleIn(pbstruct.Object(manifest, "spec", "forProvider"))
	return rule.Status == statusDisabled
}

// CopyingWith returns the forProvider of one of our replications with another key for the copies.
func CopyingWith(forProvider *structpb.Struct, key string) *structpb.Struct {
	// The ID changes too, so that the planned rule is not taken for confirmed.
	withKey := setInRule(forProvider, key, "destination", "encryptionConfiguration", "replicaKmsKeyId")
	return setInRule(withKey, contentID("replica", key), "id")
}

func setInRule(forProvider *structpb.Struct, value string, path ...string) *structpb.Struct {
	rule := pbstruct.At(forProvider, "rule").GetListValue().GetValues()[0].GetStructValue()
	rules := []*structpb.Value{structpb.NewStructValue(pbstruct.Set(rule, structpb.NewStringValue(value), path...))}
	return pbstruct.Set(forProvider, structpb.NewListValue(&structpb.ListValue{Values: rules}), "rule")
}
