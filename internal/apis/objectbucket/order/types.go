// Package order reads and checks an ObjectBucket. The XRD's schema is generated
// from the types and markers in this file.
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
// +kubebuilder:validation:XValidation:rule="!has(self.replication) || self.replication.region != self.region",message="is the bucket's own region: choose another",fieldPath=".replication.region"
// +kubebuilder:validation:XValidation:rule="!has(oldSelf.objectLock) || has(self.objectLock)",message="cannot be removed, because S3 keeps Object Lock for ever: you can lower its days",fieldPath=".objectLock"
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
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.exists_one(b, (has(a.roleArn) ? has(b.roleArn) && a.roleArn == b.roleArn : has(a.serviceAccount) ? has(b.serviceAccount) && a.serviceAccount == b.serviceAccount : !has(b.roleArn) && !has(b.serviceAccount)) && (has(a.prefix) && has(b.prefix) ? a.prefix == b.prefix : (!has(a.prefix) || size(a.prefix) == 0) && (!has(b.prefix) || size(b.prefix) == 0))))",message="two grants have the same grantee and prefix: keep one, with level ReadWrite if it needs both"
	Access []Grant `json:"access,omitempty"`

	// Which web pages may call the bucket from a browser. This grants no access.
	// +kubebuilder:validation:MaxItems=10
	CORS []CORSRule `json:"cors,omitempty"`

	// Protects every new version from deletion for a time. You cannot remove it later.
	ObjectLock *ObjectLock `json:"objectLock,omitempty"`

	// Sends object events to EventBridge.
	Events bool `json:"events,omitempty"`

	// Copies new objects to a replica bucket in another region.
	Replication *Replication `json:"replication,omitempty"`

	// Uses this bucket and creates none. The bucket is retained, unless
	// forceDestroy is set. The platform must list it in the setting importable.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule=`self.matches('^[a-z0-9][a-z0-9.-]+[a-z0-9]$') && !self.matches(r'\.\.|^([0-9]+\.){3}[0-9]+$|^(xn--|sthree-|amzn-s3-demo-)|(-s3alias|--ol-s3|\.mrap|--x-s3|--table-s3)$')`,message="write the bucket's name alone: 3 to 63 of a-z, 0-9, dots and hyphens, with no prefix or suffix that S3 reserves"
	ExistingBucket *string `json:"existingBucket,omitempty"`

	// Lets this API replace a bucket configuration that it did not write.
	TakeOver bool `json:"takeOver,omitempty"`
}

// A Region is an AWS region. Packaging replaces this list with REGIONS.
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

// Days are a time of at most a hundred years.
// +kubebuilder:validation:Minimum=1
// +kubebuilder:validation:Maximum=36500
type Days = int32

// Versioning applies to the whole bucket.
type Versioning struct {
	// False suspends versioning. Versions that exist stay until they expire.
	Enabled *bool `json:"enabled,omitempty"`

	// How long a replaced or deleted object can be restored.
	KeepOldVersionsDays *Days `json:"keepOldVersionsDays,omitempty"`
}

// A LifecycleRule acts on the objects under a prefix as they age.
// +kubebuilder:validation:XValidation:rule="has(self.expireAfterDays) || (has(self.transitions) && size(self.transitions) > 0)",message="does nothing: add transitions or expireAfterDays"
// +kubebuilder:validation:XValidation:rule="!has(self.expireAfterDays) || !has(self.transitions) || self.transitions.all(t, t.afterDays < self.expireAfterDays)",message="must come after every transition: raise it",fieldPath=".expireAfterDays"
type LifecycleRule struct {
	// The start of the keys that the rule covers. The default is all objects.
	Prefix Prefix `json:"prefix,omitempty"`

	// Moves to cheaper storage classes.
	// +kubebuilder:validation:MaxItems=6
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.exists_one(b, a.storageClass == b.storageClass) && self.exists_one(b, a.afterDays == b.afterDays))",message="two transitions share a class or a day: keep one"
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.all(b, a.afterDays >= b.afterDays || a.storageClass == 'STANDARD_IA' && b.storageClass != 'STANDARD_IA' || a.storageClass == 'INTELLIGENT_TIERING' && b.storageClass in ['ONEZONE_IA', 'GLACIER_IR'] || a.storageClass != 'DEEP_ARCHIVE' && b.storageClass in ['GLACIER', 'DEEP_ARCHIVE']))",message="classes only go down: STANDARD_IA, INTELLIGENT_TIERING, ONEZONE_IA or GLACIER_IR, GLACIER, DEEP_ARCHIVE"
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.all(b, a.afterDays >= b.afterDays || b.afterDays - a.afterDays >= (a.storageClass in ['STANDARD_IA', 'ONEZONE_IA'] ? 30 : a.storageClass in ['GLACIER_IR', 'GLACIER'] ? 90 : 1)))",message="objects must stay 30 days in STANDARD_IA or ONEZONE_IA and 90 in GLACIER_IR or GLACIER: raise the next afterDays"
	Transitions []Transition `json:"transitions,omitempty"`

	// The age at which objects are deleted.
	ExpireAfterDays *Days `json:"expireAfterDays,omitempty"`
}

