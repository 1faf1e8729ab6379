package order

import (
	"regexp"

	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/fault"
)

var bucketARNPattern = regexp.MustCompile(`^arn:aws[a-z-]*:s3:::[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$`)

// ReplicaRegion returns the region of the order's own replica. It is "" if the
// order copies nothing, or copies to someone else's bucket.
func (s *Spec) ReplicaRegion() string {
	if r := s.Replication; r != nil && r.BucketARN == "" {
		return r.Region
	}
	return ""
}

func (r *Replication) check(faults *fault.List) {
	const field = "spec.replication"
	switch {
	case r.Region != "":
		checkRegion(field+".region", r.Region, faults)
	case r.BucketARN == "":
		faults.Addf(field+".region", "is missing: set it for a new replica, or set bucketArn and account for a bucket that exists")
	}
	switch {
	case r.BucketARN == "" && r.Account != "":
		faults.Addf(field+".account", "is only for a bucketArn: remove it")
	case r.BucketARN == "":
	case !bucketARNPattern.MatchString(r.BucketARN):
		faults.Addf(field+".bucketArn", "%s is not valid: write one bucket's ARN, such as arn:aws:s3:::name", fault.Quote(r.BucketARN))
	case r.Account == "":
		faults.Addf(field+".account", "is missing: write the account that has bucketArn")
	default:
		checkAccount(field+".account", r.Account, faults)
	}
	checkPrefix(field+".prefix", r.Prefix, faults)
	if _, known := storageClasses[r.StorageClass]; !known && r.StorageClass != "" && r.StorageClass != "STANDARD" {
		faults.Addf(field+".storageClass", "%s is not valid: write one of STANDARD, %s",
			fault.Quote(r.StorageClass), classOrder)
	}
	if r.KMSKeyARN == "" {
		return
	}
	checkKey(field+".kmsKeyArn", r.KMSKeyARN, faults)
	if r.Region != "" && aws.KeyRegion(r.KMSKeyARN) != r.Region {
		faults.Addf(field+".kmsKeyArn", "%s is not in the replica's region: use a key in %s", fault.Quote(r.KMSKeyARN), fault.Quote(r.Region))
	}
}
