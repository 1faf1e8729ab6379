package s3

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

type encryptionParameters struct {
	Rules []encryptionRule `json:"rule"`
}

type encryptionRule struct {
	Default   composed.DefaultEncryption `json:"applyServerSideEncryptionByDefault"`
	BucketKey bool                       `json:"bucketKeyEnabled"`
	// Without Blocked, the provider finds a difference at every poll.
	Blocked []string `json:"blockedEncryptionTypes"`
}

// encrypts reports whether to compose the default encryption. Without the baseline,
// a bucket keeps its own, unless the order needs another.
func (b *bucket) encrypts() bool {
	mustLeaveKMS := b.options.ServiceWithoutKMS() != "" && showsKMS(b.state())
	return b.protects(composed.KeyEncryption) || b.options.Encryption != nil || mustLeaveKMS
}

func encryptionWith(key string) encryptionParameters {
	rule := encryptionRule{Default: composed.DefaultEncryption{Algorithm: "AES256"}, Blocked: []string{"SSE-C"}}
	if key != "" {
		rule.Default, rule.BucketKey = composed.DefaultEncryption{Algorithm: "aws:kms", KMSKey: key}, true
	}
	return encryptionParameters{Rules: []encryptionRule{rule}}
}

// EncryptionWith returns the forProvider of a default encryption with a key, or with SSE-S3 for "".
func EncryptionWith(key string) *structpb.Struct { return pbstruct.Encode(encryptionWith(key)) }

func planEncryption(b *bucket) *desired {
	if !b.encrypts() {
		return nil
	}
	parameters := encryptionWith(b.kmsKey())
	rule := parameters.Rules[0]
	d := want(parameters, func(got encryptionParameters) bool {
		return len(got.Rules) == 1 && got.Rules[0].Default == rule.Default && got.Rules[0].BucketKey == rule.BucketKey &&
			slices.Contains(got.Rules[0].Blocked, "SSE-C")
	})
	if b.kmsKey() != "" {
		d.controls, d.notInBucket = []string{"S3.17"}, !showsKMS(b.state())
	}
	if own := b.options.Encryption; own != nil {
		d.orderedKey = own.KMSKeyARN
	}
	mayExpectKMS := b.in.Settings.KMSKeys[b.Region] != "" || !b.hardened()
	if service := b.options.ServiceWithoutKMS(); service != "" && mayExpectKMS {
		d.notes = []string{"The bucket is encrypted with SSE-S3 and has no KMS key, because " + string(service) + " cannot write to KMS."}
	}
	return d
}

// kmsKey returns the key that encrypts the bucket, or "" for SSE-S3.
func (b *bucket) kmsKey() string {
	switch {
	case b.options.Encryption != nil:
		return b.options.Encryption.KMSKeyARN
	case !b.encrypts() || b.options.ServiceWithoutKMS() != "":
		return ""
	default:
		return b.in.Settings.KMSKeys[b.Region]
	}
}

// usesKMS reports whether new objects are encrypted with KMS.
func (b *bucket) usesKMS() bool {
	keepsOwnKMS := !b.encrypts() && showsKMS(b.state())
	return b.kmsKey() != "" || keepsOwnKMS
}

// An order on hold has no plan, so its objects must tell the order's key from the platform's.
const annotationOrderedKey = xr.Domain + "ordered-key"

func withOrderedKey(manifest *structpb.Struct, key string) *structpb.Struct {
	if key == "" {
		return manifest
	}
	return xr.Annotated(manifest, annotationOrderedKey, key)
}

// OrderedKey returns the KMS key that the order chose for an object, which may be nil, or "".
func OrderedKey(o *composed.Object) string {
	if o == nil {
		return ""
	}
	return o.Metadata.Annotations[annotationOrderedKey]
}

func showsKMS(state *composed.BucketState) bool {
	return strings.HasPrefix(state.Encryption.Rule.Default.Algorithm, "aws:kms")
}

func replacesEncryption(b *bucket, state *composed.BucketState) string {
	now := state.Encryption.Rule.Default
	if now.Algorithm == "" || now == encryptionWith(b.kmsKey()).Rules[0].Default {
		return ""
	}
	return "the default encryption (" + strings.TrimSpace(now.Algorithm+" "+now.KMSKey) + ")"
}
