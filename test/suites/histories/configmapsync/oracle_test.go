package configmapsync

import (
	"fmt"
	"maps"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

// A view is the cluster at one moment. It says what the manual promises for an order.
type view map[string]*structpb.Struct

func reasonOf(order *structpb.Struct) string {
	return kube.ConditionOf(order, "Provisioned").Reason
}

func makerOf(c *structpb.Struct) string {
	return pbstruct.Text(c, "metadata", "labels", "objectbucket.fn.crossplane.io/sync")
}

// contentOf cuts the one huge value short.
func contentOf(c *structpb.Struct) string {
	return fmt.Sprintf("%.9v %v", pbstruct.Object(c, "data").AsMap(), pbstruct.Object(c, "binaryData").AsMap())
}

func isRetained(c *structpb.Struct) bool {
	return slices.ContainsFunc(kube.Owners(c), func(owner *structpb.Struct) bool { return pbstruct.Text(owner, "kind") == "Namespace" })
}

func (v view) sourceOf(id string) *structpb.Struct {
	return v["ConfigMap/"+pbstruct.Text(v[id], "spec", "sourceNamespace")+"/app"]
}

func (v view) hasEmptySelector(id string) bool {
	return pbstruct.At(v[id], "spec", "targetSelector") != nil && pbstruct.At(v[id], "spec", "targetSelector", "matchLabels") == nil
}

// targetsOf returns the namespaces that an order lists or selects.
func (v view) targetsOf(id string) []string {
	return slices.DeleteFunc(append(slices.Clone(namespaces), "default"), func(name string) bool {
		listed := slices.Contains(pbstruct.At(v[id], "spec", "targetNamespaces").GetListValue().AsSlice(), any(name))
		selected := pbstruct.At(v[id], "spec", "targetSelector") != nil && pbstruct.Text(v["Namespace//"+name], "metadata", "labels", "tenant") == "true"
		isPassedOver := !selected || name == pbstruct.Text(v[id], "spec", "sourceNamespace")
		return !listed && isPassedOver
	})
}

// holdOf returns the reason for which an order must change nothing, or "".
func (v view) holdOf(id string) string {
	source, targets := v.sourceOf(id), v.targetsOf(id)
	tooLarge := pbstruct.At(source, "data", "huge") != nil && slices.ContainsFunc(targets, func(name string) bool { return kube.IsLive(v["Namespace//"+name]) })
	switch {
	case v[settingsID] == nil || pbstruct.At(v[settingsID], "data") != nil:
		return "InvalidSettings"
	case source == nil, makerOf(source) != "", tooLarge, v.hasEmptySelector(id), slices.Contains(targets, pbstruct.Text(v[id], "spec", "sourceNamespace")):
		return "InvalidOrder"
	default:
		return ""
	}
}

// copiesOf returns the live copies that an order of this name has made and no earlier one controls, by namespace.
func (v view) copiesOf(id string) map[string]*structpb.Struct {
	copies := map[string]*structpb.Struct{}
	for _, name := range append([]string{"default"}, namespaces...) {
		c := v["ConfigMap/"+name+"/app"]
		if kube.IsLive(c) && "ConfigMapSync//"+makerOf(c) == id && slices.Contains([]string{"", pbstruct.Text(v[id], "metadata", "uid")}, kube.ControllerOf(c)) {
			copies[name] = c
		}
	}
	return copies
}

// fingerprint changes when a copy is made, changed or removed.
func (v view) fingerprint(id string) (text string) {
	copies := v.copiesOf(id)
	for _, name := range slices.Sorted(maps.Keys(copies)) {
		text += name + contentOf(copies[name])
	}
	return text
}

// skipOf returns why a target cannot have a current copy, or "".
func (v view) skipOf(id, name string) string {
	switch c := v["ConfigMap/"+name+"/app"]; {
	case v["Namespace//"+name] == nil:
		return "NamespaceMissing"
	case !kube.IsLive(v["Namespace//"+name]):
		return "NamespaceTerminating"
	case c == nil && pbstruct.Text(v["ResourceQuota/"+name+"/q"], "status", "used", "count/configmaps") == "2":
		return "QuotaFull"
	case c == nil:
		return ""
	case "ConfigMapSync//"+makerOf(c) != id:
		return "NameTaken"
	case !kube.IsLive(c):
		return "CopyTerminating"
	case pbstruct.At(c, "immutable") != nil && contentOf(c) != contentOf(v.sourceOf(id)):
		return "CopyImmutable"
	default:
		return ""
	}
}
