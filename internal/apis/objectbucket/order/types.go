// Package order reads and checks an ObjectBucket. The XRD's schema is generated
// from the types and markers in the files named types. tools/xrd expands partitionOf.
// +groupName=platform.example.com
// +versionName=v1alpha1
// +kubebuilder:validation:Optional
package order

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// An ObjectBucket is an order for an S3 bucket.
// +kubebuilder:object:root=true
// +kubebuilder:printcolumn:name=BUCKET,type=string,JSONPath=`.status.bucketName`
// +kubebuilder:printcolumn:name=REGION,type=string,JSONPath=`.status.region`
// +kubebuilder:printcolumn:name=ON-DELETE,type=string,JSONPath=`.status.onDelete`
// +kubebuilder:printcolumn:name=STATE,type=string,JSONPath=`.status.conditions[?(@.type=="Provisioned")].reason`
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.spec.existingBucket) || has(self.spec.existingBucket) && self.spec.existingBucket == oldSelf.spec.existingBucket",message="cannot be changed or removed: make a new order for another bucket",fieldPath=".spec.existingBucket"
// +kubebuilder:validation:XValidation:rule="has(oldSelf.spec.existingBucket) || !has(self.spec.existingBucket) || has(oldSelf.status) && has(oldSelf.status.arn) && oldSelf.status.arn.endsWith(':::' + self.spec.existingBucket)",message="can be added only as the name in status.bucketName: make a new order for another bucket",fieldPath=".spec.existingBucket"
type ObjectBucket struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What the team asks for.
	// +required
	Spec Spec `json:"spec"`

	// What the provider reports.
	Status Status `json:"status,omitempty"`
}

