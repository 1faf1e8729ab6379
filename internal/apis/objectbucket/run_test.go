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
	run(t, cases{
		"OnlyTheBucket": {
			Reason: "A new order gets its Bucket, with tags, policies and credentials, and no configuration yet.",
			Args:   []step{platform(installed + "tags: {environment: prod}"), spec(`tags: {team: Äpfel}`)},
			Want: want{Reason: "Creating", Keys: []string{"bucket"}, Fields: byKey{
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
			Reason: "Retention is on the Bucket from the start.",
			Args:   []step{spec(`retainOnDelete: true`)},
			Want:   want{Reason: "Creating", Fields: byKey{"bucket": retained}},
		},
		"BucketExists": {
			Reason: "The configuration follows once the bucket exists, without Delete, and the ARN is in status.",
			Args:   []step{platform(installed), reconcile, provide("bucket")},
			Want: want{Reason: "Configuring", Says: []string{"policy"}, Keys: hardenedKeys, Fields: byKey{
				"policy": retained,
				"versioning": `{metadata: {annotations: {crossplane.io/external-name: ` + bucketName + `}},
  spec: {forProvider: {bucket: ` + bucketName + `, region: eu-central-1}}}`,
				"order": `{status: {arn: "arn:aws:s3:::` + bucketName + `", bucketName: ` + bucketName + `,
  region: eu-central-1, onDelete: Delete, securityControls: {met: []}}}`,
			}},
		},
		"Settled": {
			Reason: "With only costCenter, nine controls are met and the application has its ConfigMap.",
			Args:   []step{platform(installed), settle},
			Want: want{Reason: "Available", Keys: settledKeys(), Fields: byKey{
				"order": `{status: {securityControls: {met: [S3.2, S3.3, S3.5, S3.6, S3.8, S3.10, S3.12, S3.13, S3.14], unmet: [S3.7, S3.9, S3.11, S3.15, S3.17]}}}`,
				"config-map": `{metadata: {name: reports-bucket}, data: {BUCKET_NAME: ` + bucketName + `, BUCKET_REGION: eu-central-1,
  BUCKET_ARN: "arn:aws:s3:::` + bucketName + `", BUCKET_URL: "s3://` + bucketName + `"}}`,
			}},
		},
		"NoInputAtAll": {
			Reason: "A step without input uses the defaults.",
			Args:   []step{func(c *simulator.Cluster) { c.SetInput(nil); c.DeleteSettings() }, settle},
			Want:   want{Reason: "Available", Keys: settledKeys()},
		},
		"ExtendedXRD": {
			Reason: "A platform may add fields and choose the API group.",
			Args: []step{spec(`owner: someone`), func(c *simulator.Cluster) {
				c.EditOrder(kube.YAML(`{apiVersion: storage.acme.io/v1, metadata: {labels: {argocd: x}, annotations: {argocd: x}}}`))
			}},
			Want: want{Reason: "Creating", Fields: byKey{"bucket": `{metadata: {labels: {argocd: null}, annotations: {argocd: null}}}`}},
		},
	})
}

func TestReadiness(t *testing.T) {
	const lostStatus = `{status: null}`
	run(t, cases{
		"ConditionsProveNothing": {
			Reason: "Ready and Synced on a part of the configuration do not confirm it.",
			Args: []step{
				settle, patch("lifecycle", `{status: {atProvider: {rule: []}}}`),
				patch("public-access-block", `{status: {atProvider: {blockPublicPolicy: false}}}`),
			},
			Want: want{
				Reason: "Configuring", Says: []string{"Waiting for public-access-block and lifecycle."}, Keys: settledKeys(),
				Fields: byKey{"order": `{status: {securityControls: {met: [S3.5, S3.6, S3.12, S3.14]}}}`},
			},
		},
		"GateStaysOpen": {
			Reason: "A Bucket that loses its status takes no configuration and no ConfigMap with it.",
			Args:   []step{settle, patch("bucket", lostStatus)},
			Want:   want{Reason: "Creating", Keys: settledKeys()},
		},
		"DeletedInAWS": {
			Reason: "A stale atProvider does not count once a read has found nothing.",
			Args:   []step{settle, patch("policy", `{status: {conditions: [{type: Ready, status: "False"}]}}`)},
			Want:   want{Reason: "Configuring", Says: []string{"policy"}},
		},
		"ChangedTags": {
			Reason: "Tags on their way show in Provisioned, but the bucket serves.",
			Args:   []step{settle, spec(`tags: {a: b}`)},
			Want:   want{Ready: true, Reason: "Configuring", Says: []string{"tags"}},
		},
		"ForeignConfigMap": {
			Reason: "Someone else's ConfigMap is left alone and reported.",
			Args:   []step{put(`{apiVersion: v1, kind: ConfigMap, metadata: {name: reports-bucket, namespace: team-a}}`), settle},
			Want:   want{Reason: "Available", Says: []string{"reports-bucket is not this order's"}, Keys: hardenedKeys},
		},
	})
}

func TestProviderErrors(t *testing.T) {
	const denied = "async create failed: operation error S3: CreateBucket, https response error StatusCode: 403, " +
		"RequestID: 7GQ1, HostID: aB+/c=, api error AccessDenied: Access Denied"
	run(t, cases{
		"AccessDenied": {
			Reason: "An error names the resource, AWS's message and the remedy, and no request ID.",
			Args:   []step{platform(installed), reconcile, failing("bucket", "LastAsyncOperation", denied)},
			Want: want{
				Reason: "ProviderError",
				Says:   []string{"Bucket " + bucketName, "StatusCode: 403, api error AccessDenied", "lacks this permission"},
				Omits:  []string{"7GQ1", "aB+"},
			},
		},
		"CredentialsOutage": {
			Reason: "An outage shows, but a bucket that is right stays ready.",
			Args: []step{settle, func(c *simulator.Cluster) {
				for _, key := range hardenedKeys {
					failing(key, "Synced", "connect failed: failed to refresh cached credentials")(c)
				}
			}},
			Want: want{Ready: true, Reason: "ProviderError", Says: []string{"credentials do not work", "4 more resources"}, Keys: settledKeys()},
		},
		"NameTaken": {
			Reason: "A name that another account has says how to get out.",
			Args:   []step{reconcile, failing("bucket", "Synced", "create failed: BucketAlreadyExists: ")},
			Want:   want{Reason: "ProviderError", Says: []string{"taken by another AWS account", "another name"}},
		},
		"InterruptedCreate": {
			Reason: "An interrupted create gives the command that ends it.",
			Args:   []step{platform(installed), reconcile, failing("bucket", "Synced", "cannot determine creation result - remove the annotation")},
			Want: want{
				Reason: "ProviderError",
				Says:   []string{"kubectl annotate -n team-a bucket.s3.aws.m.upbound.io " + bucketName + " crossplane.io/external-create-pending-"},
			},
		},
	})
}

func TestSettings(t *testing.T) {
	const (
		moved  = `providerConfigRef: {kind: ProviderConfig, name: own}`
		ownRef = `{spec: {providerConfigRef: {kind: ProviderConfig, name: own}}}`
		oldRef = `{spec: {providerConfigRef: {kind: ClusterProviderConfig, name: aws-platform}}}`
	)
	run(t, cases{
		"Missing": {
			Reason: "An order that arrives before its settings waits, and gets no bucket.",
			Args:   []step{(*simulator.Cluster).DeleteSettings},
			Want:   want{Fatal: true, Reason: "InvalidSettings", Says: []string{"EnvironmentConfig objectbucket is missing"}},
		},
		"RenamedConfig": {
			Reason: "The answer to an earlier question is not taken for a new one's.",
			Args: []step{
				settle, (*simulator.Cluster).DeleteSettings, input(`environmentConfig: other`),
				put(`{apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, metadata: {name: other}}`),
			},
			Want: want{Reason: "Available"},
		},
		"Broken": {
			Reason: "Every faulty setting is named, with where it is.",
			Args:   []step{settle, platform(`{baselin: None, trustedAccounts: [111122223333]}`)},
			Want: want{
				Held: true, Ready: true, Reason: "InvalidSettings",
				Says: []string{"EnvironmentConfig objectbucket", "data.baselin: unknown field", "data.trustedAccounts[0]: 111122223333 is a number"},
			},
		},
		"BrokenInput": {
			Reason: "A fault in the step's input says so.",
			Args:   []step{input(`namePrefix: Acme`)},
			Want:   want{Fatal: true, Reason: "InvalidSettings", Says: []string{"in the Composition", `namePrefix: "Acme"`}},
		},
		"Tenant": {
			Reason: "A tenant's bucket gets the tenant's credentials.",
			Args:   []step{platform(`tenants: [{namespaces: [team-*], ` + moved + `}]`)},
			Want:   want{Reason: "Creating", Fields: byKey{"bucket": ownRef}},
		},
		"IdentityStays": {
			Reason: "Changed settings do not rename or rebind a bucket, and its new configuration follows the bucket.",
			Args:   []step{platform(installed), settle, platform(`{namePrefix: acme, regions: [eu-west-1], ` + moved + `}`), spec(`events: true`)},
			Want: want{Reason: "Configuring", Says: []string{"set spec.existingBucket to " + bucketName}, Fields: byKey{
				"bucket": `{metadata: {annotations: {crossplane.io/external-name: ` + bucketName + `}},
  spec: {forProvider: {region: eu-central-1}, providerConfigRef: {name: aws-platform}}}`,
				"notification": oldRef,
			}},
		},
		"Rebind": {
			Reason: "With the platform's word, a bucket and its configuration follow.",
			Args:   []step{settle, platform(`{rebindProviderConfig: true, ` + moved + `}`)},
			Want:   want{Reason: "Available", Fields: byKey{"bucket": ownRef, "policy": ownRef}},
		},
		"RegionEdit": {
			Reason: "An edit that got past the API server does not move the bucket.",
			Args:   []step{settle, spec(`region: eu-west-1`)},
			Want:   want{Reason: "Available", Says: []string{"stays in eu-central-1"}, Fields: byKey{"bucket": `{spec: {forProvider: {region: eu-central-1}}}`}},
		},
	})
}

func TestBadOrder(t *testing.T) {
	run(t, cases{
		"EveryFault": {
			Reason: "All faults come at once, the order's own and those against the settings.",
			Args:   []step{settle, platform(`tags: {environment: prod}`), spec(`{costCenter: 4711, retainOnDelete: "yes", tags: {Environment: x, "aws:a": b}}`)},
			Want: want{Held: true, Ready: true, Reason: "InvalidOrder", Says: []string{
				"spec.costCenter: 4711 is a number, not a string: quote it", `spec.retainOnDelete: "yes" is a string`, `spec.tags["Environment"]`, `spec.tags["aws:a"]`,
			}, Omits: []string{"is missing"}},
		},
		"NotOffered": {
			Reason: "A new order gets nothing that the platform does not offer.",
			Args:   []step{platform(`{costCenters: ["1000", "2000"], regions: [eu-west-1]}`), spec(`forceDestroy: true`)},
			Want:   want{Fatal: true, Reason: "InvalidOrder", Says: []string{"use 1000 or 2000", "use eu-west-1", "allow.forceDestroy"}},
		},
		"NotPrepared": {
			Reason: "An option that the platform has not prepared names the setting.",
			Args:   []step{spec(`{replication: {region: eu-west-1}, access: [{serviceAccount: app, level: Read}], objectLock: {mode: Compliance, days: 1}}`)},
			Want:   want{Fatal: true, Reason: "InvalidOrder", Says: []string{"replicationRoleArn", "podIdentity", "allow.complianceLock"}},
		},
		"NoOrder": {
			Reason: "An empty request is refused, not a panic.",
			Args:   []step{func(c *simulator.Cluster) { c.Remove(c.OrderID) }},
			Want:   want{Fatal: true, Reason: "InvalidOrder", Says: []string{"metadata.name"}},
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
	run(t, cases{
		"PassesOn": {
			Reason: "What earlier steps desired goes on, but they cannot make the order ready.",
			Args:   []step{earlier("queue")},
			Want:   want{Reason: "Creating", Keys: []string{"bucket", "queue"}, Fields: byKey{"order": `{status: {theirs: kept}}`, "queue": `{kind: Queue}`}},
		},
		"SameKey": {
			Reason: "Neither step's resource is silently lost.",
			Args:   []step{earlier("bucket")},
			Want:   want{Fatal: true, Reason: "InvalidSettings", Says: []string{"earlier step"}},
		},
		"NoLookupAnswered": {
			Reason: "A Crossplane that never answers a lookup must not be led to delete anything.",
			Args: []step{settle, spec(`retainOnDelete: true`), func(c *simulator.Cluster) {
				fn := c.Function
				c.Function = func(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
					req.RequiredResources = nil
					return fn(req)
				}
			}},
			Want: want{Ready: true, Reason: "Creating", Keys: settledKeys(), Fields: byKey{"bucket": retained}},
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
