package order

import (
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/fault"
)

// CheckAgainstRegion refuses what a bucket in a region cannot use. That is not
// always spec.region, because a bucket that exists cannot move.
func (s *Spec) CheckAgainstRegion(region string, faults *fault.List) {
	partition := aws.Partition(region)
	check := func(field, arn string, needsRegion bool) {
		switch parts := aws.SplitARN(arn); {
		case arn == "":
		case parts.Partition != partition:
			faults.Addf(field, "%s is in another partition of AWS than the bucket: use an ARN that starts with arn:%s:", fault.Quote(arn), partition)
		case needsRegion && parts.Region != region:
			faults.Addf(field, "%s is not in the bucket's region: use one in %s", fault.Quote(arn), region)
		}
	}
	for i, g := range s.Access {
		field := fault.Index("spec.access", i)
		check(field+".roleArn", g.RoleARN, false)
		check(field+".userArn", g.UserARN, false)
		check(field+".sourceArn", g.SourceARN, g.Service == LoadBalancerLogs)
	}
	for i, n := range s.Notifications {
		check(fault.Index("spec.notifications", i)+".targetArn", n.TargetARN, true)
	}
	if e := s.Encryption; e != nil {
		check("spec.encryption.kmsKeyArn", e.KMSKeyARN, true)
	}
	r := s.Replication
	if r == nil {
		return
	}
	check("spec.replication.bucketArn", r.BucketARN, false)
	check("spec.replication.kmsKeyArn", r.KMSKeyARN, false)
	switch {
	case s.ReplicaRegion() == region:
		faults.Addf("spec.replication.region", "%s is the bucket's own region: choose another", fault.Quote(r.Region))
	case r.Region != "" && aws.Partition(r.Region) != partition:
		faults.Addf("spec.replication.region", "%s is in another partition of AWS than the bucket: choose a region of %s", fault.Quote(r.Region), partition)
	}
}

func checkRegion(field, region string, faults *fault.List) {
	if !aws.IsRegion(region) {
		faults.Addf(field, "%s is not valid: %s", fault.Quote(region), aws.RegionRule)
	}
}
