package tenantnamespace

import (
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// Admission policies refuse the deletion of a namespace that has a retained database or a protected order.
// A tenant then keeps its namespace. Otherwise Kubernetes would go on trying, and delete it long after the tenant.

var clusterType = xr.Type{APIVersion: "postgresql.cnpg.io/v1", Kind: "Cluster"}

// databaseMark is a label and an annotation on a PostgresDatabase's Cluster.
const databaseMark = xr.Domain + "database"

// lookUpHolders words what keeps the namespace from being deleted.
func (in *inputs) lookUpHolders(l *xr.Lookups) (holders []string) {
	for plural, kind := range map[string]string{buckets: "ObjectBucket", databases: "PostgresDatabase"} {
		if !slices.Contains(in.orders, plural) {
			continue
		}
		for _, order := range l.Matching(xr.Type{APIVersion: in.order.Group() + "/v1alpha1", Kind: kind}, in.order.Name,
			nil).Objects {
			if pbstruct.IsTrue(order, "spec", "deletionProtection") {
				holders = append(holders, "the protected "+kind+" "+pbstruct.Text(order, "metadata", "name"))
			}
		}
	}
	if hasClusters := l.Named(xr.CRDType, "", crdName(clusterType)).IsEstablished(); hasClusters &&
		slices.Contains(in.orders, databases) {
		for _, raw := range l.Matching(clusterType, in.order.Name, nil).Objects {
			if o := xr.ReadObject(raw); isRetainedDatabase(&o) {
				holders = append(holders, "the retained database "+o.Metadata.Labels[databaseMark])
			}
		}
	}
	slices.Sort(holders)
	return holders
}

// isRetainedDatabase must agree with the policy postgresdatabase-clusters-namespace.
func isRetainedDatabase(o *xr.Object) bool {
	isOwnDatabase := strings.HasPrefix(o.Metadata.Annotations[databaseMark], o.Metadata.Namespace+"/")
	isRetained := o.RetentionOwner() != nil || o.IsUnowned()
	return isOwnDatabase && isRetained
}
