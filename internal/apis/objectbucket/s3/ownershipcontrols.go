package s3

import "example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"

type ownershipParameters struct {
	Rule ownershipRule `json:"rule"`
}

type ownershipRule struct {
	ObjectOwnership string `json:"objectOwnership"`
}

func planOwnershipControls(b *bucket) *desired {
	if !b.protects(composed.KeyOwnershipControls) {
		return nil
	}
	return wantExactly(ownershipParameters{Rule: ownershipRule{ObjectOwnership: "BucketOwnerEnforced"}}, "S3.12")
}
