package s3

import (
	"example.com/platform/function-objectbucket/internal/xr"
)

// The provider takes a 403 on HeadBucket for "does not exist".
const mayNotRead = "the provider's role lacks s3:ListBucket on it"

var remedies = xr.Remedies{
	{
		Signs:  []string{"cannot determine creation result"},
		Advice: "The provider was interrupted while it created this. The name is fixed, so the platform team can safely run: kubectl annotate {resource} crossplane.io/external-create-pending-",
	},
	xr.RemedyForHalfIdentity,
	xr.RemedyForSecret,
	{
		Signs: []string{
			"ExpiredToken", "InvalidClientTokenId", "InvalidAccessKeyId", "SignatureDoesNotMatch", "cached credentials",
			"retrieve credentials", "AssumeRole",
		},
		Advice: "The provider's credentials do not work. The bucket is not affected. Tell the platform team.",
	},
	xr.RemedyForConfig,
	{
		Signs:  []string{"BucketAlreadyOwnedByYou"},
		Advice: "The bucket exists in this account, but the provider cannot see it. Most likely " + mayNotRead + ", or a policy denies that. Tell the platform team.",
	},
	{
		Signs:  []string{"BucketAlreadyExists", "api error Forbidden"},
		Advice: "The name is taken by another AWS account, or the bucket is this account's and " + mayNotRead + ".",
		IfNew:  "If it is taken, set spec.retainOnDelete, delete this order and make one of another name.",
	},
	{
		Signs:  []string{"PermanentRedirect", "MovedPermanently", "AuthorizationHeaderMalformed"},
		Advice: "A bucket of this name is in another region.",
		IfNew:  "Set spec.retainOnDelete, delete this order and make it again with that region.",
	},
	{
		Signs: []string{"external resource does not exist"},
		Advice: "No such bucket is in this account and region, or " + mayNotRead +
			". The platform team can add that permission.",
		IfNew: "Also check spec.existingBucket and spec.region. Other values need a new order.",
	},
	{
		Signs:  []string{"BucketNotEmpty"},
		Advice: "Delete the bucket's objects and old versions, or set spec.retainOnDelete to keep it.",
	},
	{
		Signs:  []string{"Invalid principal"},
		Advice: "A role, user or account in spec.access or spec.policies does not exist. Create it, or remove its grant. Until then, no grant to a new role takes effect. After the fix, this error can take three minutes to clear.",
	},
	{
		Signs:  []string{"MalformedPolicy", "BlockPublicPolicy"},
		Advice: "S3 refuses a statement. If the order has spec.policies, the platform team must correct the setting policies. Until then, no new grant takes effect.",
	},
	{
		Signs:  []string{"Unable to validate the following destination"},
		Advice: "S3 cannot send to a target in spec.notifications. Check that it exists. Its own policy must let s3.amazonaws.com send to it for the bucket {name}, and so must the policy of its KMS key, if it has one. Until then, no new notification takes effect.",
	},
	{
		Signs:  []string{"Destination bucket must"},
		Advice: "The bucket in spec.replication.bucketArn must exist and have versioning. It needs Object Lock too, if this bucket has it. Ask its owner.",
	},
	{
		Signs:  []string{"InvalidBucketAclWithObjectOwnership"},
		Advice: "The bucket's ACL has a grant to another account or a group, so S3 cannot turn ACLs off. Give that access with spec.access, if it is still needed. Then ask the platform team to run: aws s3api put-bucket-acl --acl private --bucket {name}",
	},
	{
		Signs:  []string{"TooManyBuckets"},
		Advice: "The account has reached its quota of buckets. The platform team can ask AWS to raise it.",
	},
	{
		Signs:  []string{"InvalidTargetBucketForLogging"},
		Advice: "The platform team must correct the setting accessLogBuckets. A log bucket must be in the same account and region.",
	},
	xr.RemedyForOverload,
	xr.RemedyForDenial,
	xr.RemedyForPause,
}
