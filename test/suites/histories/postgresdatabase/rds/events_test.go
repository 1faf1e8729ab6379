package rds

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	"pgregory.net/rapid"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/rds"
	"example.com/platform/function-objectbucket/internal/testkit/seeded"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
)

// events are what people, Crossplane, Kubernetes, the provider and AWS do, in any order.
func (h *history) events() map[string]func(*rapid.T) {
	return map[string]func(*rapid.T){
		"order":         h.writeOrder,
		"edit":          h.writeOrder,
		"delete":        h.delete,
		"settings":      h.writeSettings,
		"breakSettings": h.breakSettings,
		"accident":      h.accident,
		"provider":      h.troubleProvider,
		"backup":        h.restore,
		"run":           h.run,
		"runMore":       h.run,
		"settle":        h.settle,
		"":              h.checkAlways,
	}
}

func (h *history) run(t *rapid.T) {
	switch seeded.Pick(t, "who", "all", "all", "Crossplane", "provider", "collector") {
	case "Crossplane":
		h.Reconcile(order)
	case "provider":
		h.provider.Run(h.Cluster)
	case "collector":
		h.Collect()
	default:
		for range rapid.IntRange(1, 8).Draw(t, "rounds") {
			h.Step()
			h.checkAlways(t)
		}
	}
}

// delete leaves out what the Usage and the admission policies in deploy/postgresdatabase refuse.
func (h *history) delete(t *rapid.T) {
	o := h.Objects[order]
	switch what := seeded.Pick(t, "what", order, order, namespace, instance); {
	case what == order && o == nil, what == order && h.Objects[usage] != nil:
	case what == order:
		// A status from before the last edit does not count.
		if h.spec.retains() && h.Objects[instance] != nil && !h.isKept {
			return
		}
		isUnprotected := !h.spec.retains() && h.status("onDelete") != "Retain"
		h.mayLoseData = h.mayLoseData || isUnprotected
		h.Delete(order)
	case what == namespace && o != nil && h.spec.protect:
	default:
		// A restored object has its finalizer before it has a ProviderConfigUsage, and its namespace would hang.
		if h.hasRestarted {
			h.provider.Run(h.Cluster)
		}
		h.mayLoseData, h.isDamaged = h.mayLoseData || !h.isKept, true
		h.Delete(what)
	}
}

func (h *history) accident(t *rapid.T) {
	in := h.current()
	switch what := seeded.Pick(t, "accident", "object", "object", "references", "password", "drift", "growth", "loss"); {
	case what == "object":
		id := seeded.Pick(t, "object", "SubnetGroup/shop/db-pg", "ParameterGroup/shop/db-pg", "SecurityGroup/shop/db-pg",
			rds.IngressRule+"/shop/db-pg-"+clientA, secret, "Secret/shop/db-pg-connection")
		// AWS refuses to delete a group that is in use, and only an order can end that.
		if rds.IsManaged(h.Objects[id]) && simulator.Read(h.Objects[id]).MayDelete() && kube.ControllerOf(h.Objects[id]) == "" {
			return
		}
		isUnfinished := in == nil || h.provisioned().Reason != "Available"
		losesGroup := strings.HasPrefix(id, rds.SecurityGroup) && isUnfinished
		// Without the Instance, nothing else remembers the ID of a security group or a rule.
		h.isDamaged = h.isDamaged || losesGroup
		h.Delete(id)
	case what == "references":
		h.Patch(order, `spec: {crossplane: null}`)
	case in == nil:
	case what == "password":
		h.isBlind = h.isBlind || h.hasRestarted
		if seeded.Pick(t, "how", "delete", "write") == "delete" {
			h.Delete(passwords)
		} else {
			h.Patch(passwords, `data: {password: `+base64.StdEncoding.EncodeToString(fmt.Append(nil, "chosen:by%25a+person#", h.Writes))+`}`)
		}
	case what == "drift":
		h.aws.Edit(rds.Instance, in.ID,
			seeded.Pick(t, "drift", `multiAz: true`, `deletionProtection: false`, `instanceClass: db.t4g.micro`, `tags: {cost-center: null}`))
	case what == "growth" && in.Number("allocatedStorage") < 200:
		h.aws.Edit(rds.Instance, in.ID, `allocatedStorage: 200`)
	// The provider makes a lost instance again if it may delete it: it accepts no policies with Delete and Update, but without Create.
	case what == "loss" && h.isKept && h.provisioned().Reason == "Available":
		h.aws.Lose(in.ID)
		delete(h.instances, in.ID)
		h.isDamaged = true
	}
}

func (h *history) troubleProvider(t *rapid.T) {
	switch seeded.Pick(t, "trouble", "restart", "slow", "fail", "recover", "poll") {
	case "restart":
		h.restartProvider()
	case "slow":
		h.provider.Slow(true)
	case "fail":
		h.aws.Fail(seeded.Pick(t, "kind", rds.Kinds...), "shop", "AccessDenied: the role may not do this")
		h.isFailing = true
	case "recover":
		for _, kind := range rds.Kinds {
			h.aws.Fail(kind, "shop", "")
		}
		h.isFailing = false
	default:
		h.provider.Poll(h.Cluster)
	}
}

