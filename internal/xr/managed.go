package xr

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// The sets of management policies. A provider accepts only certain sets.
var (
	ManageAll   = []string{"*"}
	NeverDelete = []string{"Create", "Observe", "Update", "LateInitialize"}
	ObserveOnly = []string{"Observe"}
)

// Meta is the metadata that the function sends.
type Meta struct {
	Name        string            `json:"name"`
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

// Managed is a managed resource as the function sends it.
type Managed struct {
	Type

	Metadata Meta `json:"metadata"`
	Spec     Spec `json:"spec"`
}

// MayDelete reports whether deleting a managed resource deletes its external resource.
func (o *Object) MayDelete() bool {
	p := o.Spec.ManagementPolicies
	return p == nil || slices.Contains(p, "*") || slices.Contains(p, "Delete")
}

// ObservesOnly reports whether the provider changes nothing for this object.
func (o *Object) ObservesOnly() bool {
	p := o.Spec.ManagementPolicies
	return slices.Contains(p, "Observe") && !o.MayDelete() && !slices.Contains(p, "Create") &&
		!slices.Contains(p, "Update")
}

// Sent returns a string of the object's forProvider.
func (o *Object) Sent(field string) string {
	return pbstruct.Text(o.Spec.ForProvider, field)
}

// Reported returns a string of the object's atProvider.
func (o *Object) Reported(field string) string {
	return pbstruct.Text(o.Status.AtProvider, field)
}

// ProviderIsBehind reports whether the provider says that it has not seen the
// present spec. After a write it may give no generation at all.
func (o *Object) ProviderIsBehind() bool {
	seen := o.Condition("Synced").Generation
	return seen != 0 && seen < o.Metadata.Generation
}

// WriteIsFailing reports whether the provider's last write failed, and nobody
// has paused the object.
func (o *Object) WriteIsFailing() bool {
	failed := o.Condition("LastAsyncOperation").Status == "False" ||
		strings.Contains(o.Condition("Synced").Message, "failed: async ")
	return failed && o.Metadata.Annotations[annotationPaused] != "true"
}

// Failure returns the provider's error, or "". A failed write shows in
// LastAsyncOperation, while Synced may already be true again.
func (o *Object) Failure() string {
	for _, conditionType := range []string{"Synced", "LastAsyncOperation"} {
		if c := o.Condition(conditionType); c.Status == "False" && !isUsageRace(c.Message) {
			return cmp.Or(c.Message, conditionType+" is false: "+c.Reason)
		}
	}
	return ""
}

// The provider applies a usage twice in a reconcile. Its cache may lack the first, and the next try works.
func isUsageRace(message string) bool {
	return strings.Contains(message, "cannot apply ProviderConfigUsage") && strings.HasSuffix(message, "already exists")
}

// After a failed create, an AWS provider can keep half of the resource's identity in memory.
// It then fails each read with this, until it restarts or the object is a new one.
const identityChange = "Unexpected Identity Change"

// HasHalfIdentity reports whether the provider fails in that way. It is false for nil.
func (o *Object) HasHalfIdentity() bool {
	return o != nil && strings.Contains(o.Failure(), identityChange)
}

// ForKubectl names a managed resource in the arguments of a command.
func (o *Object) ForKubectl() string {
	return "-n " + o.Metadata.Namespace + " " + strings.ToLower(o.Kind) + "." + o.Group() + " " + o.Metadata.Name
}

// These parts of an error change at every retry, and each new message would be a write.
var (
	requestID = regexp.MustCompile(`(?i),?\s*(extended )?(request ?id|host ?id): ?[^\s,)\]]*`)
	// Synced has this before the error of a write, and LastAsyncOperation does not.
	writePrefix = regexp.MustCompile(`^\w+ failed: (async )`)
)

// StableError returns a provider's error in a short form that stays the same between retries.
func StableError(message string) string {
	const half = 300
	message = writePrefix.ReplaceAllString(message, "$1")
	message = strings.Join(strings.Fields(requestID.ReplaceAllString(message, "")), " ")
	if len(message) > 2*half {
		// The operation is at the start of a message, and the reason at its end.
		message = strings.ToValidUTF8(message[:half]+" … "+message[len(message)-half:], "")
	}
	return strings.TrimRight(message, ".")
}
