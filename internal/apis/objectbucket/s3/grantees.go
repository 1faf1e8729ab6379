package s3

import (
	"crypto/sha256"
	"encoding/hex"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/s3/policy"
	"example.com/platform/function-objectbucket/internal/xr"
)

// GranteeLabel is on a BucketPolicy that grants a service account of another namespace. Its value
// is that namespace, whose name can be too long for the key. A TenantNamespace finds the grant by it.
func GranteeLabel(namespace string) string {
	sum := sha256.Sum256([]byte(namespace))
	return xr.Domain + "grantee-" + hex.EncodeToString(sum[:8])
}

func granteeLabels(policyText, ownNamespace string) map[string]string {
	labels := map[string]string{}
	for _, grantee := range policy.ServiceAccountsIn(policyText) {
		if grantee.Namespace != ownNamespace {
			labels[GranteeLabel(grantee.Namespace)] = grantee.Namespace
		}
	}
	return labels
}
