package configmapsync

import "example.com/platform/function-objectbucket/internal/fault"

func (k *known) checkSource() fault.List {
	var faults fault.List
	const field = "spec.sourceName"
	switch source := k.order.Spec.Source(); {
	case k.source == nil:
		if !k.FromFiles {
			faults.Addf(field, "the ConfigMap %s is missing: create it, or correct sourceNamespace", source)
		}
	case syncOf(k.source) != "":
		// A team can edit the copy in its namespace, and a chain would pass that on. It could also be a circle.
		faults.Addf(field, "the ConfigMap %s is a copy that the order %s made: name the original. If that order is gone, remove the label %s from the ConfigMap",
			source, fault.Quote(syncOf(k.source)), labelSync)
	case k.source.faultyKey != "":
		faults.Addf(field, "the key %s of the ConfigMap %s is not valid: use letters, digits and _.- and write it once, with a quoted string in data or Base64 in binaryData",
			fault.Quote(k.source.faultyKey), source)
	}
	return faults
}
