package s3

import (
	"cmp"
	"maps"
	"slices"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/permissions"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/s3/policy"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/settings"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/fault"
)

// This file checks the options that name something outside the bucket.

type checker struct{ *permissions.Checker }

func permit(shared *permissions.Checker) {
	c := checker{shared}
	c.replication()
	c.access()
	c.policies()
	c.encryption()
	c.notifications()
	c.inventory()
	for _, name := range c.Spec.Policies {
		if c.Spec.ForceDestroy && slices.ContainsFunc(c.Settings.Policies[name], policy.StopsPurging) {
			c.RefuseForceDestroy("cannot be used with the policy " + name + ", which could keep the provider from deleting the objects: remove one of the two")
		}
	}
}

// allowed returns the items that pass a check, and leaves the list alone.
func allowed[T any](field string, items []T, passes func(field string, item T) bool) []T {
	var rest []T
	for i, item := range items {
		if passes(fault.Index(field, i), item) {
			rest = append(rest, item)
		}
	}
	return rest
}

// refuse records a problem, if there is one.
func (c *checker) refuse(field, value, problem string) {
	if problem != "" {
		c.Refused.AddCodef(fault.NotOffered, field, "%s %s", fault.Quote(value), problem)
	}
}

// passes is refuse for a caller that must know.
func (c *checker) passes(field, value, problem string) bool {
	c.refuse(field, value, problem)
	return problem == ""
}

// holdInstead is for a wrong edit that would end a protection, if the order went on without what is refused.
func (c *checker) holdInstead() { c.Unusable = fault.Join(c.Unusable, c.Refused) }

// requireRole stops an order that needs one of the platform's roles, if that cannot serve the bucket.
func (c *checker) requireRole(field, setting, arn string) {
	switch partition := aws.Partition(c.Region); {
	case arn == "":
		c.Unusable.AddCodef(fault.NotOffered, field, "needs the setting %s, which is missing or invalid: ask the platform team for it", setting)
	case aws.SplitARN(arn).Partition != partition:
		c.Unusable.AddCodef(fault.NotOffered, field, "needs a role of the partition %s in the setting %s: ask the platform team for it", partition, setting)
	}
}

func (c *checker) access() {
	c.Spec.Access = allowed("spec.access", c.Spec.Access, func(field string, g order.Grant) bool {
		who := g.Grantee(c.Namespace)
		if name, value := g.GranteeField(); !c.passes(field+"."+name, value, refuseGrantee(c.Settings, c.Namespace, who)) {
			return false
		}
		if who.ServiceAccount != "" {
			c.requireRole(field+".serviceAccount", "podIdentity for the namespace "+who.Namespace,
				c.Settings.PodIdentityIn(who.Namespace).RoleARN)
		}
		return true
	})
}

func (c *checker) policies() {
	asked := c.Spec.Policies
	c.Spec.Policies = allowed("spec.policies", asked, func(field, name string) bool {
		if c.Settings.Policies[name] != nil {
			return true
		}
		fix := "ask the platform team for it"
		if len(c.Settings.Policies) > 0 {
			fix = "use " + fault.OneOf(slices.Sorted(maps.Keys(c.Settings.Policies)))
		}
		return c.passes(field, name, "is not in the setting policies: "+fix)
	})
	if len(c.Spec.Policies) < len(asked) && c.losesDeny() {
		c.holdInstead()
	}
}

// losesDeny reports whether the bucket has a deny of a policy that the platform
// still offers, and that the order no longer lists.
func (c *checker) losesDeny() bool {
	o := c.Objects[composed.KeyPolicy]
	if o == nil {
		return false
	}
	sent, _ := policy.ParseOurs(o.Sent("policy"), aws.BucketARN(c.Region, o.Sent("bucket")))
	for name := range c.Settings.Policies {
		if !slices.Contains(c.Spec.Policies, name) &&
			slices.ContainsFunc(sent, func(s policy.Statement) bool { return s.Effect == policy.Deny && s.IsFrom(name) }) {
			return true
		}
	}
	return false
}

