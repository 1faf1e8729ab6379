package configmapsync

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/platform/function-objectbucket/internal/apis/configmapsync/order"
	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

const (
	// An open circuit breaker drops the event of an edit, and the one that would start the next step. An edit can take two steps.
	nextStepIn = 10 * time.Second
	// Crossplane misses an edit that comes during its first run after a restart.
	nextCheckIn = 10 * time.Minute
)

func report(k *known, p *planned) *xr.Result {
	reason, sentences := p.progress(k)
	notes := k.notes()

	status, runAgainIn := k.status(), nextStepIn
	status.LastSyncTime, status.LastSyncHash = k.lastSync()
	// A skipped target does not stop Available. Or one team could hold up the platform's rollout.
	if reason == xr.Available {
		status.ProvisionedGeneration, runAgainIn = k.order.Generation, nextCheckIn
	}
	if k.IsThrottled() {
		runAgainIn = nextStepIn
	}

	details := k.details()
	details.Planned, details.Notes, details.Remarks = p.resources, notes, k.remarks()
	return &xr.Result{
		Condition:  xr.Condition{Reason: reason, Message: strings.Join(slices.Concat(sentences, notes), " ")},
		Resources:  p.send,
		Status:     pbstruct.Encode(status),
		Ready:      len(p.creating) == 0,
		RunAgainIn: runAgainIn,
		Details:    details,
	}
}

func (p *planned) progress(k *known) (xr.Reason, []string) {
	var sentences []string
	for _, step := range []struct {
		verb       string
		namespaces []string
	}{{"Creating", p.creating}, {"Updating", p.updating}, {"Removing", p.removing}} {
		if len(step.namespaces) > 0 {
			sentences = append(sentences, step.verb+" the copy in "+some(step.namespaces)+".")
		}
	}
	switch {
	case len(sentences) == 0:
		return xr.Available, nil
	case len(k.copies) == 0:
		return xr.Creating, sentences
	default:
		return xr.Configuring, sentences
	}
}

// notes has a sentence for each cause of a skip.
func (k *known) notes() []string {
	byCause := map[string][]string{}
	for _, t := range k.targets {
		if t.skip != "" {
			byCause[t.cause()] = append(byCause[t.cause()], t.name)
		}
	}
	var notes []string
	for _, cause := range sortedKeys(byCause) {
		notes = append(notes, "Skipped "+some(byCause[cause])+": "+cause+".")
	}
	if len(k.targets) == 0 && !k.FromFiles {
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
func (k *known) remarks() []string {
	var remarks []string
	if k.source == nil {
		remarks = append(remarks, "The ConfigMap "+k.order.Spec.Source()+" is not among the files, so its data is not shown and its size is not checked.")
	}
	if k.order.Spec.TargetSelector != nil {
		remarks = append(remarks, "The selector is matched only against the Namespaces among the files. A cluster may have more.")
	}
	if k.order.Spec.RetainOnDelete {
		remarks = append(remarks, "In a cluster, each copy also has its Namespace as an owner. That keeps it when the order is deleted.")
	}
	return remarks
}

func (k *known) details() xr.Details {
	d := xr.Details{InputFaults: k.settings.InputFaults, SettingsFaults: k.settings.ConfigFaults, OrderFaults: k.faults}
	if !k.FromFiles {
		return d
	}
	if k.source != nil {
		d.Source = k.source.Raw
	}
	for _, t := range k.targets {
		field := "spec.targetSelector"
		if i := slices.Index(k.order.Spec.TargetNamespaces, order.NamespaceName(t.name)); i >= 0 {
			field = fault.Index("spec.targetNamespaces", i)
		}
		d.Unique = append(d.Unique, xr.Unique{What: "the copy " + t.name + "/" + k.order.Spec.SourceName, Field: field, Fix: "leave the namespace out of one of the two"})
	}
	return d
}

// some words a list, and names only the first few of many.
func some(names []string) string {
	const maxNamed = 10
	switch last := len(names) - 1; {
	case len(names) > maxNamed:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNamed], ", "), len(names)-maxNamed)
	case last > 0:
		return strings.Join(names[:last], ", ") + " and " + names[last]
	default:
		return strings.Join(names, "")
	}
}
