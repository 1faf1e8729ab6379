package cnpg

import (
	"fmt"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"
	"pgregory.net/rapid"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/seeded"
	"example.com/platform/function-objectbucket/test/harness/history"
)

func (h *story) events() map[string]func(*rapid.T) {
	return map[string]func(*rapid.T){
		"order":          h.writeOrder,
		"deleteOrder":    h.deleteOrder,
		"settings":       h.writeSettings,
		"breakSettings":  h.breakSettings,
		"someoneElse":    h.createAsSomeoneElse,
		"accident":       h.accident,
		"restore":        h.restore,
		"clusterArrives": h.clusterArrives,
	}
}

// writeOrder also writes what the XRD would refuse, because a new order has no rule for an edit.
func (h *story) writeOrder(t *rapid.T) {
	s := spec{
		size:    seeded.Pick(t, "size", "small", "small", "medium", "medium", "large", "huge"),
		version: seeded.Pick(t, "version", 0, 0, 0, 17, 18), storageGi: seeded.Pick(t, "storageGi", 0, 0, 5, 80),
		standby: rapid.Bool().Draw(t, "standby"), retain: rapid.Bool().Draw(t, "retain"), protect: seeded.Pick(t, "protect", false, false, true),
	}
	orNull := func(n int) string { return strings.Replace(fmt.Sprint(" ", n), " 0", " null", 1) }
	h.Create(`{apiVersion: platform.example.com/v1alpha1, kind: PostgresDatabase, metadata: {namespace: shop, name: db}}`)
	h.Patch(order, fmt.Sprintf(`spec: {costCenter: "4711", size: %s, version:%s, storageGi:%s, highAvailability: %t, retainOnDelete: %t, deletionProtection: %t}`,
		s.size, orNull(s.version), orNull(s.storageGi), s.standby, s.retain, s.protect))
	h.spec = s
}

func (h *story) deleteOrder(*rapid.T) {
	// These are what the Usage and deploy/postgresdatabase refuse.
	asksToKeep, isRetained := h.spec.retain || h.spec.protect, pbstruct.Text(h.Objects[order], "status", "onDelete") == "Retain"
	isTooEarly := asksToKeep && !isRetained
	if h.Objects[order] == nil || h.Objects[usage] != nil || isTooEarly {
		return
	}
	isGivenUp := !asksToKeep && !isRetained
	// A backup that is still on its way is given up with the order.
	if h.late != nil || isGivenUp {
		h.mayLoseData, h.late = true, nil
	}
	h.Delete(order)
}

func (h *story) writeSettings(t *rapid.T) {
	s := settings{minor: seeded.Pick(t, "minor", 1, 2), newest: seeded.Pick(t, "newest", 17, 18, 18), smallGi: seeded.Pick(t, "smallGi", 2, 10, 60)}
	images := fmt.Sprintf(`"17": "pg:17.%d"`, s.minor)
	if s.newest == 18 {
		images += fmt.Sprintf(`, "18": "pg:18.%d"`, s.minor)
	}
	h.Put(kube.YAML(fmt.Sprintf(`{apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, metadata: {name: postgresdatabase-cnpg},
		data: {images: {%s}, sizes: {small: {storageGi: %d}, medium: {}}, storageClass: %s}}`, images, s.smallGi, seeded.Pick(t, "class", "standard", "fast"))))
	h.settings = s
}

func (h *story) breakSettings(t *rapid.T) {
	if fault := seeded.Pick(t, "fault", "", `images: {"17": "pg:18.1"}`, `sizes: 3`, `unknown: true`); fault == "" {
		h.Delete(config)
	} else {
		h.Patch(config, `data: {`+fault+`}`)
	}
	h.settings.areFaulty = true
}

func (h *story) createAsSomeoneElse(t *rapid.T) {
	head := seeded.Pick(t, "object", `apiVersion: v1, kind: Secret`, `apiVersion: networking.k8s.io/v1, kind: NetworkPolicy`)
	name, id := "db-pg", policy
	if strings.HasSuffix(head, "Secret") {
		name, id = "db-postgres", secret
	}
	if history.IsForeign(h.Objects[id]) {
		h.Delete(id)
	} else if !strings.Contains(h.Objects[order].String(), name) {
		// With a reference to the name, Crossplane itself would refuse the pass.
		h.Create(`{` + head + `, metadata: {namespace: shop, name: ` + name + `, ` + history.ForeignLabels + `}}`)
	}
}

func (h *story) accident(t *rapid.T) {
	switch what := seeded.Pick(t, "accident", "references", secret, policy, "Pod/shop/db-pg-1", "Secret/shop/db-pg-app"); {
	case what != "references":
		h.Delete(what)
	case h.late == nil:
		h.Patch(order, `spec: {crossplane: null}`)
	}
}

// restore moves all into a new cluster. The Cluster may come later than its order.
func (h *story) restore(t *rapid.T) {
	h.Settle()
	h.checkAlways(t)
	h.Restore()
	isReferred := strings.Contains(h.Objects[order].String(), `"Cluster"`)
	if h.Objects[cluster] != nil && isReferred && rapid.Bool().Draw(t, "clusterIsLate") {
		h.late, h.made = h.Objects[cluster], h.Objects[cluster]
		h.Remove(cluster)
	}
}

func (h *story) clusterArrives(*rapid.T) {
	if h.late != nil {
		h.Put(pbstruct.Set(h.late, structpb.NewNullValue(), "metadata", "uid"))
		h.late = nil
	}
}
