package s3

import (
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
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

func planEncryption(b *bucket) *desired {
	if !b.protects(composed.KeyEncryption) {
		return nil
	}
	rule := encryptionRule{Default: b.defaultEncryption(), BucketKey: b.kmsKey() != "", Blocked: []string{"SSE-C"}}
	d := want(encryptionParameters{Rules: []encryptionRule{rule}}, func(got encryptionParameters) bool {
		return len(got.Rules) == 1 && got.Rules[0].Default == rule.Default && got.Rules[0].BucketKey == rule.BucketKey &&
			slices.Contains(got.Rules[0].Blocked, "SSE-C")
	})
	if b.kmsKey() != "" {
		d.controls, d.notInBucket = []string{"S3.17"}, !showsKMS(b.state())
	}
	return d
}

func (b *bucket) defaultEncryption() composed.DefaultEncryption {
	if key := b.kmsKey(); key != "" {
		return composed.DefaultEncryption{Algorithm: "aws:kms", KMSKey: key}
	}
	return composed.DefaultEncryption{Algorithm: "AES256"}
}

// kmsKey returns the key that encrypts the bucket, or "" for SSE-S3.
func (b *bucket) kmsKey() string {
	if !b.protects(composed.KeyEncryption) {
		return ""
	}
	return b.in.Settings.KMSKeys[b.Region]
}

// usesKMS reports whether new objects are encrypted with KMS. Without the baseline,
// an imported bucket keeps its own default.
func (b *bucket) usesKMS() bool {
	return b.kmsKey() != "" || !b.protects(composed.KeyEncryption) && showsKMS(b.state())
}

func showsKMS(state *composed.BucketState) bool {
	return strings.HasPrefix(state.Encryption.Rule.Default.Algorithm, "aws:kms")
}

func replacesEncryption(b *bucket, state *composed.BucketState) string {
	now := state.Encryption.Rule.Default
	if now.Algorithm == "" || now == b.defaultEncryption() {
		return ""
	}
	return "the default encryption (" + strings.TrimSpace(now.Algorithm+" "+now.KMSKey) + ")"
}
