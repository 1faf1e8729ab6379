package order

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/fault"
)

// The checks repeat the XRD's, since render and preview have no API server.
const (
	maxName   = 63
	maxDays   = 36500
	maxPrefix = 512
)

var costCenterPattern = regexp.MustCompile(`^[0-9]{4,6}$`)

// IsCostCenter reports whether s has the form of a cost centre.
func IsCostCenter(s string) bool { return costCenterPattern.MatchString(s) }

// CheckDays checks a span of days, if it is set.
func CheckDays(field string, days *Days, faults *fault.List) {
	if days != nil && (*days < 1 || *days > maxDays) {
		faults.Addf(field, "%d is out of range: write 1 to %d days", *days, maxDays)
	}
}

func (o *Order) check(faults *fault.List) {
	if len(o.Name) > maxName || len(validation.IsDNS1123Subdomain(o.Name)) > 0 {
		faults.Addf("metadata.name", "%s is not valid: use 1 to %d of a-z, 0-9 and inner hyphens and dots", fault.Quote(o.Name), maxName)
	}
	if len(validation.IsDNS1123Label(o.Namespace)) > 0 {
		faults.Addf("metadata.namespace", "%s is not valid: write the name of the team's namespace", fault.Quote(o.Namespace))
	}

	s := &o.Spec
	switch {
	case s.CostCenter == "":
		faults.Addf("spec.costCenter", `is missing: write 4 to 6 digits in quotes, such as "4711"`)
	case !IsCostCenter(s.CostCenter):
		faults.Addf("spec.costCenter", "%s is not valid: write 4 to 6 digits in quotes", fault.Quote(s.CostCenter))
	}
	checkRegion("spec.region", s.Region, faults)
	tags.Check("spec.tags", s.Tags, faults)
	if s.ForceDestroy && (s.RetainOnDelete || s.DeletionProtection || s.ObjectLock != nil) {
		faults.Addf("spec.forceDestroy", "true cannot be used with retainOnDelete, deletionProtection or objectLock: remove forceDestroy, or remove those fields")
	}
	if name := s.ExistingBucket; name != nil && !aws.IsBucketName(*name) {
		faults.Addf("spec.existingBucket", "%s is not valid: %s", fault.Quote(*name), aws.BucketNameRule)
	}
	s.checkVersions(faults)
	checkLifecycle(s.Lifecycle, faults)
	checkAccess(s.Access, faults)
	checkCORS(s.CORS, faults)
}

// checkVersions checks versioning and the two options that build on it.
func (s *Spec) checkVersions(faults *fault.List) {
	if s.Versioning != nil {
		CheckDays("spec.versioning.keepOldVersionsDays", s.Versioning.KeepOldVersionsDays, faults)
	}
	if s.SuspendsVersioning() && (s.ObjectLock != nil || s.Replication != nil) {
		faults.Addf("spec.versioning.enabled", "is false, but objectLock and replication need versioning: set it to true")
	}
	if lock := s.ObjectLock; lock != nil {
		if lock.Mode != Governance && lock.Mode != Compliance {
			faults.Addf("spec.objectLock.mode", "%s is not valid: write Governance or Compliance", fault.Quote(string(lock.Mode)))
		}
		CheckDays("spec.objectLock.days", &lock.Days, faults)
	}
	if r := s.Replication; r != nil {
		checkRegion("spec.replication.region", r.Region, faults)
	}
	s.CheckReplicaRegion(s.Region, faults)
}

// CheckReplicaRegion refuses a replica in the region of the first bucket.
func (s *Spec) CheckReplicaRegion(bucketRegion string, faults *fault.List) {
	if r := s.Replication; r != nil && r.Region == bucketRegion {
		faults.Addf("spec.replication.region", "%s is the bucket's own region: choose another", fault.Quote(r.Region))
	}
}

func checkRegion(field, region string, faults *fault.List) {
	if !aws.IsRegion(region) {
		faults.Addf(field, "%s is not valid: write a region, such as eu-central-1", fault.Quote(region))
	}
}

// A team that writes logs/* or /logs means something that S3 would not do.
func checkPrefix(field, prefix string, faults *fault.List) {
	if strings.HasPrefix(prefix, "/") || strings.Contains(prefix, "*") || strings.ContainsFunc(prefix, unicode.IsControl) ||
		utf8.RuneCountInString(prefix) > maxPrefix {
		faults.Addf(field, "%s is not valid: write the literal start of the keys, such as logs/, in at most %d characters and with no leading slash, * or control character",
			fault.Quote(prefix), maxPrefix)
	}
}

// fits reports whether a list is short enough to have its items checked.
func fits(field string, length, limit int, faults *fault.List) bool {
	if length > limit {
		faults.Addf(field, "has %d items: use at most %d", length, limit)
	}
	return length <= limit
}
