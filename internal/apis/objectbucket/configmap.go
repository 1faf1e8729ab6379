package objectbucket

import (
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

type configMapObject struct {
	xr.Type

	Metadata xr.Meta           `json:"metadata"`
	Data     map[string]string `json:"data"`
}

// configMap comes after all other resources, so that a pod that needs it starts
// only when its bucket is ready.
func configMap(k *known, others []xr.Resource) xr.Resource {
	r := xr.Resource{Key: composed.KeyConfigMap, Observed: k.Objects[composed.KeyConfigMap].Generic(), Confirmed: true}
	for _, other := range others {
		r.After = append(r.After, other.Key)
	}
	r.Manifest = pbstruct.Encode(configMapObject{
		Type:     composed.ConfigMapType,
		Metadata: xr.Meta{Name: composed.ConfigMapName(k.Order)},
		Data: map[string]string{
			"BUCKET_NAME":   k.Bucket.Name,
			"BUCKET_REGION": k.Bucket.Region,
			"BUCKET_ARN":    aws.BucketARN(k.Bucket.Region, k.Bucket.Name),
			"BUCKET_URL":    "s3://" + k.Bucket.Name,
		},
	})
	return r
}
