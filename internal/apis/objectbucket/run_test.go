package objectbucket_test

import (
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

func TestNewOrder(t *testing.T) {
	run(t, map[string]scenario{
		"OnlyTheBucket": {
			reason: "A new order gets its Bucket, with tags, policies and credentials, and no configuration yet.",
			args:   []step{platform(installed + "tags: {environment: prod}"), spec(`tags: {team: Äpfel}`)},
			want: want{reason: "Creating", keys: []string{"bucket"}, has: map[string]string{
				"order": `{status: {arn: null, bucketName: null, onDelete: null, securityControls: null}}`,
				"bucket": `
apiVersion: s3.aws.m.upbound.io/v1beta1
kind: Bucket
metadata: {name: ` + bucketName + `, namespace: null, annotations: {crossplane.io/external-name: ` + bucketName + `}}
spec:
  managementPolicies: ["*"]
  providerConfigRef: {kind: ClusterProviderConfig, name: aws-platform}
  forProvider:
    region: eu-central-1
    forceDestroy: false
    tags: {cost-center: "4711", managed-by: crossplane, objectbucket: team-a/reports, environment: prod, team: Äpfel}`,
			}},
		},
		"Retained": {
			reason: "Retention is on the Bucket from the start.",
			args:   []step{spec(`retainOnDelete: true`)},
			want:   want{reason: "Creating", has: map[string]string{"bucket": retained}},
		},
		"BucketExists": {
			reason: "The configuration follows once the bucket exists, without Delete, and the ARN is in status.",
			args:   []step{platform(installed), reconcile, provide("bucket")},
			want: want{reason: "Configuring", says: []string{"policy"}, keys: hardenedKeys, has: map[string]string{
				"policy": retained, "versioning": `{metadata: {annotations: {crossplane.io/external-name: ` + bucketName + `}}, spec: {forProvider: {bucket: ` + bucketName + `, region: eu-central-1}}}`,
				"order": `{status: {arn: "arn:aws:s3:::` + bucketName + `", bucketName: ` + bucketName + `, region: eu-central-1, onDelete: Delete, securityControls: {met: []}}}`,
			}},
		},
		"Settled": {
			reason: "With only costCenter, nine controls are met and the application has its ConfigMap.",
			args:   []step{platform(installed), settle},
			want: want{ready: true, reason: "Available", keys: settledKeys(), has: map[string]string{
				"order": `{status: {securityControls: {met: [S3.2, S3.3, S3.5, S3.6, S3.8, S3.10, S3.12, S3.13, S3.14], unmet: [S3.7, S3.9, S3.11, S3.15, S3.17]}}}`,
				"config-map": `{metadata: {name: reports-bucket}, data: {BUCKET_NAME: ` + bucketName + `, BUCKET_REGION: eu-central-1,
  BUCKET_ARN: "arn:aws:s3:::` + bucketName + `", BUCKET_URL: "s3://` + bucketName + `"}}`,
			}},
		},
		"NoInputAtAll": {
			reason: "A step without input uses the defaults.",
			args:   []step{func(c *simulator.Cluster) { c.SetInput(nil); c.DeleteSettings() }, settle},
			want:   want{ready: true, reason: "Available", keys: settledKeys()},
		},
		"ExtendedXRD": {
			reason: "A platform may add fields and choose the API group.",
			args: []step{spec(`owner: someone`), func(c *simulator.Cluster) {
				c.EditOrder(kube.YAML(`{apiVersion: storage.acme.io/v1, metadata: {labels: {argocd: x}, annotations: {argocd: x}}}`))
			}},
			want: want{reason: "Creating", has: map[string]string{"bucket": `{metadata: {labels: {argocd: null}, annotations: {argocd: null}}}`}},
		},
	})
}

func TestReadiness(t *testing.T) {
	const lostStatus = `{status: null}`
	run(t, map[string]scenario{
		"ConditionsProveNothing": {
			reason: "Ready and Synced on a part of the configuration do not confirm it.",
			args: []step{
				settle, patch("lifecycle", `{status: {atProvider: {rule: []}}}`),
				patch("public-access-block", `{status: {atProvider: {blockPublicPolicy: false}}}`),
			},
			want: want{
				reason: "Configuring", says: []string{"public-access-block, lifecycle"}, keys: settledKeys(),
				has: map[string]string{"order": `{status: {securityControls: {met: [S3.5, S3.6, S3.12, S3.14]}}}`},
			},
		},
		"GateStaysOpen": {
			reason: "A Bucket that loses its status takes no configuration and no ConfigMap with it.",
			args:   []step{settle, patch("bucket", lostStatus)},
			want:   want{reason: "Creating", keys: settledKeys()},
		},
		"DeletedInAWS": {
			reason: "A stale atProvider does not count once a read has found nothing.",
			args:   []step{settle, patch("policy", `{status: {conditions: [{type: Ready, status: "False"}]}}`)},
			want:   want{reason: "Configuring", says: []string{"policy"}},
		},
		"ChangedTags": {
			reason: "Tags on their way show in Provisioned, but the bucket serves.",
			args:   []step{settle, spec(`tags: {a: b}`)},
			want:   want{ready: true, reason: "Configuring", says: []string{"tags"}},
		},
		"ForeignConfigMap": {
			reason: "Someone else's ConfigMap is left alone and reported.",
			args:   []step{put(`{apiVersion: v1, kind: ConfigMap, metadata: {name: reports-bucket, namespace: team-a}}`), settle},
			want:   want{ready: true, reason: "Available", says: []string{"reports-bucket is not this order's"}, keys: hardenedKeys},
		},
	})
}

func TestProviderErrors(t *testing.T) {
	const denied = "async create failed: operation error S3: CreateBucket, https response error StatusCode: 403, RequestID: 7GQ1, HostID: aB+/c=, api error AccessDenied: Access Denied"
	run(t, map[string]scenario{
		"AccessDenied": {
			reason: "An error names the resource, AWS's message and the remedy, and no request ID.",
			args:   []step{platform(installed), reconcile, failing("bucket", "LastAsyncOperation", denied)},
			want:   want{reason: "ProviderError", says: []string{"Bucket " + bucketName, "StatusCode: 403, api error AccessDenied", "lacks this permission"}, omits: []string{"7GQ1", "aB+"}},
		},
		"CredentialsOutage": {
			reason: "An outage shows, but a bucket that is right stays ready.",
			args: []step{settle, func(c *simulator.Cluster) {
				for _, key := range hardenedKeys {
					failing(key, "Synced", "connect failed: failed to refresh cached credentials")(c)
				}
			}},
			want: want{ready: true, reason: "ProviderError", says: []string{"credentials do not work", "4 more resources"}, keys: settledKeys()},
		},
		"NameTaken": {
			reason: "A name that another account has says how to get out.",
			args:   []step{reconcile, failing("bucket", "Synced", "create failed: BucketAlreadyExists: ")},
			want:   want{reason: "ProviderError", says: []string{"taken by another AWS account", "another name"}},
		},
		"InterruptedCreate": {
			reason: "An interrupted create gives the command that ends it.",
			args:   []step{platform(installed), reconcile, failing("bucket", "Synced", "cannot determine creation result - remove the annotation")},
			want:   want{reason: "ProviderError", says: []string{"kubectl annotate -n team-a bucket.s3.aws.m.upbound.io " + bucketName + " crossplane.io/external-create-pending-"}},
		},
	})
}

func TestSettings(t *testing.T) {
	const (
		moved  = `providerConfigRef: {kind: ProviderConfig, name: own}`
		ownRef = `{spec: {providerConfigRef: {kind: ProviderConfig, name: own}}}`
		oldRef = `{spec: {providerConfigRef: {kind: ClusterProviderConfig, name: aws-platform}}}`
	)
	run(t, map[string]scenario{
		"Missing": {
			reason: "An order that arrives before its settings waits, and gets no bucket.",
			args:   []step{(*simulator.Cluster).DeleteSettings},
			want:   want{fatal: true, reason: "InvalidSettings", says: []string{"EnvironmentConfig objectbucket is missing"}},
		},
		"RenamedConfig": {
			reason: "The answer to an earlier question is not taken for a new one's.",
			args: []step{
				settle, (*simulator.Cluster).DeleteSettings, input(`environmentConfig: other`),
				put(`{apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, metadata: {name: other}}`),
			},
			want: want{ready: true, reason: "Available"},
		},
		"Broken": {
			reason: "Every faulty setting is named, with where it is.",
			args:   []step{settle, platform(`{baselin: None, trustedAccounts: [111122223333]}`)},
			want:   want{held: true, reason: "InvalidSettings", says: []string{"EnvironmentConfig objectbucket", "data.baselin: unknown field", "data.trustedAccounts[0]: 111122223333 is a number"}},
		},
		"BrokenInput": {
			reason: "A fault in the step's input says so.",
			args:   []step{input(`namePrefix: Acme`)},
			want:   want{fatal: true, reason: "InvalidSettings", says: []string{"in the Composition", `namePrefix: "Acme"`}},
		},
		"Tenant": {
			reason: "A tenant's bucket gets the tenant's credentials.",
			args:   []step{platform(`tenants: [{namespaces: [team-*], ` + moved + `}]`)},
			want:   want{reason: "Creating", has: map[string]string{"bucket": ownRef}},
		},
		"IdentityStays": {
			reason: "Changed settings do not rename or rebind a bucket, and its new configuration follows the bucket.",
			args:   []step{platform(installed), settle, platform(`{namePrefix: acme, regions: [eu-west-1], ` + moved + `}`), spec(`events: true`)},
			want: want{reason: "Configuring", says: []string{"set spec.existingBucket to " + bucketName}, has: map[string]string{
				"bucket":       `{metadata: {annotations: {crossplane.io/external-name: ` + bucketName + `}}, spec: {forProvider: {region: eu-central-1}, providerConfigRef: {name: aws-platform}}}`,
				"notification": oldRef,
			}},
		},
		"Rebind": {
			reason: "With the platform's word, a bucket and its configuration follow.",
			args:   []step{settle, platform(`{rebindProviderConfig: true, ` + moved + `}`)},
			want:   want{ready: true, reason: "Available", has: map[string]string{"bucket": ownRef, "policy": ownRef}},
		},
		"RegionEdit": {
			reason: "An edit that got past the API server does not move the bucket.",
			args:   []step{settle, spec(`region: eu-west-1`)},
			want:   want{ready: true, reason: "Available", says: []string{"stays in eu-central-1"}, has: map[string]string{"bucket": `{spec: {forProvider: {region: eu-central-1}}}`}},
		},
	})
}

func TestBadOrder(t *testing.T) {
	run(t, map[string]scenario{
		"EveryFault": {
			reason: "All faults come at once, the order's own and those against the settings.",
			args:   []step{settle, platform(`tags: {environment: prod}`), spec(`{costCenter: 4711, retainOnDelete: "yes", tags: {Environment: x, "aws:a": b}}`)},
			want: want{held: true, reason: "InvalidOrder", says: []string{
				"spec.costCenter: 4711 is a number, not a string: quote it", `spec.retainOnDelete: "yes" is a string`, `spec.tags["Environment"]`, `spec.tags["aws:a"]`,
			}, omits: []string{"is missing"}},
		},
		"NotOffered": {
			reason: "A new order gets nothing that the platform does not offer.",
			args:   []step{platform(`{costCenters: ["1000", "2000"], regions: [eu-west-1]}`), spec(`forceDestroy: true`)},
			want:   want{fatal: true, reason: "InvalidOrder", says: []string{"use 1000 or 2000", "use eu-west-1", "allow.forceDestroy"}},
		},
		"NotPrepared": {
			reason: "An option that the platform has not prepared names the setting.",
			args:   []step{spec(`{replication: {region: eu-west-1}, access: [{serviceAccount: app, level: Read}], objectLock: {mode: Compliance, days: 1}}`)},
			want:   want{fatal: true, reason: "InvalidOrder", says: []string{"replicationRoleArn", "podIdentity", "allow.complianceLock"}},
		},
		"NoOrder": {
			reason: "An empty request is refused, not a panic.",
			args:   []step{func(c *simulator.Cluster) { c.Remove(c.OrderID) }},
			want:   want{fatal: true, reason: "InvalidOrder", says: []string{"metadata.name"}},
		},
	})
}

func TestPipeline(t *testing.T) {
	earlier := func(key string) step {
		return func(c *simulator.Cluster) {
			c.Earlier = &fnv1.State{
				Composite: &fnv1.Resource{Resource: kube.YAML(`{status: {theirs: kept}}`), Ready: fnv1.Ready_READY_TRUE},
				Resources: map[string]*fnv1.Resource{key: {Resource: kube.YAML(`{kind: Queue}`), Ready: fnv1.Ready_READY_TRUE}},
			}
		}
	}
	run(t, map[string]scenario{
		"PassesOn": {
			reason: "What earlier steps desired goes on, but they cannot make the order ready.",
			args:   []step{earlier("queue")},
			want:   want{reason: "Creating", keys: []string{"bucket", "queue"}, has: map[string]string{"order": `{status: {theirs: kept}}`, "queue": `{kind: Queue}`}},
		},
		"SameKey": {
			reason: "Neither step's resource is silently lost.",
			args:   []step{earlier("bucket")},
			want:   want{fatal: true, reason: "InvalidSettings", says: []string{"earlier step"}},
		},
		"NoLookupAnswered": {
			reason: "A Crossplane that never answers a lookup must not be led to delete anything.",
			args: []step{settle, spec(`retainOnDelete: true`), func(c *simulator.Cluster) {
				fn := c.Function
				c.Function = func(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
					req.RequiredResources = nil
					return fn(req)
				}
			}},
			want: want{ready: true, reason: "Creating", keys: settledKeys(), has: map[string]string{"bucket": retained}},
		},
	})
}

func TestTTL(t *testing.T) {
	c := subject.NewCluster()
	if got := c.Reconcile().GetMeta().GetTtl().AsDuration(); got != 30*time.Second {
		t.Errorf("a converging order has a TTL of %s, want 30s", got)
	}
	if got := c.Settle().GetMeta().GetTtl().AsDuration(); got != 30*time.Minute {
		t.Errorf("a settled order has a TTL of %s, want 30m", got)
	}
	c.EditOrder(kube.YAML(`status: {conditions: [{type: Responsive, status: "False"}]}`))
	if got := c.Ask().GetMeta().GetTtl().AsDuration(); got != 30*time.Second {
		t.Errorf("a settled order whose events Crossplane drops has a TTL of %s, want 30s", got)
	}
}
