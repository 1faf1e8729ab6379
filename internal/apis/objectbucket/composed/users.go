package composed

import (
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/names"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/xr"
)

// The types of provider-objectbucket-minio.
var (
	MinIOBucketType = xr.Type{APIVersion: minioAPIVersion, Kind: "Bucket"}
	UserType        = xr.Type{APIVersion: minioAPIVersion, Kind: "User"}
)

const (
	minioAPIVersion = "minio.objectbucket.fn.crossplane.io/v1alpha1"
	userPrefix      = "user-"
)

func parseMinIOKey(key string) KeyInfo {
	if account, ok := strings.CutPrefix(key, userPrefix); ok && account != "" {
		return KeyInfo{Type: UserType, ServiceAccount: account}
	}
	if key == KeyBucket {
		return KeyInfo{Type: MinIOBucketType}
	}
	return KeyInfo{}
}

// UserKey returns the resource key of a service account's User.
func UserKey(serviceAccount string) string { return userPrefix + serviceAccount }

// UserName returns the name of a service account's User object. It depends on no
// setting and no UID, so a restore never brings a second User for one Secret.
func UserName(o *order.Order, serviceAccount string) string {
	return names.UserObject(o.Name, serviceAccount)
}

// SecretName returns the name of the Secret with a service account's key.
func SecretName(o *order.Order, serviceAccount string) string {
	return o.Name + "-" + serviceAccount + "-bucket"
}

// UserKeys returns the keys of the order's Users, sorted.
func (all Objects) UserKeys() []string {
	var keys []string
	for key, o := range all {
		if o.Key.IsUser() {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}
