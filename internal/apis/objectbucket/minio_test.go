package objectbucket_test

import (
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

const (
	// The names for the service account app of team-a/reports, in the installation "test".
	appObject = "reports-app-ykuycvod23357c"
	appUser   = "team-a-reports-app-qrwq6lkyd3tyus"

	appReads  = `{serviceAccount: app, level: Read}`
	appWrites = `{serviceAccount: app, level: ReadWrite}`
	jobWrites = `{serviceAccount: job, level: Write}`

	minioInput = `{apiVersion: objectbucket.fn.crossplane.io/v1beta1, kind: MinIOSettings, environmentConfig: objectbucket-minio}`
)

func newMinIOCluster() *simulator.Cluster {
	c := subject.NewMinIOCluster()
	platform(installed)(c)
	return c
}

func runOnMinIO(t *testing.T, cases map[string]scenario) {
	t.Helper()
	runIn(t, newMinIOCluster, cases)
}

func onMinIO(all ...step) *simulator.Cluster {
	c := newMinIOCluster()
	steps(all...)(c)
	return c
}

func trouble(err error) step { return func(c *simulator.Cluster) { c.MinIO.Trouble = err } }

func inMinIO(name string, b simulator.MinIOBucket) step {
	return func(c *simulator.Cluster) { c.MinIO.Buckets[name] = b }
}

func bucketAsks(forProvider string) map[string]string {
	return map[string]string{"bucket": `spec: {forProvider: {` + forProvider + `}}`}
}

func TestMinIONewOrder(t *testing.T) {
	const variables = `data: {AWS_ENDPOINT_URL_S3: "https://minio.example.com", AWS_REGION: us-east-1, BUCKET_NAME: ` + bucketName + `, BUCKET_REGION: eu-central-1}`
	runOnMinIO(t, map[string]scenario{
		"OneField": {
			reason: "An order with one field gets one hardened Bucket.",
			want: want{reason: "Creating", keys: []string{"bucket"}, has: map[string]string{"bucket": `
apiVersion: minio.objectbucket.fn.crossplane.io/v1alpha1
metadata: {name: ` + bucketName + `}
spec:
  managementPolicies: ["*"]
  providerConfigRef: {kind: ClusterProviderConfig, name: minio-platform}
  forProvider:
    tags: {cost-center: "4711", managed-by: crossplane, objectbucket: team-a/reports}
    ownerTag: objectbucket
    versioning: Enabled
    lifecycle: [{id: old-versions, oldVersionsAfterDays: 30}]
    blockAnonymousAccess: true
    forceDestroy: false
    quotaGi: 0
    objectLock: null
    region: null`}},
		},
		"Settled": {
			reason: "The ConfigMap has the server's region for clients, and the order's as a label.",
			args:   []step{settle},
			want: want{ready: true, reason: "Available", keys: heldKeys, has: map[string]string{
				"config-map": variables,
				"order":      `status: {arn: "arn:aws:s3:::` + bucketName + `", bucketName: ` + bucketName + `, region: eu-central-1, onDelete: Delete, securityControls: null}`,
			}},
		},
		"ChinaIsALabel": {
			reason: "MinIO has no partitions.",
			args:   []step{platform(`regions: [cn-north-1]`), spec(`region: cn-north-1`), settle},
			want:   want{ready: true, reason: "Available", has: map[string]string{"config-map": `data: {BUCKET_ARN: "arn:aws:s3:::` + bucketName + `"}`}},
		},
		"Restored": {
			reason: "A restored Bucket has no status, and the ConfigMap must not lose the endpoint meanwhile.",
			args:   []step{settle, restored(objects(), theOrder)},
			want:   want{reason: "Creating", has: map[string]string{"config-map": variables}},
		},
		"UserWaitsForTheBucket": {
			reason: "No key may write before versioning is on.",
			args:   []step{access(appReads), reconcile},
			want:   want{reason: "Creating", keys: []string{"bucket"}},
		},
		"ConfigMapWaitsForTheUser": {
			reason: "A pod starts only when its key works.",
			args:   []step{access(appReads), reconcile, provide("bucket"), reconcile},
			want: want{reason: "Configuring", keys: []string{"bucket", "user-app"}, has: map[string]string{"user-app": `{
  metadata: {name: ` + appObject + `, annotations: {crossplane.io/external-name: ` + appUser + `}},
  spec: {providerConfigRef: {name: minio-platform}, writeConnectionSecretToRef: {name: reports-app-bucket}}}`}},
		},
		"EditIsNotYetApplied": {
			reason: "What the provider confirmed for an earlier spec counts for nothing.",
			args:   []step{settle, spec(`tags: {a: b}`), reconcile},
			want:   want{reason: "Configuring", says: []string{"Waiting for bucket"}},
		},
		"GrantIsNotYetApplied": {
			reason: "The same is true of a User.",
			args:   []step{access(appReads), settle, access(appWrites), reconcile},
			want:   want{reason: "Configuring", says: []string{"Waiting for user-app"}},
		},
	})
}

func TestMinIOProviderErrors(t *testing.T) {
	says := func(ready bool, parts ...string) want {
		return want{ready: ready, reason: "ProviderError", says: parts}
	}
	theirs := inMinIO(bucketName, simulator.MinIOBucket{Tags: map[string]string{"objectbucket": "team-b/theirs"}})
	runOnMinIO(t, map[string]scenario{
		"Outage": {
			reason: "An outage is named once, and the order stays ready.",
			args:   []step{access(appReads), settle, trouble(simulator.ErrUnreachable), settle},
			want:   says(true, "cannot reach MinIO", "not even a removed grant"),
		},
		"Forbidden": {
			reason: "A 403 is the platform's to fix.",
			args:   []step{trouble(simulator.ErrAccessDenied), settle},
			want:   says(false, "AccessDenied", "lacks this permission"),
		},
		"NoProviderConfig": {
			reason: "The provider reports a missing ProviderConfig itself.",
			args:   []step{platform(`providerConfigRef: {kind: ProviderConfig, name: own}`), settle},
			want:   says(false, "own does not exist", "must create or correct that ProviderConfig"),
		},
		"NoCredentials": {
			reason: "This error names a ProviderConfig too, but has advice of its own.",
			args:   []step{reconcile, failing("bucket", "Synced", "connect failed: cannot use the ClusterProviderConfig a: the credentials Secret b/c does not exist")},
			want:   says(false, "must create that Secret"),
		},
		"ForeignSecret": {
			reason: "The team can fix a Secret that is in the way.",
			args:   []step{put(`{apiVersion: v1, kind: Secret, metadata: {namespace: team-a, name: reports-app-bucket}}`), access(appReads), settle},
			want:   says(false, "User "+appObject, "Delete or rename that Secret"),
		},
		"AnotherOwner": {
			reason: "A new order whose name leads to another's bucket gets no key, and does not show that bucket as its own.",
			args:   []step{theirs, access(appReads), settle},
			want: want{
				reason: "ProviderError", says: []string{"give the order another name"}, keys: []string{"bucket"},
				has: map[string]string{"order": `status: {arn: null, bucketName: null}`},
			},
		},
		"AnotherOwnerLater": {
			reason: "An order that had the bucket is told to stay.",
			args:   []step{settle, theirs, settle},
			want:   want{reason: "ProviderError", says: []string{"Keep this order"}, omits: []string{"another name"}},
		},
		"NotEmpty": {
			reason: "A Bucket that cannot finish deleting says how to save it.",
			args: []step{settle, func(c *simulator.Cluster) {
				c.MinIO.Buckets[bucketName] = simulator.MinIOBucket{Objects: 1}
				c.Delete("bucket")
			}},
			want: says(false, "BucketNotEmpty", "set spec.retainOnDelete"),
		},
	})
}

func TestMinIOSettledOrderIsQuiet(t *testing.T) {
	for name, state := range map[string]step{
		"Available": steps(), "NoRules": platform(`baseline: None`), "OnHold": spec(`events: true`), "Outage": trouble(simulator.ErrUnreachable),
		"Restored": restored(objects(), theOrder),
	} {
		c := onMinIO(access(appReads, jobWrites), settle, state, settle)
		first, order, objects := c.Ask(), c.Order(), c.Clone().Objects
		c.OnResponse = func(_ *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) {
			if !proto.Equal(first.GetDesired(), rsp.GetDesired()) {
				t.Errorf("%s: the response changes:\n%v\n%v", name, first, rsp)
			}
		}
		c.Pass(time.Hour)
		if diff := cmp.Diff(objects, c.Objects, cmp.Comparer(kube.Equal)); diff != "" || order != c.Order() {
			t.Errorf("%s: something is written: -before, +after:\n%s", name, diff)
		}
	}
}

// Crossplane gives up after six calls. One must be to spare, for an object that changes between two of them.
func TestMinIOAnswersWithinTheCallLimit(t *testing.T) {
	granted := access(appReads, jobWrites)
	for name, state := range map[string]step{
		"New":      granted,
		"Import":   steps(minioLegacy(simulator.MinIOBucket{}), granted, settle, spec(`takeOver: true`)),
		"Removing": steps(granted, settle, trouble(simulator.ErrUnreachable), access(`{serviceAccount: new, level: Read}`), settle),
		"FromGit":  steps(granted, settle, restored(objects("bucket", "user-app"), fromGit)),
		"Copy":     steps(granted, settle, copied(objects(), fromGit)),
	} {
		c, calls := onMinIO(state), 0
		function := c.Function
		c.Function = func(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
			calls++
			return function(req)
		}
		c.Restart()
		if c.Ask(); calls > 5 {
			t.Errorf("%s takes %d calls", name, calls)
		}
	}
}
