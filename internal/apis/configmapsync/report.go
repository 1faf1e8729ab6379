package configmapsync

import (
	"slices"

	"example.com/platform/function-objectbucket/internal/apis/configmapsync/order"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/xr"
)

// notes has a sentence for each cause of a skip.
func (in *inputs) notes() []string {
	byCause := map[string][]string{}
	for _, t := range in.targets {
		if t.skip != "" {
			byCause[t.cause()] = append(byCause[t.cause()], t.name)
		}
	}
	var notes []string
	for _, cause := range sortedKeys(byCause) {
		notes = append(notes, "Skipped "+fault.AllOf(byCause[cause])+": "+cause+".")
	}
	if len(in.targets) == 0 && !in.order.IsFromFiles() {
		notes = append(notes, "No namespace is a target now.")
	}
	return notes
}

func (t *target) cause() string {
	switch {
	case t.rival != "" && t.rivalIsGone:
		return "the order " + fault.Quote(t.rival) + " has left its copy there, so delete that one or use that order's name"
	case t.rival != "":
		return "the order " + fault.Quote(t.rival) + " has made a copy of that name there"
	case t.quota != "":
		return "the ResourceQuota " + fault.Quote(t.quota) + " allows no more ConfigMaps"
	}
	return map[order.SkipReason]string{
		order.NamespaceMissing:     "the namespace does not exist",
		order.NamespaceTerminating: "the namespace is being deleted",
		order.NameTaken:            "someone else's ConfigMap has the name, so delete or rename that one to get a copy",
		order.CopyImmutable:        "the copy was made immutable, so delete it to get a current one",
		order.CopyTerminating:      "the copy is being deleted, and is made again when its finalizers are gone",
	}[t.skip]
}

// remarks say what the files do not show.
func (in *inputs) remarks() []string {
	var remarks []string
	if in.source == nil {
		remarks = append(remarks, "The ConfigMap "+in.order.Spec.Source()+" is not among the files, so its data is not shown and its size is not checked.")
	}
	if in.order.Spec.TargetSelector != nil {
		remarks = append(remarks, "The selector is matched only against the Namespaces among the files. A cluster may have more.")
	}
	if in.order.Spec.RetainOnDelete {
		remarks = append(remarks, "In a cluster, each copy also has its Namespace as an owner. That keeps it when the order is deleted.")
	}
	return remarks
}

func (in *inputs) addDetails(d *xr.Details) {
	if in.source != nil {
		d.Source = in.source.Raw
	}
	for _, t := range in.targets {
		field := "spec.targetSelector"
		if i := slices.Index(in.order.Spec.TargetNamespaces, order.NamespaceName(t.name)); i >= 0 {
			field = fault.Index("spec.targetNamespaces", i)
		}
		d.Unique = append(d.Unique,
			xr.Unique{
				What: "the copy " + t.name + "/" + in.order.Spec.SourceName, Field: field,
				Fix: "leave the namespace out of one of the two",
			})
	}
}
