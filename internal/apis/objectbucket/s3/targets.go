package s3

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// A target is one queue, topic or function in a bucket's notifications. It has one of the three ARNs.
type target struct {
	ID       string   `json:"id"`
	Queue    string   `json:"queueArn,omitempty"`
	Topic    string   `json:"topicArn,omitempty"`
	Function string   `json:"lambdaFunctionArn,omitempty"`
	Events   []string `json:"events"`
	Prefix   string   `json:"filterPrefix,omitempty"`
	Suffix   string   `json:"filterSuffix,omitempty"`
}

// targetLabel starts the ID of each of our targets. That tells them from other people's.
const targetLabel = "objectbucket"

func (t target) arn() string { return t.Queue + t.Topic + t.Function }

func (t target) isOurs() bool { return isContentID(targetLabel, t.ID) }

func (t target) isLike(other target) bool { return t.isWithin(other) && other.isWithin(t) }

func (t target) overlaps(other target) bool {
	filter := func(t target) order.Notification {
		return order.Notification{Events: t.Events, Prefix: t.Prefix, Suffix: t.Suffix}
	}
	return t.arn() == other.arn() && filter(t).Overlaps(filter(other))
}

var eventNames = map[string]string{
	"Created": "s3:ObjectCreated:*", "Removed": "s3:ObjectRemoved:*", "Restored": "s3:ObjectRestore:Completed",
}

func targetsFor(notifications []order.Notification) []target {
	all := make([]target, len(notifications))
	for i, n := range notifications {
		t := target{Prefix: AsInEvents(n.Prefix), Suffix: AsInEvents(n.Suffix)}
		switch aws.SplitARN(n.TargetARN).Service {
		case "sqs":
			t.Queue = n.TargetARN
		case "sns":
			t.Topic = n.TargetARN
		default:
			t.Function = n.TargetARN
		}
		for _, event := range slices.Sorted(slices.Values(n.Events)) {
			t.Events = append(t.Events, eventNames[event])
		}
		t.ID = contentID(targetLabel, t)
		all[i] = t
	}
	slices.SortFunc(all, func(a, b target) int { return strings.Compare(a.ID, b.ID) })
	return all
}

// AsInEvents encodes a filter like a form, but for slashes. S3 compares it with a key in that form.
func AsInEvents(text string) string {
	return strings.NewReplacer("%2F", "/", "~", "%7E").Replace(url.QueryEscape(text))
}

// targetLists are the lists of a forProvider or an atProvider.
type targetLists struct {
	Queues    []target `json:"queue,omitzero"`
	Topics    []target `json:"topic,omitzero"`
	Functions []target `json:"lambdaFunction,omitzero"`
}

func (l targetLists) all() []target { return slices.Concat(l.Queues, l.Topics, l.Functions) }

func targetsIn(parameters *structpb.Struct) targetLists {
	return pbstruct.As[targetLists](parameters)
}

// listsOf sorts targets into the lists for an object, which may be nil. A list that had
// one of ours stays, even if it is empty: late initialisation would fill an absent one
// from S3 again.
func listsOf(targets []target, o *composed.Object) targetLists {
	var sent, reported targetLists
	if o != nil {
		sent, reported = targetsIn(o.Spec.ForProvider), targetsIn(o.Status.AtProvider)
	}
	list := func(sent, reported []target, arn func(target) string) []target {
		own := slices.DeleteFunc(append([]target{}, targets...), func(t target) bool { return arn(t) == "" })
		isEmptied := sent != nil && len(sent) == 0
		// Late initialisation has copied these, and their owner has removed them since.
		// Left out, they would stay in the spec.
		hasLeftovers := len(sent) > 0 && len(reported) == 0
		hadOurs := slices.ContainsFunc(slices.Concat(sent, reported), target.isOurs)
		if len(own) == 0 && !isEmptied && !hasLeftovers && !hadOurs {
			return nil
		}
		return own
	}
	return targetLists{
		Queues:    list(sent.Queues, reported.Queues, func(t target) string { return t.Queue }),
		Topics:    list(sent.Topics, reported.Topics, func(t target) string { return t.Topic }),
		Functions: list(sent.Functions, reported.Functions, func(t target) string { return t.Function }),
	}
}

// provenBy leaves new targets out while one that has ended is still in force. S3
// refuses the whole document if it cannot send to one target.
func provenBy(inForce, targets []target) []target {
	hasEnded := func(t target) bool { return !slices.ContainsFunc(targets, t.isLike) }
	if !slices.ContainsFunc(inForce, hasEnded) {
		return targets
	}
	return slices.DeleteFunc(slices.Clone(targets), func(t target) bool {
		return !slices.ContainsFunc(inForce, func(proven target) bool { return proven.arn() == t.arn() })
	})
}

// WithoutTargets returns a notification object's forProvider without our targets that have ended.
// One also ends if there are listed notifications, and none of them has anything in common with it.
func WithoutTargets(o *composed.Object, listed []order.Notification, hasEnded func(arn string) bool) *structpb.Struct {
	sent, inForce := targetsIn(o.Spec.ForProvider).all(), targetsIn(o.Status.AtProvider).all()
	if len(othersAmong(slices.Concat(sent, inForce))) > 0 {
		return o.Spec.ForProvider
	}
	planned := targetsFor(listed)
	rest := provenBy(inForce, slices.DeleteFunc(slices.Clone(sent), func(t target) bool {
		isUnlisted := len(planned) > 0 && !slices.ContainsFunc(planned, t.overlaps)
		return hasEnded(t.arn()) || isUnlisted
	}))
	if len(rest) == len(sent) {
		return o.Spec.ForProvider
	}
	forProvider := pbstruct.Without(o.Spec.ForProvider)
	maps.Copy(forProvider.GetFields(), pbstruct.Encode(listsOf(rest, o)).GetFields())
	return forProvider
}

// othersAmong returns the ARNs of the targets that someone else has set.
func othersAmong(targets []target) []string {
	arns := idsOf(slices.DeleteFunc(slices.Clone(targets), target.isOurs), target.arn)
	slices.Sort(arns)
	return slices.Compact(arns)
}