// A restart loses the IDs that are on no object yet.
func (h *history) restartProvider() {
	for _, id := range h.IDs("") {
		hasNoID := rds.IsManaged(h.Objects[id]) && rds.ExternalName(h.Objects[id]) == ""
		h.isDamaged = h.isDamaged || hasNoID
	}
	for _, in := range h.aws.All(rds.Instance) {
		h.isBlind = h.isBlind || in.Password != decoded(h.Objects[passwords], "password")
	}
	h.provider.Restart()
	h.hasRestarted = true
}

func (h *history) restore(t *rapid.T) {
	switch seeded.Pick(t, "into", "cluster", "namespace", "import") {
	case "cluster":
		// A backup has nothing that is being deleted.
		for _, id := range h.IDs("") {
			h.isDamaged = h.isDamaged || !kube.IsLive(h.Objects[id])
		}
		// A backup from before the Instance looks like one whose Instance is late.
		h.isDamaged = h.isDamaged || h.Objects[instance] == nil
		h.restartProvider()
		h.Restore()
	case "namespace":
		h.copyNamespace(t)
	default:
		h.importAll(t)
	}
}

// copyNamespace restores the namespace under another name, and deletes that again. The copy must not touch the original.
func (h *history) copyNamespace(t *rapid.T) {
	// The copy of an order that refers to nothing is a new order, and gets a database of its own.
	if len(pbstruct.Items(h.Objects[order], "spec", "crossplane", "resourceRefs")) == 0 || h.Objects["Namespace//copy"] != nil || h.current() == nil {
		return
	}
	h.Create(`{apiVersion: v1, kind: Namespace, metadata: {name: copy}}`)
	// The admission policy refuses the managed resources. Without it, Crossplane must get to them before the provider.
	// For that, the order must refer to them.
	hasPolicy := rapid.Bool().Draw(t, "hasPolicy") || slices.ContainsFunc(h.IDs(""), func(id string) bool {
		return rds.IsManaged(h.Objects[id]) && !refersTo(h.Objects[order], h.Objects[id])
	})
	for _, id := range h.IDs("") {
		o := h.Objects[id]
		isAdmitted := !hasPolicy || !rds.IsManaged(o)
		if pbstruct.Text(o, "metadata", "namespace") == "shop" && kube.IsLive(o) && pbstruct.Text(o, "kind") != "ProviderConfigUsage" && isAdmitted {
			h.Put(kube.Merge(pbstruct.Without(o, "status"), kube.YAML(`metadata: {namespace: copy, ownerReferences: null}`)))
		}
	}
	h.Reconcile("PostgresDatabase/copy/db")
	h.rest(t)
	h.Delete("Namespace//copy")
	h.rest(t)
	h.outcomes["copied"]++
}

func refersTo(order, o *structpb.Struct) bool {
	return slices.ContainsFunc(pbstruct.Items(order, "spec", "crossplane", "resourceRefs"), func(ref *structpb.Struct) bool {
		return pbstruct.Text(ref, "kind") == pbstruct.Text(o, "kind") && pbstruct.Text(ref, "name") == pbstruct.Text(o, "metadata", "name")
	})
}

// importAll loses the namespace, orders again, and gives each object the ID that it asks for.
func (h *history) importAll(t *rapid.T) {
	if h.settle(t); !h.isKept || h.spec.protect || h.provisioned().Reason != "Available" || h.isFailing {
		return
	}
	before := h.current()
	h.Delete(namespace)
	h.rest(t)
	h.writeOrder(t)
	h.isDamaged = true
	for h.rest(t); h.nameDuplicates(); {
		h.rest(t)
	}
	if h.settle(t); h.provisioned().Reason == "Available" && h.current().ID == before.ID {
		h.outcomes["imported"]++
	}
}

// nameDuplicates reports whether it has found an object to give an external name.
func (h *history) nameDuplicates() (found bool) {
	for _, id := range h.IDs("") {
		o := simulator.Read(h.Objects[id])
		if failure := o.Condition("Synced").Message; rds.ExternalName(o.Raw) != "" || !strings.Contains(failure, "already exists") {
			continue
		}
		name := o.Sent("identifier")
		for _, r := range h.aws.All(o.Kind) {
			if o.Kind != rds.Instance && r.Region == o.Sent("region") && r.Account == accountOf(o) &&
				!slices.ContainsFunc([]string{"name", "vpcId", "securityGroupId", "referencedSecurityGroupId"}, func(field string) bool {
					return r.Text(field) != o.Sent(field)
				}) {
				name = r.ID
			}
		}
		h.Patch(id, `metadata: {annotations: {crossplane.io/external-name: `+name+`}}`)
		found = true
	}
	return found
}

func accountOf(o *simulator.Object) string {
	if o.Spec.ProviderConfigRef.Name == "elsewhere" {
		return "444455556666"
	}
	return rds.Account
}