// Spec is what a team asks for.
// +kubebuilder:validation:XValidation:rule="!self.?forceDestroy.orValue(false) || !(self.?retainOnDelete.orValue(false) || self.?deletionProtection.orValue(false) || has(self.objectLock))",message="cannot be used with retainOnDelete, deletionProtection or objectLock: remove forceDestroy, or remove those fields",fieldPath=".forceDestroy"
// +kubebuilder:validation:XValidation:rule="self.?versioning.?enabled.orValue(true) || !(has(self.objectLock) || has(self.replication))",message="objectLock and replication need versioning: set it to true",fieldPath=".versioning.enabled"
// +kubebuilder:validation:XValidation:rule="!has(self.replication) || has(self.replication.bucketArn) || !has(self.replication.region) || self.replication.region != self.region",message="is the bucket's own region: choose another",fieldPath=".replication.region"
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.objectLock) || has(self.objectLock)",message="cannot be removed, because S3 keeps Object Lock for ever: you can lower its days",fieldPath=".objectLock"
// +kubebuilder:validation:XValidation:rule="!self.?forceDestroy.orValue(false) || !has(self.network)",message="cannot be used with network, because the provider could not delete the objects: remove one of the two",fieldPath=".forceDestroy"
// +kubebuilder:validation:XValidation:rule="!has(self.encryption) || self.encryption.kmsKeyArn.contains(':kms:' + self.region + ':')",message="is not in the bucket's region: use a key of that region",fieldPath=".encryption.kmsKeyArn"
// +kubebuilder:validation:XValidation:rule="!has(self.encryption) || !has(self.access) || self.access.all(g, !has(g.service) || !(g.service in ['LoadBalancerLogs', 'S3AccessLogs']))",message="cannot be used, because LoadBalancerLogs and S3AccessLogs cannot write to KMS: remove it, or use another bucket for the logs",fieldPath=".encryption.kmsKeyArn"
// +kubebuilder:validation:XValidation:rule="!has(self.objectLock) || !has(self.access) || self.access.all(g, !has(g.service) || g.service != 'S3AccessLogs')",message="S3 delivers no access logs to a bucket with objectLock: use another bucket for S3AccessLogs",fieldPath=".access"
// +kubebuilder:validation:XValidation:rule="!has(self.access) || self.access.all(g, !has(g.service) || !has(g.sourceArn) || g.service != 'LoadBalancerLogs' || g.sourceArn.contains(':' + self.region + ':'))",message="a load balancer writes only to a bucket of its own region: correct the region in sourceArn",fieldPath=".access"
// +kubebuilder:validation:XValidation:rule="!has(self.notifications) || self.notifications.all(n, n.targetArn.contains(':' + self.region + ':'))",message="S3 notifies only targets in the bucket's region: correct the region in targetArn",fieldPath=".notifications"
// +kubebuilder:validation:XValidation:rule="!has(self.access) || ['arn:' + partitionOf(self.region) + ':'].all(p, self.access.all(g, (!has(g.roleArn) || g.roleArn.startsWith(p)) && (!has(g.userArn) || g.userArn.startsWith(p)) && (!has(g.sourceArn) || g.sourceArn.startsWith(p))))",message="a grantee is in another partition of AWS than the bucket: use an ARN of the region's partition",fieldPath=".access"
// +kubebuilder:validation:XValidation:rule="!has(self.notifications) || ['arn:' + partitionOf(self.region) + ':'].all(p, self.notifications.all(n, n.targetArn.startsWith(p)))",message="a targetArn is in another partition of AWS than the bucket: use an ARN of the region's partition",fieldPath=".notifications"
// +kubebuilder:validation:XValidation:rule="!has(self.encryption) || ['arn:' + partitionOf(self.region) + ':'].all(p, self.encryption.kmsKeyArn.startsWith(p))",message="kmsKeyArn is in another partition of AWS than the bucket: use an ARN of the region's partition",fieldPath=".encryption"
// +kubebuilder:validation:XValidation:rule="!has(self.replication) || ['arn:' + partitionOf(self.region) + ':'].all(p, (!has(self.replication.bucketArn) || self.replication.bucketArn.startsWith(p)) && (!has(self.replication.kmsKeyArn) || self.replication.kmsKeyArn.startsWith(p)))",message="bucketArn or kmsKeyArn is in another partition of AWS than the bucket: use an ARN of the region's partition",fieldPath=".replication"
// +kubebuilder:validation:XValidation:rule="!has(self.replication) || !has(self.replication.region) || partitionOf(self.region) == partitionOf(self.replication.region)",message="is in another partition of AWS than the bucket: choose another",fieldPath=".replication.region"
type Spec struct {
	// Who pays: 4 to 6 digits, in quotes. It becomes the tag cost-center.
	// +required
	// +kubebuilder:validation:MaxLength=6
	// +kubebuilder:validation:XValidation:rule="self.matches('^[0-9]{4,6}$')",message="write 4 to 6 digits in quotes"
	CostCenter string `json:"costCenter"`

	// The bucket's region. You cannot change it later.
	// +kubebuilder:default=eu-central-1
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="cannot be changed, because a bucket cannot move: make a new order in the other region and copy the objects"
	Region Region `json:"region,omitempty"`

	// Keeps the bucket and its configuration when the order is deleted.
	// +kubebuilder:default=false
	RetainOnDelete bool `json:"retainOnDelete,omitempty"`

	// Refuses to delete the order or its namespace. It also retains the bucket.
	DeletionProtection bool `json:"deletionProtection,omitempty"`

	// Deleting the order also deletes every object. The platform must allow this.
	ForceDestroy bool `json:"forceDestroy,omitempty"`

	// Extra tags. You cannot use a key that belongs to the platform, the provider or AWS.
	// +kubebuilder:validation:MaxProperties=43
	// +kubebuilder:validation:XValidation:rule="self.all(k, !k.matches('^(?i:aws:.*|cost-center|managed-by|objectbucket(-installation)?|crossplane-(kind|name|providerconfig))$'))",message="a key belongs to the platform, the provider or AWS (cost-center, managed-by, objectbucket, objectbucket-installation, crossplane-kind, crossplane-name, crossplane-providerconfig, aws:...): choose another"
	// +kubebuilder:validation:XValidation:rule=`self.all(k, k.matches(r'^[\p{L}\p{N}\p{Z}_.:/=+@-]{1,128}$'))`,message="a key is not valid: use 1 to 128 letters, digits, spaces and _.:/=+-@"
	Tags map[string]TagValue `json:"tags,omitempty"`

	// Whether S3 keeps replaced and deleted objects. The platform sets the default.
	Versioning *Versioning `json:"versioning,omitempty"`

	// Rules that move objects to cheaper storage or delete them.
	// +kubebuilder:validation:MaxItems=20
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.exists_one(b, (has(a.prefix) && has(b.prefix) ? a.prefix == b.prefix : (!has(a.prefix) || size(a.prefix) == 0) && (!has(b.prefix) || size(b.prefix) == 0))))",message="two rules have the same prefix: merge them"
	// +kubebuilder:validation:XValidation:rule="self.all(wide, !has(wide.expireAfterDays) || self.all(narrow, !has(narrow.prefix) || has(wide.prefix) && !narrow.prefix.startsWith(wide.prefix) || (!has(narrow.expireAfterDays) || narrow.expireAfterDays <= wide.expireAfterDays) && (!has(narrow.transitions) || narrow.transitions.all(t, t.afterDays < wide.expireAfterDays))))",message="a rule would delete objects sooner than a rule with a narrower prefix says, because the earliest expiry wins: raise its expireAfterDays or narrow its prefix"
	Lifecycle []LifecycleRule `json:"lifecycle,omitempty"`

	// Who may read and write objects.
	// +kubebuilder:validation:MaxItems=20
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.exists_one(b, (has(a.serviceAccount) ? has(b.serviceAccount) && a.serviceAccount == b.serviceAccount : !has(b.serviceAccount)) && (has(a.__namespace__) ? has(b.__namespace__) && a.__namespace__ == b.__namespace__ : !has(b.__namespace__)) && (has(a.roleArn) ? has(b.roleArn) && a.roleArn == b.roleArn : !has(b.roleArn)) && (has(a.userArn) ? has(b.userArn) && a.userArn == b.userArn : !has(b.userArn)) && (has(a.account) ? has(b.account) && a.account == b.account : !has(b.account)) && (has(a.organizationPath) ? has(b.organizationPath) && a.organizationPath == b.organizationPath : !has(b.organizationPath)) && (has(a.sourceAccount) ? has(b.sourceAccount) && a.sourceAccount == b.sourceAccount : !has(b.sourceAccount)) && (has(a.sourceArn) ? has(b.sourceArn) && a.sourceArn == b.sourceArn : !has(b.sourceArn)) && (has(a.prefix) && has(b.prefix) ? a.prefix == b.prefix : (!has(a.prefix) || size(a.prefix) == 0) && (!has(b.prefix) || size(b.prefix) == 0))))",message="two grants have the same grantee and prefix: keep one, with level ReadWrite if it needs both"
	Access []Grant `json:"access,omitempty"`

	// Limits where objects can be reached from.
	Network *Network `json:"network,omitempty"`

	// Adds statements that the platform has reviewed to the bucket's policy. The
	// names are those of the setting policies.
	// +kubebuilder:validation:MaxItems=10
	// +kubebuilder:validation:items:MaxLength=63
	// +kubebuilder:validation:items:XValidation:rule="self.matches('^[a-z0-9]([a-z0-9-]*[a-z0-9])?$')",message="write a name from the setting policies"
	// +listType=set
	Policies []string `json:"policies,omitempty"`

	// Encrypts this bucket with a key of its own.
	Encryption *Encryption `json:"encryption,omitempty"`

	// Which web pages may call the bucket from a browser. This grants no access.
	// +kubebuilder:validation:MaxItems=10
	CORS []CORSRule `json:"cors,omitempty"`

	// Protects every new version from deletion for a time. You cannot remove it later.
	ObjectLock *ObjectLock `json:"objectLock,omitempty"`

	// Sends object events to EventBridge.
	Events bool `json:"events,omitempty"`

	// Sends object events to queues, topics or functions.
	// +kubebuilder:validation:MaxItems=10
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.exists_one(b, a.events.exists(e, e in b.events) && (!has(a.prefix) || !has(b.prefix) || a.prefix.startsWith(b.prefix) || b.prefix.startsWith(a.prefix)) && (!has(a.suffix) || !has(b.suffix) || a.suffix.endsWith(b.suffix) || b.suffix.endsWith(a.suffix))))",message="two notifications match the same event of the same object, which S3 refuses: give them different events, prefixes or suffixes"
	Notifications []Notification `json:"notifications,omitempty"`

	// Copies new objects to a replica in another region, or to a bucket that exists.
	Replication *Replication `json:"replication,omitempty"`

	// Sends request metrics to CloudWatch.
	Metrics bool `json:"metrics,omitempty"`

	// Writes a list of all objects to the platform's inventory bucket, Daily or Weekly.
	// +kubebuilder:validation:Enum=Daily;Weekly
	Inventory string `json:"inventory,omitempty"`

	// Uses this bucket and creates none. The bucket is retained, unless
	// forceDestroy is set. The platform must list it in the setting importable.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule=`self.matches('^[a-z0-9][a-z0-9.-]+[a-z0-9]$') && !self.matches(r'\.\.|^([0-9]+\.){3}[0-9]+$|^(xn--|sthree-|amzn-s3-demo-)|(-s3alias|--ol-s3|\.mrap|--x-s3|--table-s3)$')`,message="write the bucket's name alone: 3 to 63 of a-z, 0-9, dots and hyphens, with no prefix or suffix that S3 reserves"
	ExistingBucket *string `json:"existingBucket,omitempty"`

	// Lets this API replace a bucket configuration that it did not write.
	TakeOver bool `json:"takeOver,omitempty"`
}

