package tenantnamespace

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// One policy follows the order and one the settings, so that a hold can narrow one while the other is unknown.
func (p *planner) addNetworkPolicies() {
	p.add(keyPolicy, networkPolicy(p.part(keyPolicy), p.order.Spec.AllowIngressFrom))
	p.add(keyPlatformPolicy, networkPolicy(p.part(keyPlatformPolicy), p.settings.IngressNamespaces))
	if p.reachesAllTenants() {
		p.Notes = append(p.Notes, "The namespace is in the setting ingressNamespaces, so the team's pods can reach every tenant.")
	}
}

func (in *inputs) reachesAllTenants() bool {
	return slices.Contains(in.settings.IngressNamespaces, in.order.Name)
}

// admitted always has the tenant itself, because a rule with no source would admit everybody.
func admitted(tenant string, others []string) []string {
	all := append([]string{tenant}, others...)
	slices.Sort(all)
	return slices.Compact(all)
}

func networkPolicy(p part, others []string) *structpb.Struct {
	// The API server sets this label, so nobody can pass for another namespace.
	byName := metav1.LabelSelectorRequirement{
		Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpIn, Values: admitted(p.tenant, others),
	}
	return xr.Manifest(networkingv1.NetworkPolicy{
		TypeMeta: p.Meta(), ObjectMeta: p.meta(), Spec: networkingv1.NetworkPolicySpec{
			PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress},
			Ingress: []networkingv1.NetworkPolicyIngressRule{{From: []networkingv1.NetworkPolicyPeer{
				{NamespaceSelector: &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{byName}}},
			}}},
		},
	})
}

// admittedBy returns the namespaces that one of our policies names.
func admittedBy(manifest *structpb.Struct) []string {
	var names []string
	spec := pbstruct.As[networkingv1.NetworkPolicySpec](manifest, "spec")
	for _, rule := range spec.Ingress {
		for _, peer := range rule.From {
			if s := peer.NamespaceSelector; s != nil && len(s.MatchExpressions) == 1 {
				names = append(names, s.MatchExpressions[0].Values...)
			}
		}
	}
	return names
}
