package order

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/platform/function-objectbucket/internal/fault"
)

const (
	maxNotifications = 10
	maxTargetARN     = 320
	maxSuffix        = 256
)

var (
	targetPattern = regexp.MustCompile(`^arn:aws[a-z-]*:((sqs|sns):[a-z0-9-]+:[0-9]{12}:[\w-]+|lambda:[a-z0-9-]+:[0-9]{12}:function:[\w-]+(:[\w-]+)?)$`)
	objectEvents  = []string{"Created", "Removed", "Restored"}
)

func checkNotifications(all []Notification, faults *fault.List) {
	if !faults.Fits("spec.notifications", len(all), maxNotifications) {
		return
	}
	for i, n := range all {
		field := fault.Index("spec.notifications", i)
		if len(n.TargetARN) > maxTargetARN || !targetPattern.MatchString(n.TargetARN) {
			faults.Addf(field+".targetArn", "%s is not valid: write the ARN of an SQS queue, an SNS topic or a Lambda function. S3 cannot send to FIFO queues and topics", fault.Quote(n.TargetARN))
		}
		if len(n.Events) == 0 {
			faults.Addf(field+".events", "is missing: list Created, Removed or Restored")
		}
		isEvent := func(e string) bool { return slices.Contains(objectEvents, e) }
		faults.CheckSet(field+".events", n.Events, len(objectEvents), isEvent, "write Created, Removed or Restored")
		checkPrefix(field+".prefix", n.Prefix, faults)
		if strings.Contains(n.Suffix, "*") || strings.ContainsFunc(n.Suffix, unicode.IsControl) ||
			utf8.RuneCountInString(n.Suffix) > maxSuffix {
			faults.Addf(field+".suffix", "%s is not valid: write the literal end of the keys, such as .jpg, in at most %d characters and with no * or control character", fault.Quote(n.Suffix), maxSuffix)
		}
		if j := slices.IndexFunc(all[:i], n.Overlaps); j >= 0 {
			faults.Addf(field, "matches the same event of the same object as notification %d, which S3 refuses: give them different events, prefixes or suffixes", j)
		}
	}
}

// Overlaps reports whether two notifications match the same event of one object.
func (n Notification) Overlaps(other Notification) bool {
	prefixesOverlap := strings.HasPrefix(n.Prefix, other.Prefix) || strings.HasPrefix(other.Prefix, n.Prefix)
	suffixesOverlap := strings.HasSuffix(n.Suffix, other.Suffix) || strings.HasSuffix(other.Suffix, n.Suffix)
	return prefixesOverlap && suffixesOverlap &&
		slices.ContainsFunc(n.Events, func(e string) bool { return slices.Contains(other.Events, e) })
}
