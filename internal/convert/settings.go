package convert

import (
	"cmp"
	"slices"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/convert/terraform"
)

var stockRegions = []string{"eu-central-1", "eu-west-1"}

// shared has what Terraform sets for each bucket, and the platform for a whole namespace.
type shared struct {
	replicationRole string
	// These are by region.
	logBuckets, inventoryBuckets map[string]string
}

func sharedBy(state *terraform.State) shared {
	s := shared{logBuckets: map[string]string{}, inventoryBuckets: map[string]string{}}
	logTargets, inState := map[string][]string{}, map[string]bool{}
	for _, b := range state.Buckets {
		inState[b.Name] = true
		if aws.IsRoleARN(b.Replication.Role) && len(enabledRules(b.Replication)) == 1 {
			s.replicationRole = cmp.Or(s.replicationRole, b.Replication.Role)
		}
		if b.Logging.Bucket != "" {
			logTargets[b.Region] = set(append(logTargets[b.Region], b.Logging.Bucket)...)
		}
		for _, i := range b.Inventories {
			if target := inventoryBucket(i); i.Enabled && aws.IsBucketName(target) {
				s.inventoryBuckets[b.Region] = cmp.Or(s.inventoryBuckets[b.Region], target)
			}
		}
	}
	for region, targets := range logTargets {
		// One setting would send some bucket's logs elsewhere. And no order can take over a bucket that it names.
		if len(targets) == 1 && !inState[targets[0]] && aws.IsBucketName(targets[0]) {
			s.logBuckets[region] = targets[0]
		}
	}
	return s
}

// settings returns what all the orders need.
func (r *Result) settings() v1beta1.Rules {
	var rules v1beta1.Rules
	for _, b := range r.buckets {
		b.addNeeds(&b.draft, &rules)
	}
	return rules
}

// addNeeds adds the settings that a draft needs, and no more.
func (b *bucket) addNeeds(d *draft, to *v1beta1.Rules) {
	spec, region := &d.Spec, b.from.Region
	include(&to.Importable, b.from.Name)
	if !slices.Contains(stockRegions, region) {
		include(&to.Regions, append([]string{region}, stockRegions...)...)
	}
	for _, g := range spec.Access {
		include(&to.TrustedAccounts, g.Grantee(b.Namespace).Account)
		include(&to.TrustedOrganizations, g.OrganizationPath)
	}
	for _, n := range spec.Notifications {
		include(&to.TrustedAccounts, aws.SplitARN(n.TargetARN).Account)
	}
	if spec.Encryption != nil {
		allowKey(to, spec.Encryption.KMSKeyARN)
	}
	if r := spec.Replication; r != nil {
		to.ReplicationRoleARN = &b.shared.replicationRole
		include(&to.ReplicationTargets, r.BucketARN)
		include(&to.TrustedAccounts, r.Account)
		allowKey(to, r.KMSKeyARN)
	}
	if spec.ObjectLock != nil && spec.ObjectLock.Mode == order.Compliance {
		to.Allow = &v1beta1.Allow{ComplianceLock: new(true)}
	}
	if target := b.shared.logBuckets[region]; target != "" {
		put(&to.AccessLogBuckets, region, target)
	}
	if target := b.shared.inventoryBuckets[region]; target != "" && spec.Inventory != "" {
		put(&to.InventoryBuckets, region, target)
	}
	b.addPolicy(d, to)
}

func (b *bucket) addPolicy(d *draft, to *v1beta1.Rules) {
	if len(d.Reviewed) > 0 {
		put(&to.Policies, b.name, d.Reviewed)
	}
}

// What is no key's ARN is left for the order's check, which has the better message.
func allowKey(to *v1beta1.Rules, arn string) {
	if aws.KeyRegion(arn) != "" {
		include(&to.AllowedKMSKeys, arn)
	}
}

// include adds the values that are not empty to a sorted list.
func include(sorted *[]string, values ...string) {
	for _, v := range values {
		if i, found := slices.BinarySearch(*sorted, v); !found && v != "" {
			*sorted = slices.Insert(*sorted, i, v)
		}
	}
}

func put[V any](m *map[string]V, key string, value V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[key] = value
}
