package controller

import (
	"errors"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"example.com/platform/function-objectbucket/provider/apis/v1alpha1"
)

func TestFirstUseOfAConfigIgnoresAStaleCache(t *testing.T) {
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		t.Fatal(err)
	}
	withEndpoint := func(endpoint string) client.Client {
		at := v1alpha1.Server{Endpoint: endpoint}
		return fake.NewClientBuilder().WithScheme(scheme).WithObjects(
			&corev1.Secret{
				ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "admin"}, Data: map[string][]byte{"accessKey": []byte("id"), "secretKey": []byte("secret")},
			},
			&v1alpha1.ProviderConfig{
				ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "minio"},
				Spec:       v1alpha1.ProviderConfigSpec{Server: at, SecretRef: v1alpha1.LocalSecretRef{Name: "admin"}},
			},
			&v1alpha1.ClusterProviderConfig{
				ObjectMeta: metav1.ObjectMeta{Name: "minio"},
				Spec:       v1alpha1.ClusterProviderConfigSpec{Server: at, SecretRef: v1alpha1.SecretRef{Namespace: "team", Name: "admin"}},
			},
		).Build()
	}
	server := withEndpoint("http://new:9000")
	c := &configs{kube: stale{server, withEndpoint("http://old:9000")}, live: server}

	for _, key := range []client.ObjectKey{{Namespace: "team", Name: "minio"}, {Name: "minio"}} {
		mc, err := c.client(t.Context(), key)
		if err != nil {
			t.Fatal(err)
		}
		if got := mc.Config().Endpoint; got != "http://new:9000" {
			t.Errorf("%s leads to %s", key, got)
		}
	}
}