func (c *checker) notifications() {
	c.Spec.Notifications = allowed("spec.notifications",
		c.Spec.Notifications, func(field string, n order.Notification) bool {
			return c.passes(field+".targetArn", n.TargetARN, refuseAccount(c.Settings, aws.SplitARN(n.TargetARN).Account))
		})
}

func (c *checker) inventory() {
	if c.Spec.Inventory != "" && c.Settings.InventoryBuckets[c.Region] == "" {
		c.refuse("spec.inventory", c.Spec.Inventory,
			"needs the setting inventoryBuckets for "+c.Region+", which is missing: ask the platform team for it")
		c.Spec.Inventory = ""
	}
}

func (c *checker) encryption() {
	if c.Spec.Encryption == nil {
		return
	}
	key := c.allowedKey("spec.encryption.kmsKeyArn", c.Spec.Encryption.KMSKeyARN, composed.KeyEncryption)
	c.Spec.Encryption = nil
	if key != "" {
		c.Spec.Encryption = &order.Encryption{KMSKeyARN: key}
	}
}

// allowedKey returns the key to use for the one that is asked for, or "" for the platform's.
func (c *checker) allowedKey(field, asked, resourceKey string) string {
	if asked == "" || c.passes(field, asked, refuseKey(c.Settings, asked)) {
		return asked
	}
	// After a wrong edit, the bucket keeps the key that it has, if that is allowed.
	if has := OrderedKey(c.Objects[resourceKey]); aws.KeyRegion(has) == aws.KeyRegion(asked) && c.Settings.AllowsKey(has) {
		return has
	}
	return ""
}

func (c *checker) replication() {
	if c.Spec.Replication == nil {
		return
	}
	r := *c.Spec.Replication
	c.Spec.Replication = &r
	c.requireRole("spec.replication", "replicationRoleArn", c.Settings.ReplicationRoleARN)
	r.KMSKeyARN = c.allowedKey("spec.replication.kmsKeyArn", r.KMSKeyARN, composed.KeyReplication)
	if r.BucketARN == "" {
		return
	}
	notListed, notTrusted := refuseTarget(c.Settings, r.BucketARN), refuseAccount(c.Settings, r.Account)
	c.refuse("spec.replication.bucketArn", r.BucketARN, notListed)
	c.refuse("spec.replication.account", r.Account, notTrusted)
	if cmp.Or(notListed, notTrusted) == "" {
		return
	}
	c.Spec.Replication = nil
	if now := CopyingOf(c.Objects[composed.KeyReplication]); now.BucketARN != "" && now.Account == "" &&
		!c.Objects[composed.KeyReplication].MayDelete() {
		c.holdInstead()
	}
}

// The platform can withdraw these from a bucket that exists. Each rule returns why a value is refused, or "".

func refuseGrantee(s *settings.Effective, namespace string, g order.Grantee) string {
	switch role, isRole := aws.ParseRole(g.RoleARN); {
	case g.ServiceAccount != "" && g.Namespace != namespace && !s.AllowOtherNamespaces:
		return "is another namespace, which is not allowed here: ask the platform team for the setting allow.otherNamespaces"
	case g.OrganizationPath != "" && !s.TrustsOrganization(g.OrganizationPath):
		return "is not trusted: ask the platform team to add it to the setting trustedOrganizations"
	case isRole && s.IsPlatformRole(role):
		return "is one of the platform's own roles, which all teams share: name a serviceAccount, or a role of your own"
	default:
		return refuseAccount(s, g.Account)
	}
}

// An empty account passes. It is that of a grantee that has none.
func refuseAccount(s *settings.Effective, account string) string {
	if account == "" || s.Trusts(account) {
		return ""
	}
	return "names the account " + account + ", which is not trusted: ask the platform team to add it to the setting trustedAccounts"
}

func refuseKey(s *settings.Effective, arn string) string {
	if s.AllowsKey(arn) {
		return ""
	}
	return "is not allowed in this namespace: ask the platform team to add it to the setting allowedKmsKeys"
}

func refuseTarget(s *settings.Effective, bucketARN string) string {
	if s.CanReplicateTo(bucketARN) {
		return ""
	}
	return "is not allowed in this namespace: ask the platform team to add it to the setting replicationTargets"
}
