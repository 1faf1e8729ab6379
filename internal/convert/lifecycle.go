package convert

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/convert/terraform"
)

// What an order cannot say exactly is left out. So no object is deleted sooner than it is now.

const (
	// forEver is the longest time that an order can name.
	forEver = 36500
	// abortDays is when the function's own rule ends unfinished uploads.
	abortDays = 7
)

func (b *bucket) convertVersioning() {
	// A bucket whose versioning is off may have old versions from before.
	b.Spec.Versioning = &order.Versioning{
		Enabled: new(b.from.Versioning.Enabled || b.from.Lock.Enabled), KeepOldVersionsDays: new(int32(forEver)),
	}
	if b.from.Versioning.MFADelete {
		b.add(toDo, "Turn MFA delete off, as the account's root user. With it, S3 refuses the order's versioning and lifecycle.")
	}
}

// A lifecycleRule is an enabled rule that selects by its prefix alone.
type lifecycleRule struct {
	terraform.LifecycleRule

	prefix string
}

func (r lifecycleRule) String() string { return fmt.Sprintf("The lifecycle rule %q", r.ID) }

func (b *bucket) convertLifecycle() {
	var rules []lifecycleRule
	for _, from := range b.from.Lifecycle.Rules {
		prefix, alone := from.KeyPrefix()
		switch r := (lifecycleRule{from, prefix}); {
		case !r.On():
			b.add(changes, "%s is disabled, and is removed.", r)
		case !alone:
			b.add(changes, "%s is removed, because an order cannot select by tag or size. It no longer moves or deletes anything.", r)
		case r.MaySpareEmpty():
			b.add(deletes, "%s has object_size_greater_than = 0 in the state. If your code sets that, empty objects now expire too, and objects under 128 KB no longer move.", r)
			fallthrough
		default:
			rules = append(rules, r)
		}
	}
	// The earliest expiry wins in S3, so it goes first. What it overrides may then be refused.
	slices.SortStableFunc(rules,
		func(x, y lifecycleRule) int { return cmp.Compare(x.Expiration.Get().Days, y.Expiration.Get().Days) })
	for _, step := range []func(lifecycleRule){
		b.convertExpiry, b.convertOldExpiry, b.convertTransitions, b.convertOldTransitions,
	} {
		for _, r := range rules {
			step(r)
		}
	}
	slices.SortFunc(b.Spec.Lifecycle, func(x, y order.LifecycleRule) int { return cmp.Compare(x.Prefix, y.Prefix) })
	b.listCleaning(rules)
	b.listHiddenLimits()
}

// ruleFor returns the draft's rule for a prefix, which it adds if need be.
func (d *draft) ruleFor(prefix string) *order.LifecycleRule {
	i := slices.IndexFunc(d.Spec.Lifecycle, func(r order.LifecycleRule) bool { return r.Prefix == prefix })
	if i < 0 {
		i, d.Spec.Lifecycle = len(d.Spec.Lifecycle), append(d.Spec.Lifecycle, order.LifecycleRule{Prefix: prefix})
	}
	return &d.Spec.Lifecycle[i]
}

func (b *bucket) convertExpiry(r lifecycleRule) {
	switch e := r.Expiration.Get(); {
	case e.Date != "":
		b.add(changes, "%s no longer deletes objects from %s on, because an order has no dates.", r, e.Date)
	case e.Days != 0:
		if problem := b.try(func(d *draft) {
			rule := d.ruleFor(r.prefix)
			rule.ExpireAfterDays = cmp.Or(rule.ExpireAfterDays, &e.Days)
		}); problem != "" {
			b.add(changes, "%s no longer deletes objects after %d days (%s).", r, e.Days, problem)
		}
	}
}

func (b *bucket) convertTransitions(r lifecycleRule) {
	byDays := func(x, y terraform.Step) int { return cmp.Compare(x.Days, y.Days) }
	for _, t := range slices.SortedFunc(slices.Values(r.Transitions), byDays) {
		problem := "an order has no dates"
		if t.Date == "" {
			problem = b.try(func(d *draft) { addTransition(&d.ruleFor(r.prefix).Transitions, t.Days, t.StorageClass) })
		}
		if problem != "" {
			b.add(changes, "%s no longer moves objects to %s (%s).", r, t.StorageClass, problem)
		}
	}
}

