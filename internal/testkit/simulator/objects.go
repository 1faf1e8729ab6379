package simulator

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// IDOf returns an object's key in Objects.
func IDOf(o *structpb.Struct) string {
	return pbstruct.Text(o, "kind") + "/" + pbstruct.Text(o, "metadata", "namespace") + "/" + pbstruct.Text(o, "metadata", "name")
}

// BucketOf returns the name of the bucket that a managed resource is about.
func BucketOf(o *structpb.Struct) string {
	if pbstruct.Text(o, "kind") == KindUser {
		return pbstruct.Text(o, "metadata", "labels", "objectbucket.fn.crossplane.io/bucket")
	}
	return cmp.Or(pbstruct.Text(o, "spec", "forProvider", "bucket"), pbstruct.Text(o, "metadata", "annotations", "crossplane.io/external-name"), pbstruct.Text(o, "metadata", "name"))
}

// IsManaged reports whether an object is a managed resource of either provider.
func IsManaged(o *structpb.Struct) bool {
	return pbstruct.Text(o, "apiVersion") == S3APIVersion || isOnMinIO(o)
}

func isOnMinIO(o *structpb.Struct) bool {
	return pbstruct.Text(o, "apiVersion") == MinIOAPIVersion && !strings.HasSuffix(pbstruct.Text(o, "kind"), "ProviderConfig")
}

// May reports whether a managed resource's policies allow an action, such as Delete.
func May(o *structpb.Struct, action string) bool {
	policies := pbstruct.At(o, "spec", "managementPolicies")
	return policies == nil || slices.ContainsFunc(policies.GetListValue().GetValues(), func(v *structpb.Value) bool {
		return v.GetStringValue() == "*" || v.GetStringValue() == action
	})
}

// IsTerminating reports whether an object is being deleted.
func IsTerminating(o *structpb.Struct) bool {
	return pbstruct.Text(o, "metadata", "deletionTimestamp") != ""
}

func configKind(o *structpb.Struct) string {
	return cmp.Or(pbstruct.Text(o, "spec", "providerConfigRef", "kind"), "ClusterProviderConfig")
}

func configName(o *structpb.Struct) string {
	return cmp.Or(pbstruct.Text(o, "spec", "providerConfigRef", "name"), "default")
}

// A Condition is one of an object's conditions.
type Condition struct {
	Type       string `json:"type"`
	Status     string `json:"status"`
	Reason     string `json:"reason,omitempty"`
	Message    string `json:"message,omitempty"`
	Since      string `json:"lastTransitionTime,omitempty"`
	Generation int    `json:"observedGeneration,omitempty"`
}

// Conditions returns an object's conditions.
func Conditions(o *structpb.Struct) []Condition {
	var all []Condition
	for _, c := range pbstruct.Items(pbstruct.Object(o, "status"), "conditions") {
		all = append(all, readCondition(c))
	}
	return all
}

func readCondition(c *structpb.Struct) Condition {
	return Condition{
		Type: pbstruct.Text(c, "type"), Status: pbstruct.Text(c, "status"), Reason: pbstruct.Text(c, "reason"), Message: pbstruct.Text(c, "message"),
		Since: pbstruct.Text(c, "lastTransitionTime"), Generation: pbstruct.Int(c, "observedGeneration"),
	}
}

// ConditionOf returns an object's condition of a type, or the zero value.
func ConditionOf(o *structpb.Struct, conditionType string) Condition {
	for _, v := range pbstruct.At(o, "status", "conditions").GetListValue().GetValues() {
		if pbstruct.Text(v.GetStructValue(), "type") == conditionType {
			return readCondition(v.GetStructValue())
		}
	}
	return Condition{}
}

func (w *World) withCondition(o *structpb.Struct, next Condition) *structpb.Struct {
	return WithCondition(o, next, w.Now)
}

// WithCondition sets a condition as Crossplane's runtime does. A generation is
// no news if the old or the new condition has none.
func WithCondition(o *structpb.Struct, next Condition, now time.Time) *structpb.Struct {
	old := ConditionOf(o, next.Type)
	same := next
	if same.Since = old.Since; old.Generation == 0 || next.Generation == 0 {
		same.Generation = old.Generation
	}
	if same == old {
		return o
	}
	next.Since = now.Format(time.RFC3339)
	all := slices.DeleteFunc(slices.Clone(pbstruct.At(o, "status", "conditions").GetListValue().GetValues()), func(other *structpb.Value) bool {
		return pbstruct.Text(other.GetStructValue(), "type") == next.Type
	})
	all = append(all, structpb.NewStructValue(pbstruct.Encode(next)))
	return pbstruct.Set(o, structpb.NewListValue(&structpb.ListValue{Values: all}), "status", "conditions")
}

// write stores an object as the API server does, and returns it as it is then.
func (w *World) write(o *structpb.Struct) *structpb.Struct {
	old := w.Objects[IDOf(o)]
	switch {
	case old == nil:
		w.uids++
		o = pbstruct.SetText(pbstruct.SetText(o, "object-"+strconv.Itoa(w.uids), "metadata", "uid"), w.Now.Format(time.RFC3339), "metadata", "creationTimestamp")
		o = nextGeneration(o)
	case Equal(o, old):
		return old
	case !Equal(pbstruct.Object(o, "spec"), pbstruct.Object(old, "spec")) || IsTerminating(o) != IsTerminating(old):
		o = nextGeneration(o)
	}
	w.Objects[IDOf(o)] = o
	w.changes++
	return o
}

func nextGeneration(o *structpb.Struct) *structpb.Struct {
	return pbstruct.Set(o, structpb.NewNumberValue(float64(pbstruct.Int(o, "metadata", "generation")+1)), "metadata", "generation")
}

// terminate deletes an object, which stays for as long as it has a finalizer.
func (w *World) terminate(id string) {
	switch o := w.Objects[id]; {
	case o == nil || IsTerminating(o):
	case pbstruct.At(o, "metadata", "finalizers") != nil:
		w.write(pbstruct.SetText(o, w.Now.Format(time.RFC3339), "metadata", "deletionTimestamp"))
	default:
		w.remove(o)
	}
}

// remove takes an object away, and its usage or Secret, as the garbage collector does.
func (w *World) remove(o *structpb.Struct) {
	if secret := w.SecretOf(o); secret != nil && controllerOf(secret) == pbstruct.Text(o, "metadata", "uid") {
		delete(w.Objects, IDOf(secret))
	}
	delete(w.Objects, IDOf(o))
	delete(w.Objects, usageID(o))
	delete(w.applied, IDOf(o))
	w.changes++
}

func usageID(o *structpb.Struct) string {
	return "ProviderConfigUsage/" + pbstruct.Text(o, "metadata", "namespace") + "/" + pbstruct.Text(o, "metadata", "uid")
}

// WithoutDropped removes the fields that one manager applied before and lacks
// now. The fields of other managers stay, as under server-side apply.
func WithoutDropped(o, before, now *structpb.Struct) *structpb.Struct {
	out := pbstruct.Without(o)
	for key, was := range before.GetFields() {
		if was.GetStructValue() != nil && pbstruct.Object(o, key) != nil {
			rest := WithoutDropped(pbstruct.Object(o, key), was.GetStructValue(), pbstruct.Object(now, key))
			if out.Fields[key] = structpb.NewStructValue(rest); len(rest.GetFields()) > 0 {
				continue
			}
		}
		if now.GetFields()[key] == nil {
			delete(out.GetFields(), key)
		}
	}
	return out
}
