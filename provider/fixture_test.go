package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"github.com/google/go-cmp/cmp"
	s3 "github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	corev1 "k8s.io/api/core/v1"
	kerrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/provider/apis/v1alpha1"
)

var (
	fixtures    atomic.Int32
	observeOnly = xpv2.ManagementPolicies{"Observe"}
)

// A fixture is a test's own namespace, with a ProviderConfig that leads to MinIO
// through its own front.
type fixture struct {
	*testing.T
	ctx context.Context
	// name is the namespace's name, and the external name of the test's bucket and user.
	name        string
	front       *front
	root        *s3.Client
	config      *v1alpha1.ProviderConfig
	credentials *corev1.Secret
	// keys must not show anywhere.
	keys []string
}

func parallel(t *testing.T) *fixture {
	t.Helper()
	t.Parallel()
	return alone(t)
}

func alone(t *testing.T) *fixture {
	t.Helper()
	f := &fixture{
		T: t, ctx: context.WithoutCancel(t.Context()), name: fmt.Sprintf("acme-%03d", fixtures.Add(1)), front: newFront(), keys: []string{adminID, adminSecret},
	}
	f.front.Start()
	f.root = f.signedBy(key{rootID, rootSecret})
	f.credentials = &corev1.Secret{ObjectMeta: f.named("admin"), Data: map[string][]byte{"accessKey": []byte(adminID), "secretKey": []byte(adminSecret + "\n")}}
	f.config = &v1alpha1.ProviderConfig{ObjectMeta: f.named("minio"), Spec: v1alpha1.ProviderConfigSpec{
		Server:    v1alpha1.Server{Endpoint: f.front.URL},
		SecretRef: v1alpha1.LocalSecretRef{Name: "admin"},
	}}
	f.create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: f.name}}, f.credentials, f.config)
	t.Cleanup(f.finish)
	return f
}

// finish checks for leaked keys, and pauses what is left so that it causes no load.
func (f *fixture) finish() {
	defer f.front.Close()
	var (
		buckets v1alpha1.BucketList
		users   v1alpha1.UserList
		events  corev1.EventList
	)
	for _, list := range []client.ObjectList{&buckets, &users, &events} {
		f.must(kube.List(f.ctx, list, client.InNamespace(f.name)))
	}
	objects, err := json.Marshal([]any{buckets, users, events})
	f.must(err)
	for place, text := range map[string][]byte{"an object or an event": objects, "the log": f.file("provider.log")} {
		for _, key := range append(f.front.accessKeys(), f.keys...) {
			if bytes.Contains(text, []byte(key)) {
				f.Errorf("the key %s is in %s", key, place)
			}
		}
	}
	for _, mg := range append(buckets.GetItems(), users.GetItems()...) {
		f.must(client.IgnoreNotFound(kube.Patch(f.ctx, mg, client.RawPatch("application/merge-patch+json", []byte(`{"spec":{"managementPolicies":[]}}`)))))
	}
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) equal(what string, want, got any) {
	f.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		f.Errorf("%s: -want, +got:\n%s", what, diff)
	}
}

func (f *fixture) eventually(check func() error) {
	f.Helper()
	f.must(poll(check))
}

func (f *fixture) file(name string) []byte {
	f.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	f.must(err)
	return data
}

func (f *fixture) mc(args ...string) string {
	f.Helper()
	out, err := runMC(args...)
	f.must(err)
	return out
}

type key struct{ ID, Secret string }

func (f *fixture) signedBy(k key) *s3.Client {
	return f.s3(credentials.NewStaticV4(k.ID, k.Secret, ""))
}

func (f *fixture) s3(creds *credentials.Credentials) *s3.Client {
	c, err := s3.New(minioAddress, &s3.Options{Creds: creds, Region: "us-east-1", MaxRetries: 1})
	f.must(err)
	return c
}

func (f *fixture) put(c *s3.Client, object string) error {
	_, err := c.PutObject(f.ctx, f.name, object, strings.NewReader("data"), 4, s3.PutObjectOptions{SendContentMd5: true})
	return err
}

func (f *fixture) named(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: f.name, Name: name}
}

func (f *fixture) managed(name string) (metav1.ObjectMeta, v1alpha1.ManagedSpec) {
	m := f.named(name)
	meta.SetExternalName(&m, f.name)
	return m, v1alpha1.ManagedSpec{ProviderConfigRef: v1alpha1.ConfigRef{Kind: "ProviderConfig", Name: "minio"}}
}

