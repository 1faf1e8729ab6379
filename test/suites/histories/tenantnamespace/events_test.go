package tenantnamespace

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/seeded"
	"example.com/platform/function-objectbucket/test/harness/history"
)

func (h *story) events() map[string]func(*rapid.T) {
	return map[string]func(*rapid.T){
		"order":         h.writeOrder,
		"deleteOrder":   h.deleteOrder,
		"settings":      h.writeSettings,
		"breakSettings": h.breakSettings,
		"grant":         h.grant,
		"someoneElse":   h.createAsSomeoneElse,
		"accident":      h.accident,
	}
}

func (h *story) writeOrder(t *rapid.T) {
	s := spec{
		team: seeded.Pick(t, "team", "red", "red", "red", "blue"),
		tier: seeded.Pick(t, "tier", "small", "large"), from: seeded.Pick(t, "from", "", "api", "api, web"),
		takeOver: rapid.Bool().Draw(t, "takeOver"),
	}
	s.retain = s.takeOver || rapid.Bool().Draw(t, "retain")
	h.Create(`{apiVersion: platform.example.com/v1alpha1, kind: TenantNamespace, metadata: {name: shop}}`)
	h.Patch(order,
		fmt.Sprintf(`spec: {team: %s, resourceTier: %s, allowIngressFrom: [%s], retainOnDelete: %t, takeOver: %t}`, s.team, s.tier, s.from, s.retain, s.takeOver))
	h.spec = s
}

func (h *story) deleteOrder(*rapid.T) {
	onDelete := pbstruct.Text(h.Objects[order], "status", "onDelete")
	isTooEarly := h.spec.retain && onDelete == "Delete"
	// This is what deploy/tenantnamespace/admission-retention.yaml refuses.
	if h.Objects[order] == nil || isTooEarly {
		return
	}
	if !h.spec.retain && onDelete != "Retain" && !h.wasFirst {
		h.mayLoseData = true
	}
	h.Delete(order)
}

func (h *story) writeSettings(t *rapid.T) {
	s := settings{
		pods: seeded.Pick(t, "pods", "3", "7"), prefix: seeded.Pick(t, "prefix", "", "sso-"),
		importable: seeded.Pick(t, "importable", true, true, false), hasAWS: rapid.Bool().Draw(t, "aws"),
	}
	fields := []string{fmt.Sprintf(`groupPrefix: "%s", tiers: {small: {pods: %s}, large: {pods: %[2]s0}}`, s.prefix, s.pods)}
	if s.importable {
		fields = append(fields, `importable: [shop]`)
	}
	if s.hasAWS {
		fields = append(fields,
			`monitoring: {}, accounts: {red: {roleArn: "arn:aws:iam::444455556666:role/a"}, blue: {roleArn: "arn:aws:iam::777788889999:role/a"}}`,
			`podIdentity: {roleArn: "arn:aws:iam::111122223333:role/pods", clusterArn: "arn:aws:eks:eu-west-1:111122223333:cluster/c"}`)
	}
	h.Delete(config)
	h.Create(`{apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, metadata: {name: tenantnamespace}, data: {` + strings.Join(fields,
		", ") + `}}`)
	h.settings = s
}

func (h *story) breakSettings(t *rapid.T) {
	if fault := seeded.Pick(t, "fault", "", `podSecurity: none`, `tiers: 3`, `ingressNamespaces: ["*"]`, `podIdentity: {roleArn: x}`); fault == "" {
		h.Delete(config)
	} else {
		h.Patch(config, `data: {`+fault+`}`)
	}
	h.settings.areFaulty = true
}

func (h *story) grant(t *rapid.T) {
	name, account := seeded.Pick(t, "bucket", "a", "b"), seeded.Pick(t, "serviceAccount", "", "app", "job")
	h.Delete("ObjectBucket/shop/" + name)
	if account != "" {
		h.Create(`{apiVersion: platform.example.com/v1alpha1, kind: ObjectBucket, metadata: {namespace: shop, name: ` + name + `},
			spec: {access: [{serviceAccount: ` + account + `}], crossplane: {resourceRefs: [{apiVersion: s3.aws.m.upbound.io/v1beta1, kind: Bucket, name: b}]}}}`)
	}
}

func (h *story) createAsSomeoneElse(t *rapid.T) {
	id := seeded.Pick(t, "object", namespace, namespace, namespace, quota, binding, providerConfig, "PodIdentityAssociation/shop/app")
	if h.Objects[id] != nil {
		return
	}
	apiVersions := map[string]string{
		"Namespace": "v1", "ResourceQuota": "v1", "RoleBinding": "rbac.authorization.k8s.io/v1",
		"ProviderConfig": "aws.m.upbound.io/v1beta1", "PodIdentityAssociation": "eks.aws.m.upbound.io/v1beta1",
	}
	parts := strings.Split(id, "/")
	h.Create(fmt.Sprintf(`{apiVersion: %s, kind: %s, metadata: {namespace: "%s", name: %s, %s}}`,
		apiVersions[parts[0]], parts[0], parts[1], parts[2], history.ForeignLabels))
	if id == namespace {
		h.wasFirst, h.consented, h.mayLoseData = true, false, false
	}
}

func (h *story) accident(t *rapid.T) {
	switch seeded.Pick(t, "accident", "restore", "references", "namespace", "quota", "policy") {
	case "restore":
		h.Restore()
		h.wasRestored = true
	case "references":
		h.Patch(order, `spec: {crossplane: null}`)
	case "namespace":
		h.Delete(namespace)
		h.mayLoseData = true
	case "quota":
		if !history.IsForeign(h.Objects[quota]) {
			h.Patch(quota, `spec: {hard: {pods: "999"}}`)
		}
	case "policy":
		h.Delete(policy)
		delete(h.had, policy)
	}
}
