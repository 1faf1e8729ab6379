package s3

import (
	"cmp"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/backend"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
)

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

func replacesOwnershipControls(_ *bucket, state *composed.BucketState) string {
	// The status does not say which account is the owner, but its grant is always there.
	onlyOwner := len(state.ACL) == 1 && state.ACL[0].URI == "" && slices.Contains(state.ACL[0].Permissions, "FULL_CONTROL")
	if len(state.ACL) == 0 || onlyOwner {
		return ""
	}
	var grants []string
	for _, g := range state.ACL {
		grants = append(grants, strings.Join(g.Permissions, " ")+" for "+cmp.Or(g.URI, g.ID))
	}
	return "the bucket's ACL" + backend.Listed(grants) + ", in which someone must first remove every grant but the owner's"
}
