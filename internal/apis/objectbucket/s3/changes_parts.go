package s3

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/review"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/change"
)

func compareAccessBlock(c *comparison, old, now publicAccessBlockParameters) {
	if all := (publicAccessBlockParameters{true, true, true, true}); now == all && old != all {
		c.Addf(change.NoRisk, "Public access is blocked.")
	}
}

func compareOwnershipControls(c *comparison, old, now ownershipParameters) {
	if now != old && now.Rule.ObjectOwnership != "" {
		c.Addf(change.NoRisk, "ACLs are off.")
	}
}

func compareEncryption(c *comparison, old, now encryptionParameters) {
	word := func(p encryptionParameters) string {
		if len(p.Rules) == 0 {
			return ""
		}
		if key := p.Rules[0].Default.KMSKey; key != "" {
			return "the KMS key " + key
		}
		return "SSE-S3"
	}
	switch was, is := word(old), word(now); {
	case was == is || is == "":
	case was == "":
		c.Addf(change.NoRisk, "New objects are encrypted with %s.", is)
	default:
		c.Addf(change.EndsProtection.If(is == "SSE-S3"), "New objects are encrypted with %s instead of %s.", is, was)
	}
}

func compareVersioning(c *comparison, old, now versioningParameters) {
	c.Versioning(old.Configuration.Status == statusEnabled, now.Configuration.Status == statusEnabled)
}

func compareLogging(c *comparison, old, now loggingParameters) {
	switch {
	case old.TargetBucket == now.TargetBucket:
	case now.TargetBucket == "":
		c.Addf(change.EndsProtection, "Access is no longer logged.")
	default:
		c.Addf(change.NoRisk, "Access is logged to %s.", now.TargetBucket)
	}
}

func compareObjectLock(c *comparison, old, now objectLockParameters) {
	lockOf := func(r retention) order.ObjectLock {
		return order.ObjectLock{Mode: order.LockMode(review.Capital(strings.ToLower(r.Mode))), Days: r.Days}
	}
	c.Lock(lockOf(old.Rule.Retention), lockOf(now.Rule.Retention), "Nobody can remove such a lock, not even AWS.")
}

func compareCORS(c *comparison, old, now corsParameters) {
	// rights has what each origin may do, as the end of a sentence.
	rights := func(p corsParameters) map[string][]string {
		byOrigin := map[string][]string{}
		for _, r := range p.Rules {
			all := slices.Concat(
				idsOf(r.Methods, func(m string) string { return "send " + m }),
				idsOf(r.Headers, func(h string) string { return "send the header " + h }),
				idsOf(r.ExposeHeaders, func(h string) string { return "read the header " + h }))
			for _, origin := range r.Origins {
				byOrigin[origin] = append(byOrigin[origin], change.OnlyIn(all, byOrigin[origin])...)
			}
		}
		return byOrigin
	}
	was, is := rights(old), rights(now)
	for _, origin := range change.KeysOf(was, is) {
		pages := "Pages of " + strconv.Quote(origin)
		if origin == "*" {
			pages = "Pages of any site"
		}
		if more := change.OnlyIn(is[origin], was[origin]); len(more) > 0 {
			c.Addf(change.WidensAccess, "%s may %s.", pages, strings.Join(more, ", "))
		}
		if fewer := change.OnlyIn(was[origin], is[origin]); len(fewer) > 0 {
			c.Addf(change.NoRisk, "%s may no longer %s.", pages, strings.Join(fewer, ", "))
		}
	}
}

func compareNotification(c *comparison, old, now notificationParameters) {
	if now.EventBridge && !old.EventBridge {
		c.Addf(change.NoRisk, "Events go to EventBridge.")
	} else if old.EventBridge && !now.EventBridge {
		c.Addf(change.NoRisk, "Events no longer go to EventBridge.")
	}
	was, is := idsOf(old.all(), target.sentence), idsOf(now.all(), target.sentence)
	for _, t := range now.all() {
		if !slices.Contains(was, t.sentence()) {
			c.Addf(change.WidensAccess.If(!slices.ContainsFunc(old.all(), t.isWithin)), "Notifies %s.", t.sentence())
		}
	}
	for _, ended := range change.OnlyIn(was, is) {
		c.Addf(change.NoRisk, "No longer notifies %s.", ended)
	}
}