// A Region is an AWS region. The chart replaces this list with its regions.
// +kubebuilder:validation:Enum=eu-central-1;eu-west-1
type Region = string

// A TagValue is up to 256 letters, digits, spaces and _.:/=+-@.
// +kubebuilder:validation:MaxLength=256
// +kubebuilder:validation:XValidation:rule=`self.matches(r'^[\p{L}\p{N}\p{Z}_.:/=+@-]*$')`,message="use only letters, digits, spaces and _.:/=+-@"
type TagValue = string

// A Prefix is the literal start of an object's key.
// +kubebuilder:validation:MaxLength=512
// +kubebuilder:validation:XValidation:rule=`!self.matches(r'^/|\*|\p{Cc}')`,message="write the literal start of the keys, such as logs/, with no leading slash, * or control character"
type Prefix = string

// An Account is an AWS account's ID: twelve digits, in quotes.
// +kubebuilder:validation:MaxLength=12
// +kubebuilder:validation:XValidation:rule="self.matches('^[0-9]{12}$')",message="write 12 digits in quotes"
type Account = string

// A KeyARN is the ARN of a KMS key.
// +kubebuilder:validation:MaxLength=256
// +kubebuilder:validation:XValidation:rule=`self.matches(r'^arn:aws[a-z-]*:kms:[a-z0-9-]+:[0-9]{12}:key/[\w-]+$')`,message="write the ARN of a KMS key, not an alias"
type KeyARN = string

