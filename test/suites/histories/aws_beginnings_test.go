package histories

import (
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

const (
	someGrants = `access: [{serviceAccount: a, level: Read}, {roleArn: "arn:aws:iam::444455556666:role/r", level: Write}]`
	replicated = `replication: {region: eu-west-1, bucketArn: null, account: null, kmsKeyArn: null}`
	withCORS   = `{cors: [{origins: ["*"], methods: [GET]}], ` + someGrants + `}`

	auditor = "arn:aws:iam::999999999999:role/auditor"
	ownKey  = "arn:aws:kms:eu-central-1:111122223333:key/own"
	queue   = "arn:aws:sqs:eu-central-1:444455556666:q"

	otherGrants = `access: [{serviceAccount: a, namespace: team-c, level: Read},
  {userArn: "arn:aws:iam::444455556666:user/u", level: Write}, {account: "444455556666", level: Read},
  {organizationPath: o-a1b2c3d4e5/r-ab12/, level: Read, prefix: a/}, {service: CloudTrail,
  sourceArn: "arn:aws:cloudtrail:eu-west-1:444455556666:trail/t", level: Write}]`
	notified  = `notifications: [{targetArn: "` + queue + `", events: [Created]}]`
	toVault   = `replication: {region: null, bucketArn: "arn:aws:s3:::vault", account: "444455556666", kmsKeyArn: "arn:aws:kms:eu-west-1:444455556666:key/own"}`
	encrypted = `encryption: {kmsKeyArn: "` + ownKey + `"}`
	limited   = `network: {vpcEndpoints: [vpce-0a1b2c3d]}`
)

var (
	awsPrepared = kube.YAML(`
installation: one
regions: [eu-central-1, eu-west-1, eu-north-1]
podIdentity: {roleArn: "arn:aws:iam::111122223333:role/pods", clusterArn: "arn:aws:eks:eu-central-1:111122223333:cluster/c"}
replicationRoleArn: arn:aws:iam::111122223333:role/replication
trustedAccounts: ["444455556666"]
allow: {forceDestroy: true, complianceLock: true, otherNamespaces: true}
trustedOrganizations: [o-a1b2c3d4e5]
allowedKmsKeys: ["arn:aws:kms:*:key/own"]
replicationTargets: ["arn:aws:s3:::vault"]
inventoryBuckets: {eu-central-1: inventories}
policies:
  auditors: [{Effect: Allow, Principal: {AWS: "` + auditor + `"}, Action: s3:GetObject, Resource: $(bucketArn)/*}]
  no-acls: [{Effect: Deny, Principal: "*", Action: s3:PutObjectAcl, Resource: $(bucketArn)/*}]
importable: ["*"]
baseline: Hardened
tenants: null
typo: null`)

	templateConfig = kube.YAML(`{apiVersion: aws.m.upbound.io/v1beta1, kind: ClusterProviderConfig, metadata: {name: default}}`)
	templateBucket = kube.YAML(`{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, metadata: {name: reports-a4f2},
  spec: {forProvider: {region: eu-central-1}}}`)
	templateBlock = kube.YAML(`{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: BucketPublicAccessBlock, metadata: {name: reports-77c1},
  spec: {forProvider: {region: eu-central-1, bucket: reports-a4f2, blockPublicAcls: true}}}`)
	templateUsage = kube.YAML(`{apiVersion: protection.crossplane.io/v1beta1, kind: Usage, metadata: {name: reports-9d3e}}`)
)

func fromTemplate(key string, second *structpb.Struct) setUp {
	return func(c *simulator.Cluster) {
		c.Put(templateConfig)
		c.Adopt("bucket", templateBucket)
		if second != nil {
			c.Adopt(key, second)
		}
		c.ProvideAll()
	}
}

var awsBeginnings = []beginning{
	{"a settled order", settled(``, someGrants)},
	{"a replicated order that purges", settled(``, `{forceDestroy: true, `+replicated+`}`)},
	{
		"an order that shares all that it can",
		settled(``,
			`{policies: [auditors, no-acls], metrics: true, inventory: Daily, `+strings.Join([]string{otherGrants, notified, toVault, encrypted, limited}, ", ")+`}`),
	},
	{"a new order", func(*simulator.Cluster) {}},
	{"a replicated order without an installation", settled(`installation: null`, `{retainOnDelete: true, `+someGrants+`, `+replicated+`}`)},
	{"a taken-over import", settled(``, `{existingBucket: legacy, takeOver: true, `+someGrants+`}`)},
	{"a taken-over import without an installation", settled(`installation: null`, `{existingBucket: legacy, takeOver: true, `+someGrants+`}`)},
	{"a new import", func(c *simulator.Cluster) { c.EditSpec(kube.YAML(`existingBucket: legacy`)) }},
	{"no baseline", settled(`baseline: None`, `{versioning: {enabled: true}, `+someGrants+`}`)},
	{"two orders with one label", withNeighbour(1, "team-a", "media", sharedLabel, withCORS, settled(``, ``))},
	{"one name in two namespaces", withNeighbour(2, "team-b", "reports", nil, withCORS, settled(``, someGrants))},
	{"a template's bucket", fromTemplate("", nil)},
	{"a template's bucket and block", fromTemplate("public-access-block", templateBlock)},
	{"a template's block under its own key", fromTemplate("block", templateBlock)},
	{"a template's Usage", fromTemplate("guard", templateUsage)},
}
