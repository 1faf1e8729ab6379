package compat

import (
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// facts are statements about a cluster that users depend on. An upgrade may add some, and must keep all.
type facts []string

func (all *facts) addTexts(what string, fields *structpb.Struct) {
	for name, value := range fields.GetFields() {
		if text := value.GetStringValue(); text != "" {
			*all = append(*all, what+" "+name+"="+text)
		}
	}
}

// names has what a rebuilt cluster must compute again: each order's status, and the key, name, labels,
// tags and data of its objects. Of a Secret it has only the keys, since the values are random.
func names(c *kube.Cluster) facts {
	var all facts
	for _, order := range ordersIn(c) {
		// The next run depends on when the test runs.
		all.addTexts(order+" status", pbstruct.Without(pbstruct.Object(c.Objects[order], "status"), "nextRunTime"))
		for key, id := range c.Refs(order) {
			o := c.Objects[id]
			all = append(all, order+" has "+id+" as "+key)
			all.addTexts(id+" label", pbstruct.Object(o, "metadata", "labels"))
			all.addTexts(id+" tag", pbstruct.Object(o, "spec", "forProvider", "tags"))
			all.addTexts(id, pbstruct.Set(nil, pbstruct.At(o, "spec", "forProvider", "identifier"), "identifier"))
			if strings.HasPrefix(id, "ConfigMap/") {
				all.addTexts(id+" data", pbstruct.Object(o, "data"))
			}
			for name := range pbstruct.Object(o, "data").GetFields() {
				all = append(all, id+" has the key "+name)
			}
		}
	}
	return all
}

// identities has what only an upgrade keeps. It includes what operators and providers made, such as volumes and keys.
func identities(c *kube.Cluster) facts {
	var all facts
	for id, o := range c.Objects {
		if !kube.IsLive(o) {
			continue
		}
		all = append(all, id+" has the UID "+pbstruct.Text(o, "metadata", "uid"))
		if name := pbstruct.Text(o, "metadata", "annotations", "crossplane.io/external-name"); name != "" {
			all = append(all, id+" stands for "+name)
		}
		if strings.HasPrefix(id, "Secret/") {
			all.addTexts(id+" data", pbstruct.Object(o, "data"))
		}
	}
	return all
}

func ordersIn(c *kube.Cluster) []string {
	var ids []string
	for kind := range c.Inputs {
		ids = append(ids, c.IDs(kind+"/")...)
	}
	return ids
}

func (all facts) checkStillTrue(t *testing.T, when string, now facts) {
	t.Helper()
	for _, fact := range slices.Sorted(slices.Values(all)) {
		if !slices.Contains(now, fact) {
			t.Errorf("%s, this is no longer true: %s", when, fact)
		}
	}
}