// Days are a time of at most a hundred years.
// +kubebuilder:validation:Minimum=1
// +kubebuilder:validation:Maximum=36500
type Days = int32

// A CORSRule lets pages of some origins call the bucket.
type CORSRule struct {
	// Origins such as https://app.example.com, each with at most one *.
	// +required
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=20
	// +kubebuilder:validation:items:MaxLength=255
	// +kubebuilder:validation:items:XValidation:rule=`self.matches(r'^(\*|[a-z][a-z0-9+.-]*://([a-z0-9.*_-]+|\[[0-9a-f:]+\])(:[0-9*]+)?)$') && !self.matches(r'\*.*\*')`,message="write * or scheme://host[:port] in lower case, with no path and at most one *"
	// +listType=set
	Origins []string `json:"origins"`

	// The HTTP methods that those pages may use.
	// +required
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=5
	// +kubebuilder:validation:items:Enum=GET;HEAD;PUT;POST;DELETE
	// +listType=set
	Methods []string `json:"methods"`

	// The headers that those pages may send, each with at most one *.
	// +kubebuilder:validation:MaxItems=20
	// +kubebuilder:validation:items:MaxLength=255
	// +kubebuilder:validation:items:XValidation:rule=`self.matches(r'^[\w.*-]+$') && !self.matches(r'\*.*\*')`,message="write one header's name, with at most one *"
	// +listType=set
	Headers []string `json:"headers,omitempty"`

	// The response headers that their scripts may read.
	// +kubebuilder:validation:MaxItems=20
	// +kubebuilder:validation:items:MaxLength=255
	// +kubebuilder:validation:items:XValidation:rule=`self.matches(r'^[\w.-]+$')`,message="write one header's name, without *"
	// +listType=set
	ExposeHeaders []string `json:"exposeHeaders,omitempty"`

	// How long a browser may remember the answer to its preflight request.
	// +kubebuilder:validation:Minimum=0
	MaxAgeSeconds int32 `json:"maxAgeSeconds,omitempty"`
}