func (f *fixture) create(objects ...client.Object) {
	f.Helper()
	for _, o := range objects {
		f.must(kube.Create(f.ctx, o))
	}
}

func (f *fixture) delete(objects ...client.Object) {
	f.Helper()
	for _, o := range objects {
		f.must(kube.Delete(f.ctx, o))
	}
}

func (f *fixture) refresh(o client.Object) error {
	return kube.Get(f.ctx, client.ObjectKeyFromObject(o), o)
}

func (f *fixture) edit(o client.Object, change func()) {
	f.Helper()
	f.must(retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		f.must(f.refresh(o))
		change()
		return kube.Update(f.ctx, o)
	}))
}

func (f *fixture) gone(objects ...client.Object) {
	f.Helper()
	for _, o := range objects {
		f.eventually(func() error {
			if err := f.refresh(o); !kerrors.IsNotFound(err) {
				return errors.Join(err, fmt.Errorf("still there: %+v", o))
			}
			return nil
		})
	}
}

func confirmedGeneration(mg resource.Managed) int64 {
	switch mg := mg.(type) {
	case *v1alpha1.Bucket:
		return mg.Status.AtProvider.ConfirmedGeneration
	case *v1alpha1.User:
		return mg.Status.AtProvider.ConfirmedGeneration
	}
	return 0
}

func ready(mg resource.Managed) bool {
	return mg.GetCondition(xpv2.TypeReady).Status == corev1.ConditionTrue
}

// confirmed waits until the current spec is confirmed, Ready and Synced.
func (f *fixture) confirmed(mg resource.Managed) {
	f.Helper()
	f.eventually(func() error {
		f.must(f.refresh(mg))
		if synced := mg.GetCondition(xpv2.TypeSynced); confirmedGeneration(mg) != mg.GetGeneration() || !ready(mg) || synced.Status != corev1.ConditionTrue {
			return fmt.Errorf("%s is not confirmed: %s", mg.GetName(), synced.Message)
		}
		return nil
	})
}

// fails waits for Synced=False with a message that contains the text.
func (f *fixture) fails(mg resource.Managed, text string) {
	f.Helper()
	f.eventually(func() error {
		f.must(f.refresh(mg))
		if c := mg.GetCondition(xpv2.TypeSynced); c.Status != corev1.ConditionFalse || !strings.Contains(c.Message, text) ||
			c.ObservedGeneration != mg.GetGeneration() {
			return fmt.Errorf("want a failure with %q, got Synced=%s: %s", text, c.Status, c.Message)
		}
		return nil
	})
}

// reconciles waits until the provider has started n more reconciles of a resource.
func (f *fixture) reconciles(mg resource.Managed, n int) {
	f.Helper()
	line := regexp.MustCompile(`Reconciling\t.*"name":"` + mg.GetName() + `","namespace":"` + f.name + `"`)
	from := len(f.file("provider.log"))
	f.eventually(func() error {
		if got := len(line.FindAll(f.file("provider.log")[from:], n)); got < n {
			return fmt.Errorf("%s had %d more reconciles, want %d", mg.GetName(), got, n)
		}
		return nil
	})
}

// kubeWrites returns the provider's write requests in the namespace, but for dry runs.
func (f *fixture) kubeWrites() []string {
	var writes []string
	for line := range bytes.Lines(f.file("audit.log")) {
		var e struct {
			Verb, RequestURI string
			ObjectRef        struct{ Namespace, Resource, Subresource string }
		}
		if bytes.Contains(line, []byte(f.name)) && json.Unmarshal(line, &e) == nil && e.ObjectRef.Namespace == f.name && !strings.Contains(e.RequestURI, "dryRun=") {
			writes = append(writes, e.Verb+" "+path.Join(e.ObjectRef.Resource, e.ObjectRef.Subresource))
		}
	}
	return writes
}

// steady checks that further reconciles write nothing to Kubernetes. For a failing
// resource, that shows that its message is the same each time.
func (f *fixture) steady(mg resource.Managed) {
	f.Helper()
	// Events are sent in the background, so the last one gets some time to arrive.
	f.reconciles(mg, 2)
	before := f.kubeWrites()
	f.reconciles(mg, 2)
	f.equal("writes to Kubernetes", before, f.kubeWrites())
}

// quiet checks that further reconciles write nothing, to MinIO either.
func (f *fixture) quiet(mg resource.Managed) {
	f.Helper()
	before := f.front.writes()
	f.steady(mg)
	f.equal("writes to MinIO", before, f.front.writes())
}
