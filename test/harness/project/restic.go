package project

// ResticCalls has the IAM action of each S3 call that a backup, its expiry and a restore make.
// make system holds the Jobs to this list, and make policies holds a schedule's grant on AWS to it.
var ResticCalls = map[string]string{
	"GetBucketLocation": "s3:GetBucketLocation", "ListObjectsV2": "s3:ListBucket",
	"HeadObject": "s3:GetObject", "GetObject": "s3:GetObject", "PutObject": "s3:PutObject", "DeleteObject": "s3:DeleteObject",
}

// OldRestic is the tool with which release 2 wrote its repositories.
const OldRestic = "conda/restic-0.18/bin/restic"