// ObjectLock protects versions from deletion.
type ObjectLock struct {
	// An administrator can remove a Governance lock. Nobody can remove a
	// Compliance lock, and the platform must allow that mode.
	// +required
	Mode LockMode `json:"mode"`

	// How long each new version is locked.
	// +required
	Days Days `json:"days"`
}

// A LockMode says who can remove a lock.
// +kubebuilder:validation:Enum=Governance;Compliance
type LockMode string

// The modes of Object Lock.
const (
	Governance LockMode = "Governance"
	Compliance LockMode = "Compliance"
)

// Encryption selects a bucket's key.
type Encryption struct {
	// A key in the bucket's region. It must match the setting allowedKmsKeys.
	// +required
	KMSKeyARN KeyARN `json:"kmsKeyArn"`
}

// A Notification sends some of a bucket's events to one target.
type Notification struct {
	// An SQS queue, SNS topic or Lambda function, in the bucket's region and in an
	// account that the platform trusts. Its own policy must let S3 send to it.
	// +required
	// +kubebuilder:validation:MaxLength=320
	// +kubebuilder:validation:XValidation:rule=`self.matches(r'^arn:aws[a-z-]*:((sqs|sns):[a-z0-9-]+:[0-9]{12}:[\w-]+|lambda:[a-z0-9-]+:[0-9]{12}:function:[\w-]+(:[\w-]+)?)$')`,message="write the ARN of an SQS queue, an SNS topic or a Lambda function. S3 cannot send to FIFO queues and topics"
	TargetARN string `json:"targetArn"`

	// Created, Removed, or Restored from an archive class.
	// +required
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=3
	// +kubebuilder:validation:items:MaxLength=8
	// +kubebuilder:validation:items:Enum=Created;Removed;Restored
	// +listType=set
	Events []string `json:"events"`

	// The start of the keys. The default is all objects.
	Prefix Prefix `json:"prefix,omitempty"`

	// The end of the keys, such as .jpg.
	// +kubebuilder:validation:MaxLength=256
	// +kubebuilder:validation:XValidation:rule=`!self.matches(r'\*|\p{Cc}')`,message="write the literal end of the keys, such as .jpg, with no * or control character"
	Suffix string `json:"suffix,omitempty"`
}

// Replication copies objects to a second bucket.
// +kubebuilder:validation:XValidation:rule="has(self.region) || has(self.bucketArn)",message="set region for a new replica, or bucketArn and account for a bucket that exists"
// +kubebuilder:validation:XValidation:rule="has(self.bucketArn) == has(self.account)",message="bucketArn and account go together: set both or neither",fieldPath=".account"
// +kubebuilder:validation:XValidation:rule="!has(self.region) || !has(self.kmsKeyArn) || self.kmsKeyArn.contains(':kms:' + self.region + ':')",message="is not in the replica's region: use a key of that region",fieldPath=".kmsKeyArn"
type Replication struct {
	// The replica's region. If you change it, the earlier replica stays. With
	// bucketArn it is optional, and says where that bucket is.
	Region Region `json:"region,omitempty"`

	// Copies to this bucket, and creates no replica. It must match the setting replicationTargets.
	// +kubebuilder:validation:MaxLength=100
	// +kubebuilder:validation:XValidation:rule="self.matches('^arn:aws[a-z-]*:s3:::[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$')",message="write one bucket's ARN, such as arn:aws:s3:::name"
	BucketARN string `json:"bucketArn,omitempty"`

	// The account that has bucketArn. It owns the copies, and the platform must trust it.
	Account Account `json:"account,omitempty"`

	// The start of the keys to copy. The default is all objects.
	Prefix Prefix `json:"prefix,omitempty"`

	// The storage class of the copies. The default is that of each object.
	// +kubebuilder:validation:Enum=STANDARD;STANDARD_IA;INTELLIGENT_TIERING;ONEZONE_IA;GLACIER_IR;GLACIER;DEEP_ARCHIVE
	StorageClass string `json:"storageClass,omitempty"`

	// The key for the copies, in their region. It must match the setting allowedKmsKeys.
	KMSKeyARN KeyARN `json:"kmsKeyArn,omitempty"`
}
