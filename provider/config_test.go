package main

import (
	"encoding/pem"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/provider/apis/v1alpha1"
)

func TestFailuresAreClearAndSteady(t *testing.T) {
	config := func(change func(*v1alpha1.ProviderConfigSpec)) func(*fixture) {
		return func(f *fixture) { f.edit(f.config, func() { change(&f.config.Spec) }) }
	}
	credentials := func(field, value string) func(*fixture) {
		return func(f *fixture) { f.edit(f.credentials, func() { f.credentials.Data[field] = []byte(value) }) }
	}
	answer := func(fault http.HandlerFunc) func(*fixture) {
		return func(f *fixture) { f.front.fail("", fault) }
	}
	cases := map[string]struct {
		cause func(*fixture)
		want  string
	}{
		"NoConfig":       {func(f *fixture) { f.delete(f.config) }, "the ProviderConfig minio does not exist"},
		"NoSecret":       {func(f *fixture) { f.delete(f.credentials) }, "the credentials Secret NAMESPACE/admin does not exist"},
		"NoKey":          {credentials("secretKey", ""), "the credentials Secret NAMESPACE/admin has no secretKey"},
		"WrongAccessKey": {credentials("accessKey", "nobody-at-all"), "InvalidAccessKeyId"},
		"WrongSecretKey": {credentials("secretKey", "not-the-secret"), "SignatureDoesNotMatch"},
		"NoRights": {func(f *fixture) {
			f.mc("admin", "user", "add", "m", f.name+"-idle", adminSecret)
			credentials("accessKey", f.name+"-idle")(f)
		}, "AccessDenied"},
		"BadCA":   {config(func(s *v1alpha1.ProviderConfigSpec) { s.CABundle = "nonsense" }), "caBundle has no PEM certificate"},
		"NotTLS":  {config(func(s *v1alpha1.ProviderConfigSpec) { s.Endpoint = strings.Replace(s.Endpoint, "http", "https", 1) }), "does not use TLS"},
		"Down":    {func(f *fixture) { f.front.Close() }, "cannot reach MinIO at ENDPOINT: connection refused"},
		"HangsUp": {answer(hangUp), "cannot reach MinIO at ENDPOINT: the connection failed"},
		"Proxy":   {answer(proxyPage(http.StatusBadGateway)), "cannot reach MinIO at ENDPOINT: something else answered with HTTP 502"},
	}
	t.Parallel()
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			f := parallel(t)
			tc.cause(f)
			b, u := f.bucket(hardened()), f.user(denyAll)
			f.create(b, u)
			want := strings.NewReplacer("NAMESPACE", f.name, "ENDPOINT", f.front.URL).Replace(tc.want)
			f.fails(b, want)
			f.fails(u, want)
			f.quiet(u)

			// Nothing was made, so nothing holds up the deletion.
			f.delete(b, u)
			f.gone(b, u)
			f.equal("writes to MinIO", 0, len(f.front.writes()))
		})
	}
}

func TestRefusalHasNoKey(t *testing.T) {
	f := parallel(t)
	f.front.fail("add-user", adminRefusal)
	u := f.user(denyAll)
	f.create(u)
	f.fails(u, "cannot create the user: InternalError")
	f.steady(u)
	f.equal("the Secret", key{}, f.key())
}

func TestForbiddenBucketIsNotMissing(t *testing.T) {
	f := parallel(t)
	b := f.bucket(parameters{})
	meta.SetExternalName(b, "outside-the-policy")
	f.create(b)
	f.fails(b, "observe failed: cannot read the bucket outside-the-policy: AccessDenied")
	f.equal("writes to MinIO", 0, len(f.front.writes()))
}

func TestProxysNotFoundIsNotMissing(t *testing.T) {
	f := parallel(t)
	b := f.confirmedBucket(hardened())
	before := b.Status.AtProvider
	f.front.fail("", proxyPage(http.StatusNotFound))
	f.fails(b, "cannot reach MinIO")
	f.equal("atProvider", before, b.Status.AtProvider)
	f.equal("Ready", true, ready(b))

	f.delete(b)
	f.reconciles(b, 2)
	f.must(f.refresh(b))
	f.front.fail("", nil)
	f.gone(b)
	f.equal("the bucket exists", false, f.bucketExists())
}

func TestTLS(t *testing.T) {
	f := parallel(t)
	secure := newFront()
	secure.StartTLS()
	defer secure.Close()
	f.edit(f.config, func() { f.config.Spec.Endpoint = secure.URL })
	b, u := f.bucket(hardened()), f.user(denyAll)
	f.create(b, u)
	f.fails(b, "unknown authority")
	f.fails(u, "unknown authority")

	f.edit(f.config, func() {
		f.config.Spec.CABundle = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw}))
	})
	f.confirmed(b)
	f.confirmed(u)
	f.keys = append(f.keys, f.key().ID)
}

func TestClusterProviderConfig(t *testing.T) {
	f := parallel(t)
	b := f.bucket(hardened())
	b.Spec.ProviderConfigRef = v1alpha1.ConfigRef{Kind: "ClusterProviderConfig", Name: f.name}
	f.create(b)
	f.fails(b, "the ClusterProviderConfig "+f.name+" does not exist")

	config := &v1alpha1.ClusterProviderConfig{ObjectMeta: metav1.ObjectMeta{Name: f.name}, Spec: v1alpha1.ClusterProviderConfigSpec{
		Server:    f.config.Spec.Server,
		SecretRef: v1alpha1.SecretRef{Namespace: f.name, Name: "admin"},
	}}
	f.create(config)
	f.confirmed(b)

	// The unused ProviderConfig goes, and does not take the shared Secret with it.
	f.delete(config, f.config, f.credentials)
	f.gone(f.config)
	f.reconciles(b, 2)
	f.must(f.refresh(config))
	f.must(f.refresh(f.credentials))

	f.delete(b)
	f.gone(b, config, f.credentials)
}

func TestReplacedCredentialsAreReleased(t *testing.T) {
	f := parallel(t)
	b := f.confirmedBucket(parameters{})
	next := &corev1.Secret{ObjectMeta: f.named("next"), Data: f.credentials.Data}
	f.create(next)
	f.edit(f.config, func() { f.config.Spec.SecretRef.Name = "next" })
	f.delete(f.credentials)
	f.gone(f.credentials)
	f.reconciles(b, 2)
	f.confirmed(b)
}

func TestSchemaRefuses(t *testing.T) {
	f := parallel(t)
	refused := func(o client.Object, want string) {
		if err := kube.Create(f.ctx, o, client.DryRunAll); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%+v: want %q, got %v", o, want, err)
		}
	}
	for endpoint, want := range map[string]string{
		"minio:9000": "must be http://", "https://minio/": "must be http://", "https://a:b@minio": "must be http://", "ftp://minio": "must be http://",
		"https://minio.example.com": "<nil>", "http://[::1]:9000": "<nil>",
	} {
		config := &v1alpha1.ProviderConfig{ObjectMeta: f.named("other"), Spec: f.config.Spec}
		config.Spec.Endpoint = endpoint
		refused(config, want)
	}
	refused(f.bucket(parameters{OwnerTag: "owner"}), "ownerTag must be a key of tags")
	refused(f.bucket(parameters{Lifecycle: []v1alpha1.LifecycleRule{{ID: "idle"}}}), "a rule needs")
}
