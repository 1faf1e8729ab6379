package minio

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/store"
	"example.com/platform/function-objectbucket/test/harness/system"
)

const app = `access: [{serviceAccount: app, level: ReadWrite}], `

var settings = controlplane.Ref{APIVersion: controlplane.Settings.APIVersion, Kind: controlplane.Settings.Kind, Name: "objectbucket-minio"}

// A site is a platform with its MinIO server.
type site struct {
	*system.Platform

	server *store.Server
	// provider is the provider's own key, and seen has every key that a test has read.
	provider store.Key
	seen     sync.Map
}

func (s *site) connect(t *testing.T) {
	address := s.Kubectl(t, "-n minio get service minio -o jsonpath={.spec.clusterIP}") + ":9000"
	s.server = store.At(address, store.Key{ID: "root", Secret: s.secret(t, "minio", "minio-root")["password"]})
	s.World.Store, s.World.RowSpec = s.server, app
	own := s.secret(t, "crossplane-system", "minio-platform")
	s.provider = store.Key{ID: own["accessKey"], Secret: own["secretKey"]}
	s.seen.Store(s.provider.Secret, true)
}

func (s *site) mc(t *testing.T, command string) string {
	t.Helper()
	out, err := s.server.MC(command)
	check(t, err)
	return out
}

// secret returns nothing if there is no such Secret.
func (s *site) secret(t *testing.T, namespace, name string) map[string]string {
	var secret corev1.Secret
	check(t, client.IgnoreNotFound(s.Client.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: name}, &secret)))
	values := map[string]string{}
	for key, value := range secret.Data {
		values[key] = string(value)
	}
	return values
}

// key returns a service account's key, or the zero key.
func (s *site) key(t *testing.T, o *scenario.Order, serviceAccount string) store.Key {
	values := s.secret(t, o.Namespace, o.Name+"-"+serviceAccount+"-bucket")
	for _, value := range values {
		s.seen.Store(value, true)
	}
	return store.Key{ID: values["AWS_ACCESS_KEY_ID"], Secret: values["AWS_SECRET_ACCESS_KEY"]}
}

// write returns what MinIO says to an upload with a key.
func (s *site) write(key store.Key, o *scenario.Order) string {
	_, err := store.Put(s.server.As(key), o.Bucket, "probe", "probe")
	return store.Code(err)
}

// answers fails the test unless an upload gets an answer. "" is success.
func (s *site) answers(t *testing.T, key store.Key, o *scenario.Order, want string) {
	t.Helper()
	if got := s.write(key, o); got != want {
		t.Fatalf("an upload to %s gives %q, want %q", o.Bucket, got, want)
	}
}

// giveOwnConfig gives a namespace the ProviderConfig own, and its Secret.
func (s *site) giveOwnConfig(t *testing.T, namespace, address string) {
	s.World.Namespace(t, namespace)
	check(t, s.Create(ownSecret(namespace), fmt.Sprintf(`stringData: {accessKey: %q, secretKey: %q}`, s.provider.ID, s.provider.Secret)))
	check(t, s.Create(controlplane.Ref{APIVersion: store.APIVersion, Kind: "ProviderConfig", Namespace: namespace, Name: "own"},
		`spec: {endpoint: "http://`+address+`", secretRef: {name: own}}`))
}

func ownSecret(namespace string) controlplane.Ref {
	return controlplane.Ref{APIVersion: "v1", Kind: "Secret", Namespace: namespace, Name: "own"}
}

func (s *site) pods(namespace, label, value string) []corev1.Pod {
	var pods corev1.PodList
	project.Check(s.Client.List(context.Background(), &pods, client.InNamespace(namespace), client.MatchingLabels{label: value}))
	return pods.Items
}

func (s *site) providerPods() []corev1.Pod {
	return s.pods("crossplane-system", "app.kubernetes.io/name", "provider-objectbucket-minio")
}

// restartProvider gives the provider some flags, and waits for its new pod.
func (s *site) restartProvider(t *testing.T, flags ...string) {
	patch := `[{"op": "add", "path": "/spec/deploymentTemplate/spec/template/spec/containers/0/args", "value": ` +
		string(project.Must(json.Marshal(append([]string{}, flags...)))) + `}]`
	_, err := s.Admin.Kubectl("", "patch", "deploymentruntimeconfig", "provider-objectbucket-minio", "--type=json", "-p", patch)
	check(t, err)
	await(t, "the provider has its flags", func() bool {
		pods := s.providerPods()
		return len(pods) == 1 && slices.Equal(pods[0].Spec.Containers[0].Args, flags) &&
			len(pods[0].Status.ContainerStatuses) == 1 && pods[0].Status.ContainerStatuses[0].Ready
	})
}
