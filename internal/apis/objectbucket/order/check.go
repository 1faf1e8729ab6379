package order

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/validation"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/tags"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/costcenter"
	"example.com/platform/function-objectbucket/internal/fault"
)

// The checks repeat the XRD's, since render and preview have no API server.
const (
	maxName     = 63
	maxDays     = 36500
	maxPrefix   = 512
	maxKeyARN   = 256
	maxPolicies = 10
)

// CheckDays checks a span of days, if it is set.
func CheckDays(field string, days *Days, faults *fault.List) {
	if days != nil && *days != min(max(*days, 1), maxDays) {
		faults.Addf(field, "%d is out of range: write 1 to %d days", *days, maxDays)
	}
}

func (o *Order) check(costCenters *costcenter.Rule, faults *fault.List) {
	if len(o.Name) > maxName || len(validation.IsDNS1123Subdomain(o.Name)) > 0 {
		faults.Addf("metadata.name", "%s is not valid: use 1 to %d of a-z, 0-9 and inner hyphens and dots", fault.Quote(o.Name), maxName)
	}
	o.CheckNamespace(faults)

	s := &o.Spec
	costCenters.Check(s.CostCenter, faults)
	checkRegion("spec.region", s.Region, faults)
	tags.Check("spec.tags", s.Tags, faults)
	keepsData := s.RetainOnDelete || s.DeletionProtection || s.ObjectLock != nil
	if keepsData && s.ForceDestroy {
		faults.Addf("spec.forceDestroy", "true cannot be used with retainOnDelete, deletionProtection or objectLock: remove forceDestroy, or remove those fields")
	}
	if name := s.ExistingBucket; name != nil && !aws.IsBucketName(*name) {
		faults.Addf("spec.existingBucket", "%s is not valid: %s", fault.Quote(*name), aws.BucketNameRule)
	}
	s.checkVersions(faults)
	checkLifecycle(s.Lifecycle, faults)
	o.checkAccess(faults)
	s.checkNetwork(faults)
	faults.CheckSet("spec.policies", s.Policies, maxPolicies, IsPolicyName, "write a name from the setting policies")
	if s.Encryption != nil {
		checkKey("spec.encryption.kmsKeyArn", s.Encryption.KMSKeyARN, faults)
	}
	checkCORS(s.CORS, faults)
	checkNotifications(s.Notifications, faults)
	if s.Inventory != "" && s.Inventory != "Daily" && s.Inventory != "Weekly" {
		faults.Addf("spec.inventory", "%s is not valid: write Daily or Weekly", fault.Quote(s.Inventory))
	}
	if aws.IsRegion(s.Region) {
		s.CheckAgainstRegion(s.Region, faults)
	}
}

// checkVersions checks versioning and the two options that build on it.
func (s *Spec) checkVersions(faults *fault.List) {
	if v := s.Versioning; v != nil {
		CheckDays("spec.versioning.keepOldVersionsDays", v.KeepOldVersionsDays, faults)
		checkTransitions("spec.versioning.transitions", v.Transitions, faults)
		if v.KeepOldVersionsDays != nil {
			checkAfterTransitions("spec.versioning.keepOldVersionsDays", *v.KeepOldVersionsDays, v.Transitions, faults)
		}
	}
	needsVersions := s.ObjectLock != nil || s.Replication != nil
	if needsVersions && s.SuspendsVersioning() {
		faults.Addf("spec.versioning.enabled", "is false, but objectLock and replication need versioning: set it to true")
	}
	if lock := s.ObjectLock; lock != nil {
		if lock.Mode != Governance && lock.Mode != Compliance {
			faults.Addf("spec.objectLock.mode", "%s is not valid: write Governance or Compliance",
				fault.Quote(string(lock.Mode)))
		}
		CheckDays("spec.objectLock.days", &lock.Days, faults)
	}
	if s.Replication != nil {
		s.Replication.check(faults)
	}
}

func checkKey(field, arn string, faults *fault.List) {
	if aws.KeyRegion(arn) == "" || len(arn) > maxKeyARN {
		faults.Addf(field, "%s is not valid: write the ARN of a KMS key, not an alias", fault.Quote(arn))
	}
}

// IsPolicyName reports whether s can be a name in the setting policies.
func IsPolicyName(s string) bool { return len(validation.IsDNS1123Label(s)) == 0 }

// A team that writes logs/* or /logs means something that S3 would not do.
func checkPrefix(field, prefix string, faults *fault.List) {
	if strings.HasPrefix(prefix, "/") || strings.Contains(prefix, "*") ||
		strings.ContainsFunc(prefix, unicode.IsControl) ||
		utf8.RuneCountInString(prefix) > maxPrefix {
		faults.Addf(field, "%s is not valid: write the literal start of the keys, such as logs/, in at most %d characters and with no leading slash, * or control character",
			fault.Quote(prefix), maxPrefix)
	}
}
