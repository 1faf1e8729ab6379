package s3

import "example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"

type publicAccessBlockParameters struct {
	BlockPublicACLs       bool `json:"blockPublicAcls"`
	BlockPublicPolicy     bool `json:"blockPublicPolicy"`
	IgnorePublicACLs      bool `json:"ignorePublicAcls"`
	RestrictPublicBuckets bool `json:"restrictPublicBuckets"`
}

func planPublicAccessBlock(b *bucket) *desired {
	if !b.protects(composed.KeyPublicAccessBlock) {
		return nil
	}
	return wantExactly(publicAccessBlockParameters{
		BlockPublicACLs:       true,
		BlockPublicPolicy:     true,
		IgnorePublicACLs:      true,
		RestrictPublicBuckets: true,
	}, "S3.2", "S3.3", "S3.8")
}
