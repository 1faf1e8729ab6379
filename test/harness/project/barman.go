package project

// ArchiveCalls has the IAM action of each S3 call that barman and a database's Jobs make.
// make system holds them to this list, and make policies holds the archive's grants on AWS to it.
var ArchiveCalls = map[string]string{
	"HeadBucket": "s3:ListBucket", "ListObjectsV2": "s3:ListBucket", "GetObject": "s3:GetObject",
	"PutObject": "s3:PutObject", "NewMultipartUpload": "s3:PutObject", "PutObjectPart": "s3:PutObject",
	"CompleteMultipartUpload": "s3:PutObject", "DeleteMultipleObjects": "s3:DeleteObject",
}
