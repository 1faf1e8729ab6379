package tenantnamespace

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	corev1 "k8s.io/api/core/v1"

	"example.com/platform/function-objectbucket/internal/apis/tenantnamespace/order"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

const (
	podSecurity = "pod-security.kubernetes.io/"
	// A label cannot hold every cost center that a platform's pattern allows.
	annotationCostCenter = labelCostCenter
)

func (p *planner) addNamespace() {
	meta, ns := p.part(keyNamespace).meta(), p.found[keyNamespace]
	meta.Labels = p.namespaceLabels()
	if costCenter := p.order.Spec.CostCenter; costCenter != "" {
		meta.Annotations[annotationCostCenter] = costCenter
	}
	if p.isImported() {
		meta.Annotations[annotationImported] = "true"
	}
	manifest := xr.Manifest(corev1.Namespace{TypeMeta: xr.NamespaceType.Meta(), ObjectMeta: meta})
	if p.retains() {
		manifest = xr.OwnedBy(manifest, ns)
	}
	p.Resources = append(p.Resources,
		xr.Resource{Key: keyNamespace, Manifest: manifest, Observed: ns, Confirmed: ns.Shows(manifest)})

	if !p.order.Spec.Retains() && p.isImported() {
		p.Notes = append(p.Notes, "The namespace was there first, so it is kept although spec.retainOnDelete is false.")
	} else if len(p.holders) > 0 {
		p.Notes = append(p.Notes, "The namespace is kept although spec.retainOnDelete is false, because it has "+fault.AllOf(p.holders)+".")
	}
}

func (in *inputs) namespaceLabels() map[string]string {
	spec, level := &in.order.Spec, in.settings.PodSecurity
	labels := map[string]string{
		labelTenant: "true", labelTeam: spec.Team, labelTier: string(spec.ResourceTier),
		// An old version that the namespace had would weaken the level. The warning reaches whoever applies a Deployment.
		podSecurity + "enforce": level, podSecurity + "enforce-version": "latest", podSecurity + "warn": level,
	}
	for label, value := range map[string]string{labelEnvironment: spec.Environment, labelCostCenter: spec.CostCenter} {
		if order.IsLabelValue(value) {
			labels[label] = value
		}
	}
	return labels
}

// replacedLabels returns the namespace's labels that the order would give another value.
func (in *inputs) replacedLabels() []string {
	var replaced []string
	for label, value := range in.namespaceLabels() {
		if was, has := in.found[keyNamespace].Metadata.Labels[label]; has && was != value {
			replaced = append(replaced, label+"="+was)
		}
	}
	slices.Sort(replaced)
	return replaced
}

func podSecurityOf(labels map[string]string) string {
	return cmp.Or(labels[podSecurity+"enforce"], "the cluster's default")
}

// keptNamespace returns a manifest that leaves the labels and annotations of the function as they are.
func (in *inputs) keptNamespace() *structpb.Struct {
	ns, meta := in.found[keyNamespace], in.part(keyNamespace).meta()
	meta.Labels, meta.Annotations = maps.Clone(ns.Metadata.Labels), maps.Clone(ns.Metadata.Annotations)
	isPlanned := in.namespaceLabels()
	maps.DeleteFunc(meta.Labels, func(label, _ string) bool {
		_, planned := isPlanned[label]
		return !planned && !strings.HasPrefix(label, xr.Domain)
	})
	maps.DeleteFunc(meta.Annotations, func(key, _ string) bool { return !strings.HasPrefix(key, xr.Domain) })
	return xr.Manifest(corev1.Namespace{TypeMeta: xr.NamespaceType.Meta(), ObjectMeta: meta})
}
