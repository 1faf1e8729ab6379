package minio

import "example.com/platform/function-objectbucket/internal/xr"

var remedies = xr.Remedies{
	{
		Signs:  []string{"credentials Secret"},
		Advice: "The platform team must create that Secret, or correct the ProviderConfig.",
	},
	{
		Signs:  []string{"cannot reach MinIO"},
		Advice: "The provider tries again. Until it gets through, no change takes effect, not even a removed grant. Tell the platform team.",
	},
	{
		Signs:  []string{"InvalidAccessKeyId", "SignatureDoesNotMatch"},
		Advice: "The provider's credentials do not work. The bucket and its keys are not affected. Tell the platform team.",
	},
	{
		Signs:  []string{"AccessDenied"},
		Advice: "The provider's user in MinIO lacks this permission. Tell the platform team.",
	},
	{
		Signs:  []string{"is not this User's"},
		Advice: "Delete or rename that Secret. If it is another order's, give the order or the service account another name.",
	},
	{
		Signs:  []string{"belongs to another owner"},
		Advice: "The order changes nothing in that bucket, and deleting the order is safe.",
		IfNew:  "For a bucket of its own, give the order another name.",
	},
	{
		Signs:  []string{"ProviderConfig"},
		Advice: "The platform team must create or correct that ProviderConfig. A corrected setting providerConfigRef applies only to new orders.",
	},
	{
		Signs:  []string{"external resource does not exist"},
		Advice: "The server has no such bucket.",
		IfNew:  "Check spec.existingBucket. Another value needs a new order.",
	},
	{
		Signs:  []string{"BucketNotEmpty"},
		Advice: "Delete the bucket's objects and old versions, or set spec.retainOnDelete to keep it.",
	},
	xr.RemedyForOverload,
	xr.RemedyForPause,
}
