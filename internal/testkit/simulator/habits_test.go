package simulator

import (
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// A fixture is a cluster whose function sends what the test says, so that these
// tests show the provider alone.
type fixture struct {
	*Cluster

	desired map[string]*fnv1.Resource
}

func newFixture() fixture {
	f := fixture{Cluster: New(), desired: map[string]*fnv1.Resource{}}
	f.Function = func(*fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
		return &fnv1.RunFunctionResponse{Meta: &fnv1.ResponseMeta{Ttl: durationpb.New(time.Minute)}, Desired: &fnv1.State{Resources: f.desired}}
	}
	f.send(KindBucket, `{region: eu-west-1, tags: {keep: me, drop: me}}`)
	f.Pass(time.Second)
	return f
}

func (f fixture) send(kind, forProvider string) {
	o := kube.YAML(`{apiVersion: ` + S3APIVersion + `, kind: ` + kind + `, metadata: {name: b},
  spec: {providerConfigRef: {kind: ClusterProviderConfig, name: aws-platform}, forProvider: ` + forProvider + `}}`)
	f.desired[kind] = &fnv1.Resource{Resource: o}
}

func (f fixture) inS3(kind string) *structpb.Struct { return f.S3.Get("b").Settings[kind] }

func TestEmptyReferencesAreStripped(t *testing.T) {
	for name, tc := range map[string]struct{ kind, sent, want string }{
		"Key": {
			KindEncryption,
			`rule: [{applyServerSideEncryptionByDefault: {sseAlgorithm: AES256, kmsMasterKeyId: ""}}]`,
			`rule: [{applyServerSideEncryptionByDefault: {sseAlgorithm: AES256}}]`,
		},
		"GivenKey": {
			KindEncryption, `rule: [{applyServerSideEncryptionByDefault: {kmsMasterKeyId: k}}]`,
			`rule: [{applyServerSideEncryptionByDefault: {kmsMasterKeyId: k}}]`,
		},
		"NoReference": {KindReplication, `rule: [{filter: {prefix: ""}, destination: {bucket: ""}}]`, `rule: [{filter: {prefix: ""}, destination: {}}]`},
		"OtherKind":   {KindLifecycle, `rule: [{filter: [{prefix: ""}]}]`, `rule: [{filter: [{prefix: ""}]}]`},
	} {
		if diff := cmp.Diff(kube.YAML(tc.want), Stripped(tc.kind, kube.YAML(tc.sent)), protocmp.Transform()); diff != "" {
			t.Errorf("%s: -want, +got:\n%s", name, diff)
		}
	}
}

func TestCrossplanePutsBackWhatIsStripped(t *testing.T) {
	f := newFixture()
	f.send(KindEncryption, `{bucket: b, rule: [{applyServerSideEncryptionByDefault: {kmsMasterKeyId: ""}}]}`)
	defer func() {
		if generation := pbstruct.Int(f.Composed(KindEncryption), "metadata", "generation"); recover() == nil || generation < 40 {
			t.Errorf("want a loop without end, got %d generations", generation)
		}
	}()
	f.Settle()
}

func TestUsageComesBeforeEveryReconcile(t *testing.T) {
	f := newFixture()
	usage := kube.UsageID(f.Composed(KindBucket))
	f.Remove(usage)
	f.Provide(KindBucket)
	if owner := first(pbstruct.Object(f.Objects[usage], "metadata"), "ownerReferences"); pbstruct.Text(owner, "uid") != pbstruct.Text(f.Composed(KindBucket),
		"metadata", "uid") {
		t.Errorf("the usage is not back with its owner: %v", f.Objects[usage])
	}

	for _, keepUsages := range []bool{true, false} {
		f := newFixture()
		id := f.Refs()[KindBucket]
		f.KeepsUsages = keepUsages
		f.World.Delete("Namespace//team-a")
		f.Collect()
		f.ProvideAll()
		left := f.Objects[id]
		if gone := left == nil && f.S3.Get("b") == nil; gone != keepUsages {
			t.Errorf("with usages kept: %t, the Bucket is gone: %t", keepUsages, gone)
		}
		for _, c := range kube.Conditions(left) {
			if c.Status != "True" {
				t.Errorf("a condition shows that the Bucket hangs: %+v", c)
			}
		}
	}
}

func TestSlowFailures(t *testing.T) {
	const bad, good = `{bucket: b, policy: ` + MissingRole + `}`, `{bucket: b, policy: good}`
	for name, tc := range map[string]struct {
		edit, arrives time.Duration
		prompt        bool
	}{
		"DuringTheFirstWrite":  {edit: time.Minute, arrives: RetryTime},
		"DuringTheSecondWrite": {edit: 3 * time.Minute, arrives: 3*time.Minute + PollInterval},
		"AfterBoth":            {edit: 5 * time.Minute, arrives: 5 * time.Minute},
		"Prompted":             {edit: 3 * time.Minute, arrives: 5 * time.Minute, prompt: true},
	} {
		f := newFixture()
		began := f.Now
		f.send(KindPolicy, bad)
		f.Pass(tc.edit)
		if failed := kube.ConditionOf(f.Composed(KindPolicy), "LastAsyncOperation").Status == "False"; failed != (tc.edit > RetryTime) {
			t.Errorf("%s: after %s, the write has failed: %t", name, tc.edit, failed)
		}
		f.send(KindPolicy, good)
		for f.Pass(0); f.inS3(KindPolicy) == nil && f.Now.Sub(began) < time.Hour; f.Pass(time.Minute) {
			if tc.prompt && f.Now.Sub(began) == 5*time.Minute {
				f.Patch(KindPolicy, kube.YAML(`metadata: {annotations: {any: change}}`))
				f.Pass(0)
				break
			}
		}
		if got := f.Now.Sub(began); got != tc.arrives || f.inS3(KindPolicy) == nil {
			t.Errorf("%s: the edit arrived after %s, want %s", name, got, tc.arrives)
		}
	}
}

func TestTagsStayInTheStatus(t *testing.T) {
	f := newFixture()
	f.send(KindBucket, `{region: eu-west-1, tags: {keep: changed}}`)
	f.Settle()
	reported := pbstruct.Object(f.Composed(KindBucket), "status", "atProvider", "tags")
	if pbstruct.At(f.inS3(KindBucket), "tags", "drop") != nil || pbstruct.Text(reported, "drop") != "me" || pbstruct.Text(reported, "keep") != "changed" {
		t.Errorf("S3 has %v, and the status %v", pbstruct.Object(f.inS3(KindBucket), "tags"), reported)
	}
}

func TestMissingProviderConfigIsSilent(t *testing.T) {
	f := newFixture()
	f.Remove(kube.IDOf(OnS3.providerConfig))
	f.send(KindEvents, `{bucket: b, eventbridge: true}`)
	f.Settle()
	if o := f.Composed(KindEvents); pbstruct.At(o, "status") != nil || pbstruct.At(o, "metadata", "finalizers") != nil {
		t.Errorf("the provider has touched %v", o)
	}
	f.Put(OnS3.providerConfig)
	if f.Pass(time.Minute); f.inS3(KindEvents) == nil {
		t.Error("the provider did not try again")
	}
}

func TestForbiddenCountsAsNotFound(t *testing.T) {
	for policies, want := range map[string]string{`["*"]`: "BucketAlreadyOwnedByYou", `[Observe]`: "external resource does not exist"} {
		f := newFixture()
		f.S3.SetForbidden("b", true)
		f.Patch(KindBucket, kube.YAML(`spec: {managementPolicies: `+policies+`}`))
		f.Settle()
		if got := kube.ConditionOf(f.Composed(KindBucket), "Synced").Message; !strings.Contains(got, want) {
			t.Errorf("%s: Synced says %q, want %q", policies, got, want)
		}
	}
}
