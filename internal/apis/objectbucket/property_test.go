package objectbucket_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"pgregory.net/rapid"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/seeded"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
	"example.com/platform/function-objectbucket/internal/testkit/testfile"
)

// checkRequest holds a request to what is true of all: the response is the same
// every time, and it is fatal or keeps every Bucket that may be deleted.
func checkRequest(t rapid.TB, req *fnv1.RunFunctionRequest) {
	before, now := proto.CloneOf(req), func() time.Time { return time.Unix(1e9, 0) }
	rsp := subject.Function(now)(req)
	if !proto.Equal(req, before) {
		t.Fatalf("the function changed its request")
	}
	if again := subject.Function(now)(before); !proto.Equal(rsp, again) {
		t.Fatalf("two responses to one request:\n%v\n%v", rsp, again)
	}
	if _, err := proto.Marshal(rsp); err != nil {
		t.Fatalf("cannot send the response: %v", err)
	}
	for key, r := range simulator.ReadAll(req.GetObserved().GetResources()) {
		if r.IsBucket() && r.MayDelete() && !kube.IsFatal(rsp) && rsp.GetDesired().GetResources()[key] == nil {
			t.Fatalf("the response drops %s", key)
		}
	}
}

func TestDeterministic(t *testing.T) {
	steps := []step{
		settle, reconcile, provide("bucket"), platform(prepared), platform(`{tags: {a: b, c: d, e: f}, baseline: None}`), platform(`{x: 1, z: 2, regions: 3}`),
		spec(`tags: {A: b, C: d, g: h, i: j}`), spec(`tags: {"!": 1, "?": 2, "&": x}`), spec(`tags: null`),
		spec(someCORS), spec(`access: [` + reader + `, ` + writer + `]`),
		spec(`replication: {region: eu-west-1}`), spec(`replication: {region: eu-north-1}`), spec(`deletionProtection: true`),
		platform(generous), spec(`{policies: [no-deletes, auditors], network: {cidrs: [9.0.0.0/8, 8.0.0.0/8]}, notifications: [` + queued + `]}`),
		failing("policy", "Synced", "a"), failing("bucket", "Synced", "b"), patch("bucket", `{spec: {forProvider: {tags: {objectbucket-installation: null}}}}`),
	}
	seeded.Check(t, 500, func(t *rapid.T) {
		c := subject.NewCluster()
		for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(steps)-1), 1, 10).Draw(t, "steps") {
			steps[i](c)
		}
		c.Ask()
		checkRequest(t, c.LastRequest)
	})
}

// The fragments of an order and its settings that shape what is sent. Each row has the choices for one field.
var (
	orderChoices = [][]string{
		{`tags: {a: ""}`},
		{`events: true`},
		{`retainOnDelete: true`, `deletionProtection: true`},
		{`versioning: {enabled: false}`, `versioning: {keepOldVersionsDays: 3}`},
		{`lifecycle: [{expireAfterDays: 9}]`, `lifecycle: [{prefix: "", transitions: [{afterDays: 0, storageClass: GLACIER}]}]`},
		{`access: [` + reader + `]`, `access: [{serviceAccount: app, level: Write, prefix: ""}]`},
		{someCORS},
		{`objectLock: {mode: Governance, days: 1}`},
		{`replication: {region: eu-west-1}`, `replication: {region: eu-north-1, prefix: "", storageClass: ""}`, elsewhere},
		{`notifications: [` + queued + `]`, `notifications: [{targetArn: "arn:aws:sns:eu-central-1:111122223333:t", events: [Removed], prefix: ""}]`},
		{encrypted},
		{`inventory: Daily`},
	}
	settingChoices = [][]string{
		{`baseline: None`},
		{`accessLogBuckets: {eu-central-1: logs}`},
		{
			`kmsKeys: {eu-central-1: "` + keyEUC1 + `"}`, `kmsKeys: {eu-west-1: "arn:aws:kms:eu-west-1:111122223333:key/b"}`,
			`kmsKeys: {eu-central-1: "` + keyEUC1 + `", eu-west-1: "arn:aws:kms:eu-west-1:111122223333:key/b"}`,
		},
	}
)

// drawEdit sets or removes every field.
func drawEdit(t *rapid.T, fields [][]string) string {
	var patch []string
	for _, choices := range fields {
		name, _, _ := strings.Cut(choices[0], ":")
		patch = append(patch, rapid.SampledFrom(append([]string{name + ": null"}, choices...)).Draw(t, name))
	}
	return "{" + strings.Join(patch, ", ") + "}"
}

func TestNothingIsSentThatTheProviderStrips(t *testing.T) {
	kinds := map[string]bool{}
	seeded.Check(t, 150, func(t *rapid.T) {
		c := subject.NewCluster()
		function := c.Function
		c.Function = func(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
			rsp := function(req)
			for key, r := range rsp.GetDesired().GetResources() {
				kind, sent := pbstruct.Text(r.GetResource(), "kind"), pbstruct.Object(r.GetResource(), "spec", "forProvider")
				if kinds[kind] = true; !proto.Equal(sent, simulator.Stripped(kind, sent)) {
					t.Fatalf("the provider would strip a value from %s: %v", key, sent)
				}
			}
			return rsp
		}
		platform(generous)(c)
		for range 2 {
			steps(platform(drawEdit(t, settingChoices)), spec(drawEdit(t, orderChoices)), pass(time.Second))(c)
		}
	})
	for kind := range simulator.References {
		if !kinds[kind] && !t.Failed() {
			t.Errorf("no order led to a %s", kind)
		}
	}
}

func FuzzRequest(f *testing.F) {
	orders, _ := filepath.Glob("../../../example/*/xr.yaml")
	if len(orders) == 0 {
		f.Fatal("found no example")
	}
	seed := func(c *simulator.Cluster, all ...step) {
		for _, step := range all {
			step(c)
			wire, err := proto.MarshalOptions{Deterministic: true}.Marshal(c.LastRequest)
			if err != nil {
				f.Fatal(err)
			}
			f.Add(wire)
		}
	}
	for _, xr := range orders {
		c := subject.NewCluster()
		c.EditOrder(kube.YAML(testfile.Read(f, xr)))
		c.EditSettings(pbstruct.At(kube.YAML(testfile.Read(f, filepath.Join(filepath.Dir(xr), "settings.yaml"))), "data").GetStructValue())
		seed(c, reconcile, settle, fromTemplate, reconcile)
	}
	seed(newMinIOCluster(), reconcile,
		steps(access(appWrites, jobWrites), spec(`{objectLock: {mode: Governance, days: 1}, lifecycle: [{expireAfterDays: 9}]}`), recreate, settle),
		steps(access(appReads), reconcile), steps(spec(`events: true`), settle), steps(copied(objects(), theOrder), reconcile))
	seed(newMinIOCluster(), steps(fromMinIOTemplate, settle))
	seed(newMinIOCluster(), steps(minioLegacy(simulator.MinIOBucket{HasPolicy: true}), settle))
	f.Fuzz(func(t *testing.T, wire []byte) {
		if req := (&fnv1.RunFunctionRequest{}); proto.Unmarshal(wire, req) == nil {
			checkRequest(t, req)
		}
	})
}
