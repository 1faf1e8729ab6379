// Package tenantnamespace checks the promises of TenantNamespace over random histories, on a
// stand-in for the cluster. What it expects follows from the events, and never from the function.
package tenantnamespace

import (
	"slices"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"
	"pgregory.net/rapid"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/seeded"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
	"example.com/platform/function-objectbucket/test/harness/history"
)

const (
	order          = "TenantNamespace//shop"
	config         = "EnvironmentConfig//tenantnamespace"
	namespace      = "Namespace//shop"
	quota          = "ResourceQuota/shop/tenant"
	policy         = "NetworkPolicy/shop/tenant"
	binding        = "RoleBinding/shop/tenant"
	providerConfig = "ProviderConfig/shop/default"
)

var guardrails = []string{quota, "LimitRange/shop/tenant", policy, "NetworkPolicy/shop/tenant-platform"}

type spec struct {
	team, tier, from string
	retain, takeOver bool
}

type settings struct {
	pods, prefix                  string
	importable, hasAWS, areFaulty bool
}

type story struct {
	*kube.Cluster

	spec     spec
	settings settings
	// These are about the namespace that exists now.
	wasFirst, consented, mayLoseData bool
	// had has the objects that must stay as long as it does.
	had         map[string]bool
	wasRestored bool

	// reasons counts how the histories ended up, so that they cannot all go one way unnoticed.
	reasons map[string]int
}

func TestHistories(t *testing.T) {
	reasons := map[string]int{}
	seeded.Check(t, 1500, func(t *rapid.T) {
		h := &story{Cluster: subject.NewTenantCluster(), reasons: reasons, had: map[string]bool{}}
		h.InstallForTenants()
		history.CheckResponses(t, h.Cluster, h.checkResponse)
		h.writeSettings(t)
		if rapid.Bool().Draw(t, "hasNeighbours") {
			h.createAsSomeoneElse(t)
		}
		h.writeOrder(t)
		history.Plot{Cluster: h.Cluster, Order: order, Events: h.events(), Always: h.checkAlways, Settle: h.settle}.Play(t)
	})
	seeded.Covers(t, reasons, "Available", "TakeOverRequired", "InvalidOrder", "InvalidSettings", "imported")
}

func (h *story) checkResponse(t *rapid.T, req *fnv1.RunFunctionRequest, rsp *fnv1.RunFunctionResponse) {
	if kube.IsFatal(rsp) {
		return
	}
	consents := h.spec.takeOver && h.settings.importable && !h.settings.areFaulty
	h.consented = h.consented || consents
	sent := map[string]*structpb.Struct{}
	for _, r := range rsp.GetDesired().GetResources() {
		id := kube.IDOf(r.GetResource())
		sent[id] = r.GetResource()
		lacksConsent := id != namespace || !h.consented
		if history.IsForeign(h.Objects[id]) && lacksConsent {
			t.Fatalf("%s is someone else's, and is sent", id)
		}
	}
	for _, r := range req.GetObserved().GetResources() {
		o := r.GetResource()
		id := kube.IDOf(o)
		mustStay := slices.Contains(guardrails, id) || id == namespace || id == providerConfig
		if mustStay && sent[id] == nil && kube.ControllerOf(o) != "" {
			t.Fatalf("%s is left out, so Crossplane deletes it", id)
		}
	}
	if h.settings.areFaulty {
		h.checkHold(t, sent)
	}
	if sent[binding] != nil && h.Objects[binding] == nil && slices.ContainsFunc(guardrails, func(id string) bool { return h.Objects[id] == nil }) {
		t.Fatal("the team gets access before its limits are in force")
	}
}

func (h *story) checkHold(t *rapid.T, sent map[string]*structpb.Struct) {
	for id, manifest := range sent {
		o := h.Objects[id]
		if o == nil {
			t.Fatalf("%s is created on hold", id)
		}
		isEmptyBinding := strings.Contains(id, "RoleBinding/") && groupOf(manifest) == ""
		isWithdrawal := id == policy || isEmptyBinding
		if !isWithdrawal && !pbstruct.Contains(o, pbstruct.Without(manifest, "metadata")) {
			t.Fatalf("%s is changed on hold", id)
		}
	}
	for _, name := range admitted(sent[policy]) {
		if !slices.Contains(admitted(h.Objects[policy]), name) || !strings.Contains("shop, "+h.spec.from, name) {
			t.Fatalf("%s is admitted on hold", name)
		}
	}
}

