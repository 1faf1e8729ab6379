package kube

import (
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
)

// Quotas stands in for Kubernetes' quota controller. Like that, it counts again only when spec.hard changes.
type Quotas struct {
	// KnowsOrders is false until Kubernetes has noticed the kinds of order.
	KnowsOrders bool
}

// Count fills in each quota's status. A use that a test has written there stays.
func (q *Quotas) Count(c *Cluster) {
	for _, id := range c.IDs("ResourceQuota/") {
		o := c.Objects[id]
		hard := pbstruct.Object(o, "spec", "hard")
		if Equal(hard, pbstruct.Object(o, "status", "hard")) {
			continue
		}
		used := &structpb.Struct{Fields: map[string]*structpb.Value{}}
		for name := range hard.GetFields() {
			isKnownOrder := q.KnowsOrders && strings.HasSuffix(name, ".platform.example.com")
			if was := pbstruct.At(o, "status", "used", name); was != nil {
				used.Fields[name] = was
			} else if !strings.HasPrefix(name, "count/") || isKnownOrder {
				used.Fields[name] = structpb.NewStringValue("0")
			}
		}
		c.Put(pbstruct.SetObject(pbstruct.SetObject(o, hard, "status", "hard"), used, "status", "used"))
	}
}

// Associate stands in for the EKS provider. It follows the CRD alone: the real provider was never seen.
func Associate(c *Cluster) {
	for _, id := range c.IDs("PodIdentityAssociation/") {
		// Like the other AWS providers, it says nothing if the ProviderConfig is missing.
		if c.Objects[ConfigID(c.Objects[id])] == nil {
			continue
		}
		c.Put(pbstruct.Set(c.Objects[id], pbstruct.At(c.Objects[id], "spec", "forProvider"), "status", "atProvider"))
		c.setCondition(id, available)
	}
}

// AWSConfig is the ClusterProviderConfig that the settings name by default.
const AWSConfig = `{apiVersion: aws.m.upbound.io/v1beta1, kind: ClusterProviderConfig, metadata: {name: aws-platform}}`

// InstallForTenants adds the controllers and the kinds that a TenantNamespace can use.
func (c *Cluster) InstallForTenants() *Quotas {
	quotas := &Quotas{KnowsOrders: true}
	c.Controllers = append(c.Controllers, quotas.Count, Associate)
	c.Install("objectbuckets.platform.example.com", "podmonitors.monitoring.coreos.com",
		"providerconfigs.aws.m.upbound.io", "podidentityassociations.eks.aws.m.upbound.io")
	c.Create(AWSConfig)
	return quotas
}

// Install adds the XRD of a kind of order, or the CRD of any other kind, by its full name.
func (c *Cluster) Install(names ...string) {
	for _, name := range names {
		head := "apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition"
		if strings.HasSuffix(name, ".platform.example.com") {
			head = "apiVersion: apiextensions.crossplane.io/v2, kind: CompositeResourceDefinition"
		}
		c.setCondition(c.Create(`{`+head+`, metadata: {name: `+name+`}}`), Condition{Type: "Established", Status: "True"})
	}
}

// ProvideBuckets stands in for ObjectBucket's own run. It leaves one that has a condition alone.
func ProvideBuckets(c *Cluster) {
	for _, id := range c.IDs("ObjectBucket/") {
		if ConditionOf(c.Objects[id], "Provisioned").Type == "" {
			generation := pbstruct.At(c.Objects[id], "metadata", "generation")
			c.Put(pbstruct.Set(c.Objects[id], generation, "status", "provisionedGeneration"))
			c.setCondition(id, available)
		}
	}
}

// Usages stands in for Crossplane's controller of Usages. It refuses no deletion.
func Usages(c *Cluster) {
	for _, id := range c.IDs("Usage/") {
		c.setCondition(id, available)
	}
}
