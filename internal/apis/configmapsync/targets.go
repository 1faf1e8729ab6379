package configmapsync

import (
	"maps"

	"google.golang.org/protobuf/types/known/structpb"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"example.com/platform/function-objectbucket/internal/apis/configmapsync/order"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

var quotaType = xr.Type{APIVersion: "v1", Kind: "ResourceQuota"}

// A target is a namespace that the order lists or selects.
type target struct {
	name string
	// copy is nil if the namespace has none.
	copy *configMap
	// mayCreate is set if the copy is to be made in this run.
	mayCreate bool

	skip order.SkipReason
	// rival is the order whose copy has the name, and quota the quota that is full.
	rival, quota string
	// rivalIsGone is set if no order controls that copy.
	rivalIsGone bool
}

func (in *inputs) newTarget(name string) *target {
	t, namespace := &target{name: name, copy: in.copies[name]}, in.namespaces[name]
	switch {
	case namespace != nil && namespace.Terminating():
		t.skip = order.NamespaceTerminating
	case t.copy == nil:
		// Files need not have every namespace.
		if namespace == nil && !in.order.IsFromFiles() {
			t.skip = order.NamespaceMissing
		}
	case t.copy.Terminating():
		t.skip = order.CopyTerminating
	case t.copy.isImmutable() && in.source != nil && !in.matches(t.copy):
		t.skip = order.CopyImmutable
	}
	return t
}

// matches reports whether a copy holds what the source holds, and nothing else.
func (in *inputs) matches(c *configMap) bool {
	return c != nil && in.source != nil && maps.Equal(c.content, in.source.content)
}

// fullQuota returns the name of a quota that refuses one more ConfigMap, or "".
func fullQuota(quotas []*structpb.Struct) string {
	for _, q := range quotas {
		// No scope covers ConfigMaps.
		if pbstruct.At(q, "spec", "scopes") != nil || pbstruct.At(q, "spec", "scopeSelector") != nil {
			continue
		}
		for _, name := range []string{string(corev1.ResourceConfigMaps), "count/configmaps"} {
			hard, err := resource.ParseQuantity(pbstruct.Text(q, "status", "hard", name))
			if err != nil {
				continue
			}
			// The API server also refuses while the use is not counted yet.
			if used, err := resource.ParseQuantity(pbstruct.Text(q, "status", "used", name)); err != nil || used.Cmp(hard) >= 0 {
				return xr.RefTo(q).Name
			}
		}
	}
	return ""
}
