package simulator

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// IDOf returns an object's key in Objects.
func IDOf(o *structpb.Struct) string {
	return text(o, "kind") + "/" + text(o, "metadata", "namespace") + "/" + text(o, "metadata", "name")
}

// BucketOf returns the name of the bucket that a managed resource is about.
func BucketOf(o *structpb.Struct) string {
	return cmp.Or(text(o, "spec", "forProvider", "bucket"), text(o, "metadata", "annotations", "crossplane.io/external-name"), text(o, "metadata", "name"))
}

// IsManaged reports whether an object is one of the provider's managed resources.
func IsManaged(o *structpb.Struct) bool { return text(o, "apiVersion") == S3APIVersion }

// May reports whether a managed resource's policies allow an action, such as Delete.
func May(o *structpb.Struct, action string) bool {
	policies := pbstruct.At(o, "spec", "managementPolicies")
	return policies == nil || slices.ContainsFunc(policies.GetListValue().GetValues(), func(v *structpb.Value) bool {
		return v.GetStringValue() == "*" || v.GetStringValue() == action
	})
}

// IsTerminating reports whether an object is being deleted.
func IsTerminating(o *structpb.Struct) bool { return text(o, "metadata", "deletionTimestamp") != "" }

func configKind(o *structpb.Struct) string {
	return cmp.Or(text(o, "spec", "providerConfigRef", "kind"), "ClusterProviderConfig")
}

func configName(o *structpb.Struct) string {
	return cmp.Or(text(o, "spec", "providerConfigRef", "name"), "default")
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

type conditioned struct {
	Conditions []Condition `json:"conditions"`
}

// Conditions returns an object's conditions.
func Conditions(o *structpb.Struct) []Condition {
	var all []Condition
	for _, c := range items(object(o, "status"), "conditions") {
		all = append(all, Condition{
			Type: text(c, "type"), Status: text(c, "status"), Reason: text(c, "reason"), Message: text(c, "message"),
			Since: text(c, "lastTransitionTime"), Generation: number(c, "observedGeneration"),
		})
	}
	return all
}

// ConditionOf returns an object's condition of a type, or the zero value.
func ConditionOf(o *structpb.Struct, conditionType string) Condition {
	for _, c := range Conditions(o) {
		if c.Type == conditionType {
			return c
		}
	}
	return Condition{}
}

// withCondition sets a condition as Crossplane's runtime does. A generation is
// no news if the old or the new condition has none.
func (c *Cluster) withCondition(o *structpb.Struct, next Condition) *structpb.Struct {
	old := ConditionOf(o, next.Type)
	same := next
	if same.Since = old.Since; old.Generation == 0 || next.Generation == 0 {
		same.Generation = old.Generation
	}
	if same == old {
		return o
	}
	next.Since = c.Now.Format(time.RFC3339)
	others := slices.DeleteFunc(Conditions(o), func(other Condition) bool { return other.Type == next.Type })
	return Merge(o, setObject(nil, pbstruct.Encode(conditioned{append(others, next)}), "status"))
}

// write stores an object as the API server does, and returns it as it is then.
func (c *Cluster) write(o *structpb.Struct) *structpb.Struct {
	old := c.Objects[IDOf(o)]
	switch {
	case old == nil:
		c.uids++
		o = setText(setText(o, "object-"+strconv.Itoa(c.uids), "metadata", "uid"), c.Now.Format(time.RFC3339), "metadata", "creationTimestamp")
		o = nextGeneration(o)
	case proto.Equal(o, old):
		return old
	case !proto.Equal(object(o, "spec"), object(old, "spec")) || IsTerminating(o) != IsTerminating(old):
		o = nextGeneration(o)
	}
	c.Objects[IDOf(o)] = o
	c.changes++
	return o
}

func nextGeneration(o *structpb.Struct) *structpb.Struct {
	return pbstruct.Set(o, structpb.NewNumberValue(float64(number(o, "metadata", "generation")+1)), "metadata", "generation")
}

// terminate deletes an object, which stays for as long as it has a finalizer.
func (c *Cluster) terminate(id string) {
	switch o := c.Objects[id]; {
	case o == nil || IsTerminating(o):
	case pbstruct.At(o, "metadata", "finalizers") != nil:
		c.write(setText(o, c.Now.Format(time.RFC3339), "metadata", "deletionTimestamp"))
	default:
		c.remove(o)
	}
}

// remove takes an object away, and its usage, as the garbage collector does.
func (c *Cluster) remove(o *structpb.Struct) {
	delete(c.Objects, IDOf(o))
	delete(c.Objects, usageID(o))
	c.changes++
}

func usageID(o *structpb.Struct) string {
	return "ProviderConfigUsage/" + text(o, "metadata", "namespace") + "/" + text(o, "metadata", "uid")
}

// withoutDropped removes the fields that one manager applied before and lacks
// now. The fields of other managers stay, as under server-side apply.
func withoutDropped(o, before, now *structpb.Struct) *structpb.Struct {
	out := pbstruct.Without(o)
	for key, was := range before.GetFields() {
		if was.GetStructValue() != nil && object(o, key) != nil {
			rest := withoutDropped(object(o, key), was.GetStructValue(), object(now, key))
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
