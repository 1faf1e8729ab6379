package tenantnamespace_test

import (
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// Whatever an order and its settings say, a running tenant keeps its namespace and its limits.
func FuzzTenant(f *testing.F) {
	f.Add(`{"team": "a", "resourceTier": "small", "allowIngressFrom": ["b"]}`,
		`{"tiers": {"small": {"cpu": "1.5", "memory": "0.001M"}}, "monitoring": {"labels": {"a": "b"}}}`)
	f.Add(`{"team": [], "retainOnDelete": false}`, `{"accounts": {"a": null}, "podIdentity": {}, "importable": ["*"]}`)
	f.Fuzz(func(t *testing.T, specJSON, settingsJSON string) {
		spec, settings := &structpb.Struct{}, &structpb.Struct{}
		if spec.UnmarshalJSON([]byte(specJSON)) != nil || settings.UnmarshalJSON([]byte(settingsJSON)) != nil {
			return
		}
		c, _ := newCluster()
		runningFull(c)
		spec = pbstruct.Set(spec, pbstruct.At(c.Objects[theOrder], "spec", "crossplane"), "crossplane")
		c.Put(pbstruct.SetObject(c.Objects[theOrder], spec, "spec"))
		c.Put(pbstruct.SetObject(c.Objects[theSettings], settings, "data"))
		c.Settle()
		for _, id := range []string{namespace, data, quota, limits, policy, platformPolicy, providerConfig, association + "app"} {
			if !kube.IsLive(c.Objects[id]) {
				t.Errorf("%s is gone", id)
			}
		}
	})
}