func admitted(policy *structpb.Struct) (names []string) {
	for _, rule := range pbstruct.Items(policy, "spec", "ingress") {
		for _, v := range pbstruct.At(pbstruct.Items(pbstruct.Items(rule, "from")[0], "namespaceSelector", "matchExpressions")[0],
			"values").GetListValue().GetValues() {
			names = append(names, v.GetStringValue())
		}
	}
	return names
}

func groupOf(binding *structpb.Struct) string {
	for _, subject := range pbstruct.Items(binding, "subjects") {
		return pbstruct.Text(subject, "name")
	}
	return ""
}

// checkAlways runs after every event.
func (h *story) checkAlways(t *rapid.T) {
	ns := h.Objects[namespace]
	if ns != nil && !kube.IsLive(ns) && !h.mayLoseData {
		t.Fatal("the namespace is being deleted, and nobody asked for that")
	}
	if !history.IsForeign(ns) {
		h.wasFirst = false
	}
	for _, id := range append(slices.Clone(guardrails), providerConfig) {
		if h.had[id] && h.Objects[id] == nil && kube.IsLive(ns) {
			t.Fatalf("%s is gone, and its namespace is not", id)
		}
		h.had[id] = h.Objects[id] != nil && kube.IsLive(ns)
	}
}

func (h *story) settle(t *rapid.T) {
	// Each step is checked, since the order makes a deleted namespace again.
	for before := -1; before != h.Writes; h.checkAlways(t) {
		if before = h.Writes; h.Writes > 10_000 {
			t.Fatal("the order never stops writing")
		}
		h.Step()
	}
	h.mayLoseData = false

	o, hasAccess := h.Objects[order], groupOf(h.Objects[binding]) != "" && !history.IsForeign(h.Objects[binding])
	reason := kube.ConditionOf(o, "Provisioned").Reason
	switch {
	case o == nil:
		// A restored binding has no owner until an order has taken it in.
		if hasAccess && !h.wasRestored {
			t.Fatal("the order is gone, and the team still has access")
		}
		return
	case strings.Contains(kube.ConditionOf(o, "Synced").Message, "annotation"):
		// Someone has put an object in the place of one of ours. Crossplane itself stops at that.
		return
	case h.settings.areFaulty && reason != "InvalidSettings":
		t.Fatalf("the settings are faulty, and the order says %s", reason)
	case hasAccess && kube.ControllerOf(h.Objects[binding]) != "" && !strings.HasSuffix(groupOf(h.Objects[binding]), h.spec.team):
		t.Fatalf("%s still has access", groupOf(h.Objects[binding]))
	case reason == "Available":
		h.checkAvailable(t)
	case reason == "Creating" || reason == "Configuring":
		t.Fatalf("nothing happens any more, and the order says %s", reason)
	}
	h.reasons[reason]++
}

func (h *story) checkAvailable(t *rapid.T) {
	equal := func(what, want, got string) {
		if want != got {
			t.Fatalf("%s of an Available order: want %q, got %q", what, want, got)
		}
	}
	equal("the pods", h.settings.pods+map[string]string{"large": "0"}[h.spec.tier], pbstruct.Text(h.Objects[quota], "status", "hard", "pods"))
	equal("the group", h.settings.prefix+h.spec.team, groupOf(h.Objects[binding]))
	equal("the sources", h.spec.from, strings.Join(slices.DeleteFunc(admitted(h.Objects[policy]), func(name string) bool { return name == "shop" }), ", "))
	equal("Pod Security", "restricted", pbstruct.Text(h.Objects[namespace], "metadata", "labels", "pod-security.kubernetes.io/enforce"))
	if h.spec.retain || h.wasFirst {
		equal("onDelete", "Retain", pbstruct.Text(h.Objects[order], "status", "onDelete"))
	}
	if h.wasFirst {
		h.reasons["imported"]++
	}
	if !h.settings.hasAWS {
		return
	}
	for _, account := range []string{"app", "job"} {
		isGranted := slices.ContainsFunc(h.IDs("ObjectBucket/"), func(id string) bool {
			return pbstruct.Text(pbstruct.Items(h.Objects[id], "spec", "access")[0], "serviceAccount") == account
		})
		if o := h.Objects["PodIdentityAssociation/shop/"+account]; !history.IsForeign(o) && isGranted != (o != nil) {
			t.Fatalf("%s has a grant: %t, and an association: %t", account, isGranted, o != nil)
		}
	}
}