func addTransition(to *order.Transitions, days int32, class string) {
	isSame := func(t order.Transition) bool { return *t.AfterDays == days && t.StorageClass == class }
	if !slices.ContainsFunc(*to, isSame) {
		*to = append(*to, order.Transition{AfterDays: &days, StorageClass: class})
	}
}

func (b *bucket) convertOldExpiry(r lifecycleRule) {
	e := r.OldExpiration.Get()
	if e.Days == 0 && e.Spared == 0 {
		return
	}
	shorten := func(v *order.Versioning) { *v.KeepOldVersionsDays = min(*v.KeepOldVersionsDays, e.Days) }
	if problem := b.tryForOldVersions(r, e, shorten); problem != "" {
		b.add(changes, "%s no longer deletes old versions after %d days (%s).", r, e.Days, problem)
	}
}

func (b *bucket) convertOldTransitions(r lifecycleRule) {
	byDays := func(x, y terraform.VersionStep) int { return cmp.Compare(x.Days, y.Days) }
	for _, t := range slices.SortedFunc(slices.Values(r.OldTransitions), byDays) {
		add := func(v *order.Versioning) { addTransition(&v.Transitions, t.Days, t.StorageClass) }
		if problem := b.tryForOldVersions(r, t, add); problem != "" {
			b.add(changes, "%s no longer moves old versions to %s (%s).", r, t.StorageClass, problem)
		}
	}
}

func (b *bucket) tryForOldVersions(
	r lifecycleRule, step terraform.VersionStep, edit func(*order.Versioning),
) (problem string) {
	switch {
	case r.prefix != "":
		return fmt.Sprintf("an order cannot limit that to %q", r.prefix)
	case step.Spared != 0:
		return fmt.Sprintf("an order cannot spare the newest %d", step.Spared)
	default:
		return b.try(func(d *draft) { edit(d.Spec.Versioning) })
	}
}

// listCleaning lists what the function's own rules do.
func (b *bucket) listCleaning(rules []lifecycleRule) {
	var aborts, removesMarkers bool
	for _, r := range rules {
		days := r.Abort.Get().Days
		switch {
		case days > abortDays:
			b.add(deletes, "%s gives unfinished uploads %d days. S3 will delete them after %d.", r, days, abortDays)
		case days > 0 && days < abortDays:
			b.add(changes, "%s gives unfinished uploads %d days. They will get %d.", r, days, abortDays)
		}
		if r.prefix == "" {
			aborts, removesMarkers = aborts || days > 0, removesMarkers || r.Expiration.Get().DeleteMarkers
		}
	}
	if !aborts {
		b.add(hardening, "S3 deletes unfinished uploads after %d days.", abortDays)
	}
	if !removesMarkers {
		b.add(hardening, "S3 removes delete markers that have no version left.")
	}
	if *b.Spec.Versioning.KeepOldVersionsDays == forEver {
		b.add(hardening, "Old versions expire after 100 years. Without keepOldVersionsDays, the default is 30 days.")
	}
}

// listHiddenLimits is about limits by size, which a rule can have although it does not name them.
func (b *bucket) listHiddenLimits() {
	from := b.from.Lifecycle
	moves := len(b.Spec.Versioning.Transitions) > 0 ||
		slices.ContainsFunc(b.Spec.Lifecycle, func(r order.LifecycleRule) bool { return len(r.Transitions) > 0 })
	switch {
	case moves && from.MinimumSize == "varies_by_storage_class":
		b.add(changes, "Objects under 128 KB no longer move to GLACIER or DEEP_ARCHIVE.")
	case moves && from.MinimumSize == "":
		b.add(notes, "Objects under 128 KB do not move. Rules from before September 2024 moved them to GLACIER and DEEP_ARCHIVE.")
	}
	expires := *b.Spec.Versioning.KeepOldVersionsDays != forEver ||
		slices.ContainsFunc(b.Spec.Lifecycle, func(r order.LifecycleRule) bool { return r.ExpireAfterDays != nil })
	if from.Inline && expires {
		b.add(toDo, "Check that this configuration wrote the lifecycle rules. aws_s3_bucket also shows other people's rules, but without their size limits and spared versions. "+
			"The order would then delete more. To see them whole, run: aws s3api get-bucket-lifecycle-configuration --bucket %s", b.from.Name)
	}
}