// A Transition moves objects to a cheaper storage class.
// +kubebuilder:validation:XValidation:rule="self.afterDays >= 30 || !(self.storageClass in ['STANDARD_IA', 'ONEZONE_IA'])",message="S3 moves objects to an Infrequent Access class after 30 days at the earliest: write 30 or more",fieldPath=".afterDays"
type Transition struct {
	// The age at which objects move.
	// +required
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=36500
	AfterDays *int32 `json:"afterDays"`

	// The storage class to move to, as AWS names it.
	// +required
	// +kubebuilder:validation:Enum=STANDARD_IA;INTELLIGENT_TIERING;ONEZONE_IA;GLACIER_IR;GLACIER;DEEP_ARCHIVE
	// +kubebuilder:validation:MaxLength=19
	StorageClass string `json:"storageClass"`
}

// A Grant gives one service account or role access to objects.
// +kubebuilder:validation:XValidation:rule="has(self.serviceAccount) != has(self.roleArn)",message="set either serviceAccount or roleArn"
type Grant struct {
	// A service account of the order's namespace, through EKS Pod Identity.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule=`self.matches(r'^[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*$')`,message="write the name of a service account in the order's namespace"
	ServiceAccount string `json:"serviceAccount,omitempty"`

	// An IAM role that exists, in an account that the platform trusts.
	// +kubebuilder:validation:MaxLength=640
	// +kubebuilder:validation:XValidation:rule=`self.matches(r'^arn:aws[a-z-]*:iam::[0-9]{12}:role/([\w+=,.@-]+/)*[\w+=,.@-]+$')`,message="write one role's ARN, such as arn:aws:iam::111122223333:role/name"
	RoleARN string `json:"roleArn,omitempty"`

	// Read gets and lists objects. Write uploads them. ReadWrite does both, and deletes them.
	// +required
	Level Level `json:"level"`

	// The start of the keys that the grant covers. The default is all objects.
	Prefix Prefix `json:"prefix,omitempty"`
}

// A Level is how much a Grant allows.
// +kubebuilder:validation:Enum=Read;Write;ReadWrite
type Level string

// The levels of access.
const (
	Read      Level = "Read"
	Write     Level = "Write"
	ReadWrite Level = "ReadWrite"
)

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

// Replication copies objects to a second bucket.
type Replication struct {
	// The replica's region. If you change it, the earlier replica stays.
	// +required
	Region Region `json:"region"`
}

// Status is what the provider reports.
type Status struct {
	// The bucket's ARN.
	ARN string `json:"arn,omitempty"`

	// The bucket's name.
	BucketName string `json:"bucketName,omitempty"`

	// The bucket's region.
	Region string `json:"region,omitempty"`

	// The ARN of the replica that objects are copied to.
	ReplicaARN string `json:"replicaArn,omitempty"`

	// What deleting the order would do now: Retain the bucket, Delete it if it
	// is empty, or Purge it with all its objects.
	OnDelete OnDelete `json:"onDelete,omitempty"`

	// The AWS Security Hub controls for S3, judged from the confirmed
	// configuration. This is not a result from AWS.
	SecurityControls *SecurityControls `json:"securityControls,omitempty"`

	// The parts of the configuration that are switched off, but not deleted yet.
	// It has the name of each object, by resource key.
	Removing map[string]string `json:"removing,omitempty"`

	// The objects, as kind/name, that a restored order refers to and that have
	// not arrived yet.
	Awaiting []string `json:"awaiting,omitempty"`

	// The generation of the order that is provisioned. It is absent while
	// Provisioned is false. The generation on Crossplane's own conditions can
	// be newer than what was composed.
	ProvisionedGeneration int64 `json:"provisionedGeneration,omitempty"`
}

// OnDelete is what deletion does to a bucket.
// +kubebuilder:validation:Enum=Retain;Delete;Purge
type OnDelete string

// What can happen to a bucket, from the safest.
const (
	Retain OnDelete = "Retain"
	Delete OnDelete = "Delete"
	Purge  OnDelete = "Purge"
)

// SecurityControls are Security Hub's control IDs.
type SecurityControls struct {
	// The controls that the confirmed configuration meets.
	Met []string `json:"met"`

	// The controls that it does not meet.
	Unmet []string `json:"unmet"`
}
