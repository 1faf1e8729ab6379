package objectbucket

import (
	"maps"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/backend"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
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
func configMap(k *known, p *backend.Plan) xr.Resource {
	r := xr.Resource{Key: composed.KeyConfigMap, Observed: k.Objects[composed.KeyConfigMap].Generic(), Confirmed: true}
	for _, other := range p.Resources {
		r.After = append(r.After, other.Key)
	}
	data := map[string]string{
		"BUCKET_NAME":   k.Bucket.Name,
		"BUCKET_REGION": k.Bucket.Region,
		"BUCKET_ARN":    k.Backend.ARN(k.Bucket),
		"BUCKET_URL":    "s3://" + k.Bucket.Name,
	}
	maps.Copy(data, p.Variables)
	r.Manifest = pbstruct.Encode(configMapObject{Type: composed.ConfigMapType, Metadata: xr.Meta{Name: composed.ConfigMapName(k.Order)}, Data: data})
	return r
}
