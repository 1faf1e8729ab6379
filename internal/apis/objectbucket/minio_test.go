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

func runOnMinIO(t *testing.T, all cases) {
	t.Helper()
	runIn(t, newMinIOCluster, all)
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
	const variables = `data: {AWS_ENDPOINT_URL_S3: "https://minio.example.com", AWS_REGION: us-east-1,
  BUCKET_NAME: ` + bucketName + `, BUCKET_REGION: eu-central-1}`
	runOnMinIO(t, cases{
		"OneField": {
			Reason: "An order with one field gets one hardened Bucket.",
			Want: want{Reason: "Creating", Keys: []string{"bucket"}, Fields: byKey{"bucket": `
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
			Reason: "The ConfigMap has the server's region for clients, and the order's as a label.",
			Args:   []step{settle},
			Want: want{Reason: "Available", Keys: heldKeys, Fields: byKey{
				"config-map": variables,
				"order": `status: {arn: "arn:aws:s3:::` + bucketName + `", bucketName: ` + bucketName + `,
  region: eu-central-1, onDelete: Delete, securityControls: null}`,
			}},
		},
		"ChinaIsALabel": {
			Reason: "MinIO has no partitions.",
			Args:   []step{platform(`regions: [cn-north-1]`), spec(`region: cn-north-1`), settle},
			Want:   want{Reason: "Available", Fields: byKey{"config-map": `data: {BUCKET_ARN: "arn:aws:s3:::` + bucketName + `"}`}},
		},
		"Restored": {
			Reason: "A restored Bucket has no status, and the ConfigMap must not lose the endpoint meanwhile.",
			Args:   []step{settle, restored(objects(), theOrder)},
			Want:   want{Reason: "Creating", Fields: byKey{"config-map": variables}},
		},
		"UserWaitsForTheBucket": {
			Reason: "No key may write before versioning is on.",
			Args:   []step{access(appReads), reconcile},
			Want:   want{Reason: "Creating", Keys: []string{"bucket"}},
		},
		"ConfigMapWaitsForTheUser": {
			Reason: "A pod starts only when its key works.",
			Args:   []step{access(appReads), reconcile, provide("bucket"), reconcile},
			Want: want{Reason: "Configuring", Keys: []string{"bucket", "user-app"}, Fields: byKey{"user-app": `{
  metadata: {name: ` + appObject + `, annotations: {crossplane.io/external-name: ` + appUser + `}},
  spec: {providerConfigRef: {name: minio-platform}, writeConnectionSecretToRef: {name: reports-app-bucket}}}`}},
		},
		"EditIsNotYetApplied": {
			Reason: "What the provider confirmed for an earlier spec counts for nothing.",
			Args:   []step{settle, spec(`tags: {a: b}`), reconcile},
			Want:   want{Reason: "Configuring", Says: []string{"Waiting for bucket"}},
		},
		"GrantIsNotYetApplied": {
			Reason: "The same is true of a User.",
			Args:   []step{access(appReads), settle, access(appWrites), reconcile},
			Want:   want{Reason: "Configuring", Says: []string{"Waiting for user-app"}},
		},
	})
}

func TestMinIOProviderErrors(t *testing.T) {
	says := func(ready bool, parts ...string) want {
		return want{Ready: ready, Reason: "ProviderError", Says: parts}
	}
	theirs := inMinIO(bucketName, simulator.MinIOBucket{Tags: map[string]string{"objectbucket": "team-b/theirs"}})
	runOnMinIO(t, cases{
		"Outage": {
			Reason: "An outage is named once, and the order stays ready.",
			Args:   []step{access(appReads), settle, trouble(simulator.ErrUnreachable), settle},
			Want:   says(true, "cannot reach MinIO", "not even a removed grant"),
		},
		"Forbidden": {
			Reason: "A 403 is the platform's to fix.",
			Args:   []step{trouble(simulator.ErrAccessDenied), settle},
			Want:   says(false, "AccessDenied", "lacks this permission"),
		},
		"NoProviderConfig": {
			Reason: "The provider reports a missing ProviderConfig itself.",
			Args:   []step{platform(`providerConfigRef: {kind: ProviderConfig, name: own}`), settle},
			Want:   says(false, "own does not exist", "must create or correct that ProviderConfig"),
		},
		"NoCredentials": {
			Reason: "This error names a ProviderConfig too, but has advice of its own.",
			Args: []step{
				reconcile,
				failing("bucket", "Synced", "connect failed: cannot use the ClusterProviderConfig a: the credentials Secret b/c does not exist"),
			},
			Want: says(false, "must create that Secret"),
		},
		"ForeignSecret": {
			Reason: "The team can fix a Secret that is in the way.",
			Args:   []step{put(`{apiVersion: v1, kind: Secret, metadata: {namespace: team-a, name: reports-app-bucket}}`), access(appReads), settle},
			Want:   says(false, "User "+appObject, "Delete or rename that Secret"),
		},
		"AnotherOwner": {
			Reason: "A new order whose name leads to another's bucket gets no key, and does not show that bucket as its own.",
			Args:   []step{theirs, access(appReads), settle},
			Want: want{
				Reason: "ProviderError", Says: []string{"give the order another name"}, Keys: []string{"bucket"},
				Fields: byKey{"order": `status: {arn: null, bucketName: null}`},
			},
		},
		"AnotherOwnerLater": {
			Reason: "An order that had the bucket is told to stay.",
			Args:   []step{settle, theirs, settle},
			Want:   want{Reason: "ProviderError", Says: []string{"Keep this order"}, Omits: []string{"another name"}},
		},
		"NotEmpty": {
			Reason: "A Bucket that cannot finish deleting says how to save it.",
			Args: []step{settle, func(c *simulator.Cluster) {
				c.MinIO.Buckets[bucketName] = simulator.MinIOBucket{Objects: 1}
				c.Delete("bucket")
			}},
			Want: says(false, "BucketNotEmpty", "set spec.retainOnDelete"),
		},
	})
}

func TestMinIOSettledOrderIsQuiet(t *testing.T) {
	for name, state := range map[string]step{
		"NoRules": platform(`baseline: None`), "OnHold": spec(`events: true`), "Outage": trouble(simulator.ErrUnreachable),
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