func (t target) isWithin(wide target) bool {
	return t.arn() == wide.arn() && containsAll(wide.Events, t.Events) && strings.HasPrefix(t.Prefix, wide.Prefix) &&
		strings.HasSuffix(t.Suffix, wide.Suffix)
}

func (t target) sentence() string {
	plain := func(encoded string) string {
		text, _ := url.QueryUnescape(encoded)
		return cmp.Or(text, encoded)
	}
	events := slices.Clone(t.Events)
	for name, inS3 := range eventNames {
		if i := slices.Index(events, inS3); i >= 0 {
			events[i] = name
		}
	}
	text := t.arn() + " of " + strings.Join(events, ", ") + " for " + review.ObjectsUnder(plain(t.Prefix))
	if t.Suffix != "" {
		text += " that end in " + strconv.Quote(plain(t.Suffix))
	}
	return text
}

func compareReplication(c *comparison, old, now replicationParameters) {
	active := func(p replicationParameters) (r replicationRule) {
		if len(p.Rules) > 0 && p.Rules[0].Status == statusEnabled {
			r = p.Rules[0]
		}
		return r
	}
	was, is := active(old), active(now)
	wasTo, isTo := was.copying(), is.copying()
	isSameBucket := wasTo.BucketARN == isTo.BucketARN && wasTo.Account == isTo.Account
	leavesAccount := wasTo.Account != "" && wasTo.Account != isTo.Account
	copiesLess := isTo.BucketARN == "" || leavesAccount || !strings.HasPrefix(was.Filter.Prefix, is.Filter.Prefix)
	wasCopiedBefore := isSameBucket && strings.HasPrefix(is.Filter.Prefix, was.Filter.Prefix)
	stopsCopying := copiesLess || !isSameBucket
	if wasTo.BucketARN != "" && stopsCopying {
		c.Addf(change.EndsProtection.If(copiesLess), "Stops copying %s. The copies that exist stay.", was.sentence())
	}
	if isTo.BucketARN != "" && was.sentence() != is.sentence() {
		c.Addf(change.WidensAccess.If(isTo.Account != "" && !wasCopiedBefore), "Copies %s.", is.sentence())
	}
	if old.Role != "" && now.Role != "" && old.Role != now.Role {
		c.Addf(change.NoRisk, "S3 copies objects with the role %s instead of %s.", now.Role, old.Role)
	}
}

func (r replicationRule) sentence() string {
	to := r.copying()
	words := []string{review.ObjectsUnder(r.Filter.Prefix), " to ", aws.BucketOfARN(to.BucketARN)}
	for _, part := range [][]string{
		{" in the account ", to.Account}, {", as ", r.Destination.StorageClass}, {", with the KMS key ", to.KMSKeyARN},
	} {
		if part[1] != "" {
			words = append(words, part...)
		}
	}
	return strings.Join(words, "")
}

func compareMetrics(c *comparison, old, now metricsParameters) {
	if old.Name == "" {
		c.Addf(change.NoRisk, "Request metrics go to CloudWatch.")
	} else if now.Name == "" {
		c.Addf(change.NoRisk, "Request metrics end.")
	}
}

func compareInventory(c *comparison, old, now inventoryParameters) {
	switch isUnchanged := old.Enabled && old.Schedule == now.Schedule && old.Destination == now.Destination; {
	case !now.Enabled && old.Enabled:
		c.Addf(change.NoRisk, "The inventory ends.")
	case now.Enabled && !isUnchanged:
		c.Addf(change.NoRisk, "A %s inventory goes to %s.", strings.ToLower(now.Schedule.Frequency),
			aws.BucketOfARN(now.Destination.Bucket.ARN))
	}
}
