package progress

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/observed"
	"example.com/platform/function-objectbucket/internal/plan"
)

const (
	maxErrorLength = 600
	maxErrors      = 3
)

// Request IDs differ at every retry, and each new message would be a write.
var requestID = regexp.MustCompile(`(?i),?\s*(extended )?(request ?id|host ?id): ?[^\s,)\]]*`)

// Synced has this before the error of a write, and LastAsyncOperation does not.
// The two take turns while the provider tries again.
var writePrefix = regexp.MustCompile(`^\w+ failed: (async )`)

// The provider's API for ProviderConfigs.
const providerConfigAPIVersion = "aws.m.upbound.io/v1beta1"

// providerErrors explains the failures of the order's resources, the first
// bucket's first. An outage fails them all alike, so a remedy is given once.
func (a *assessment) providerErrors() []string {
	objects := make([]*observed.Resource, 0, len(a.plan.Resources))
	for _, r := range a.plan.Resources {
		objects = append(objects, a.in.Observed[r.Key])
	}
	for _, r := range a.removing {
		objects = append(objects, r.object)
	}
	var sentences, advised []string
	failed := 0
	for _, seen := range objects {
		failure := cmp.Or(failureOf(seen), a.missingProviderConfig(seen))
		if failure == "" {
			continue
		}
		if failed++; failed > maxErrors {
			continue
		}
		sentences = append(sentences, fmt.Sprintf("%s %s: %s.", seen.Kind, seen.Metadata.Name, tidy(failure)))
		if advice := adviceFor(failure, seen, a.hadBucket()); advice != "" && !slices.Contains(advised, advice) {
			sentences, advised = append(sentences, advice), append(advised, advice)
		}
	}
	if failed > maxErrors {
		sentences = append(sentences, fmt.Sprintf("%d more resources report errors.", failed-maxErrors))
	}
	return sentences
}

// failureOf returns the provider's complaint, or "". A failed write shows in
// LastAsyncOperation while Synced may already be true again.
func failureOf(r *observed.Resource) string {
	if r == nil {
		return ""
	}
	for _, conditionType := range []string{"Synced", "LastAsyncOperation"} {
		if c := r.Condition(conditionType); c.Status == "False" {
			if c.Message == "" {
				return conditionType + " is false: " + c.Reason
			}
			return c.Message
		}
	}
	return ""
}

// missingProviderConfig explains a managed resource that has no condition, or
// returns "". The provider says nothing when it cannot find a ProviderConfig.
func (a *assessment) missingProviderConfig(r *observed.Resource) string {
	if r == nil || r.APIVersion != observed.S3APIVersion || len(r.Status.Conditions) > 0 {
		return ""
	}
	ref, namespace := r.Spec.ProviderConfigRef, ""
	switch ref.Kind {
	case "ClusterProviderConfig":
	case "ProviderConfig":
		namespace = a.in.Order.Namespace
	default:
		// Crossplane would wait in vain for a kind that it may not read.
		return ""
	}
	if found, answered := a.lookups.Named(observed.Type{APIVersion: providerConfigAPIVersion, Kind: ref.Kind}, namespace, ref.Name); found != nil || !answered {
		return ""
	}
	return "the " + ref.Kind + " " + path.Join(namespace, ref.Name) + " does not exist"
}

// hadBucket reports whether the provider has ever found the order's bucket.
func (a *assessment) hadBucket() bool {
	for key, seen := range a.in.Observed {
		// A restore has no status, but a setting is composed only for a bucket that exists.
		if slot, _ := plan.SlotOf(key); slot.IsSetting() || seen.Bucket != nil && seen.Bucket.AWS.ARN != "" {
			return true
		}
	}
	return a.in.Order.Status.ARN != ""
}

func tidy(message string) string {
	message = writePrefix.ReplaceAllString(message, "$1")
	message = strings.Join(strings.Fields(requestID.ReplaceAllString(message, "")), " ")
	if half := maxErrorLength / 2; len(message) > maxErrorLength {
		// The operation is at the start of a message, and AWS's reason at its end.
		message = strings.ToValidUTF8(message[:half]+" … "+message[len(message)-half:], "")
	}
	return strings.TrimRight(message, ".")
}
