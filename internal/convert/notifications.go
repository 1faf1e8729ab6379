package convert

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/s3"
	"example.com/platform/function-objectbucket/internal/convert/terraform"
)

// events has S3's events that each of an order's events sends. The first stands for the others.
var events = map[string][]string{
	"Created": {
		"s3:ObjectCreated:*", "s3:ObjectCreated:Put", "s3:ObjectCreated:Post", "s3:ObjectCreated:Copy",
		"s3:ObjectCreated:CompleteMultipartUpload",
	},
	"Removed":  {"s3:ObjectRemoved:*", "s3:ObjectRemoved:Delete", "s3:ObjectRemoved:DeleteMarkerCreated"},
	"Restored": {"s3:ObjectRestore:Completed"},
}

// The function encodes a filter as S3 wants it.
func staysAsItIs(filter string) bool { return s3.AsInEvents(decoded(filter)) == filter }

// convertNotifications takes all targets or none, because S3 has one document for them.
func (b *bucket) convertNotifications() {
	from := b.from.Notification
	b.Spec.Events = from.EventBridge
	targets := slices.Concat(from.Queues, from.Topics, from.Functions)
	if len(targets) == 0 {
		return
	}
	all, problem := notificationsFor(targets)
	if problem == "" {
		problem = b.try(func(d *draft) { d.Spec.Notifications = all })
	}
	if problem != "" {
		b.add(stays, "All notifications stay, because S3 keeps them in one document, and an order cannot have them all (%s).", problem)
		return
	}

	staySame := true
	for i, t := range targets {
		for _, event := range all[i].Events {
			if sent := events[event][0]; !slices.Contains(t.Events, sent) {
				b.add(changes, "%s gets all of %s, not only some.", t.ARN(), sent)
			}
		}
		// The function compares the events as S3 has them.
		staySame = staySame && staysAsItIs(t.Prefix) && staysAsItIs(t.Suffix) &&
			!slices.ContainsFunc(t.Events, func(event string) bool { return events[eventFor(event)][0] != event })
		if !staysAsItIs(t.Prefix) || !staysAsItIs(t.Suffix) {
			b.add(changes, "The filter for %s is sent URL-encoded, as S3 wants it. It may then match keys that it misses now.", t.ARN())
		}
	}
	if !staySame {
		b.add(toDo, "Remove the notifications from S3 just before you set takeOver. The order replaces only targets that stay the same. "+
			"Events are lost until it has written its own. Run: aws s3api put-bucket-notification-configuration --notification-configuration '{}' --bucket %s", b.from.Name)
	}
	b.add(notes, "Each notification gets a new ID, which its events show as configurationId.")
}

func notificationsFor(targets []terraform.Target) (all []order.Notification, problem string) {
	for _, t := range targets {
		n := order.Notification{TargetARN: t.ARN(), Prefix: decoded(t.Prefix), Suffix: decoded(t.Suffix)}
		for _, event := range t.Events {
			name := eventFor(event)
			if name == "" {
				return nil, fmt.Sprintf("%s gets the event %s", t.ARN(), event)
			}
			include(&n.Events, name)
		}
		all = append(all, n)
	}
	return all, ""
}

func eventFor(inS3 string) string {
	for name, sent := range events {
		if slices.Contains(sent, inS3) {
			return name
		}
	}
	return ""
}

func decoded(filter string) string {
	if text, err := url.QueryUnescape(filter); err == nil && strings.ToValidUTF8(text, "") == text {
		return text
	}
	return filter
}
