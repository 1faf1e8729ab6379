package order

import "example.com/platform/function-objectbucket/internal/xr"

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
	// +kubebuilder:validation:Enum=Retain;Delete;Purge
	OnDelete xr.OnDelete `json:"onDelete,omitempty"`

	// The AWS Security Hub controls for S3, judged from the confirmed
	// configuration. This is not a result from AWS.
	SecurityControls *SecurityControls `json:"securityControls,omitempty"`

	// The parts of the configuration that are switched off, but not deleted yet.
	// It has the name of each object, by resource key.
	Removing map[string]string `json:"removing,omitempty"`

	// The objects, as kind/name, that a restored order refers to and that have
	// not arrived yet.
	Awaiting []string `json:"awaiting,omitempty"`

	xr.Generations `json:",inline"`
}

// SecurityControls are Security Hub's control IDs.
type SecurityControls struct {
	// The controls that the confirmed configuration meets.
	Met []string `json:"met"`

	// The controls that it does not meet.
	Unmet []string `json:"unmet"`

	// What each control asks for, and what turns it on.
	// ---
	// The API server fills this in. If the function did, an older XRD would refuse the whole status.
	// +kubebuilder:default={"S3.2": "No public reading. The baseline does this.", "S3.3": "No public writing. The baseline does this.", "S3.5": "Requests need TLS. The baseline does this.", "S3.6": "No other account administers the bucket. The baseline does this.", "S3.7": "Another region has a copy. spec.replication does this.", "S3.8": "Public access is blocked. The baseline does this.", "S3.9": "Access is logged. The setting accessLogBuckets does this.", "S3.10": "Versions have a lifecycle. The baseline does this.", "S3.11": "Events are sent. spec.events or spec.notifications does this.", "S3.12": "ACLs are off. The baseline does this.", "S3.13": "The bucket has a lifecycle. The baseline does this.", "S3.14": "Versioning is on. The baseline does this.", "S3.15": "Object Lock is on. spec.objectLock does this.", "S3.17": "KMS encrypts the objects. spec.encryption or the setting kmsKeys does this."}
	Meanings map[string]string `json:"meanings,omitempty"`
}
