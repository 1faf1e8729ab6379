package cnpg

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// The operator asks each server for its state on this port.
const statusPort = 8000

// networkPolicy lets the operator into a tenant's namespace. In any other, it also keeps all but that namespace out.
func networkPolicy(name, operatorNamespace string) *structpb.Struct {
	// The API server sets this label, so nobody can pass for another namespace.
	operator := &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: operatorNamespace}}
	return xr.Manifest(networkingv1.NetworkPolicy{
		TypeMeta: policyType.Meta(), ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: networkingv1.NetworkPolicySpec{
			PodSelector: metav1.LabelSelector{MatchLabels: map[string]string{labelCluster: name}},
			PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress},
			Ingress: []networkingv1.NetworkPolicyIngressRule{
				{From: []networkingv1.NetworkPolicyPeer{{PodSelector: &metav1.LabelSelector{}}}},
				{
					From: []networkingv1.NetworkPolicyPeer{{NamespaceSelector: operator}},
					Ports: []networkingv1.NetworkPolicyPort{{
						Protocol: new(corev1.ProtocolTCP), Port: new(intstr.FromInt32(statusPort)),
					}},
				},
			},
		},
	})
}

func specOf(policy *xr.Object) networkingv1.NetworkPolicySpec {
	return pbstruct.As[networkingv1.NetworkPolicySpec](policy.Raw, "spec")
}

// operatorIn returns the other namespace that a rule admits, or "".
func operatorIn(rule networkingv1.NetworkPolicyIngressRule) string {
	if len(rule.From) == 0 || rule.From[0].NamespaceSelector == nil {
		return ""
	}
	return rule.From[0].NamespaceSelector.MatchLabels[corev1.LabelMetadataName]
}

// withoutOtherOperators keeps a policy, but for a namespace that the settings no longer name.
func withoutOtherOperators(policy *xr.Object, operatorNamespace string) *structpb.Struct {
	spec := specOf(policy)
	spec.Ingress = slices.DeleteFunc(spec.Ingress, func(rule networkingv1.NetworkPolicyIngressRule) bool {
		return operatorIn(rule) != "" && operatorIn(rule) != operatorNamespace
	})
	return pbstruct.SetObject(policy.Keep(), pbstruct.Encode(spec), "spec")
}

func clientsOf(policy *xr.Object) []string {
	clients := []string{"the pods of its namespace"}
	if policy == nil {
		return clients
	}
	for _, rule := range specOf(policy).Ingress {
		if namespace := operatorIn(rule); namespace != "" {
			clients = append(clients, "the operator in "+namespace+", on the status port")
		}
	}
	return clients
}
