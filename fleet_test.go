package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"sigs.k8s.io/yaml"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

// settledFleet returns what kubectl get prints of a cluster with a tenant and a syncOrder, less the objects whose IDs start with some prefix.
func settledFleet(t *testing.T, orders ...string) func(without ...string) string {
	t.Helper()
	c, f := subject.NewTenantCluster(), &Function{log: logging.NewNopLogger()}
	c.Inputs["ConfigMapSync"] = kube.YAML(`{}`)
	c.Function = func(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
		rsp, _ := f.RunFunction(t.Context(), req)
		return rsp
	}
	c.Controllers = append(c.Controllers, (&kube.Quotas{KnowsOrders: true}).Count)
	c.Install("objectbuckets.platform.example.com")
	for _, object := range append([]string{
		namespace("default", ""), namespace("staging", ""), namespace("by-hand", "objectbucket.fn.crossplane.io/team: checkout"),
		with(source, "{name: ca}", "{name: ca, namespace: default}"),
	}, orders...) {
		c.Create(object)
	}
	c.Settle()
	return printed(t, c)
}

func printed(t *testing.T, c *kube.Cluster) func(without ...string) string {
	t.Helper()
	return func(without ...string) string {
		var items []any
		for _, id := range c.IDs("") {
			if !slices.ContainsFunc(without, func(prefix string) bool { return strings.HasPrefix(id, prefix) }) {
				items = append(items, c.Objects[id].AsMap())
			}
		}
		text, err := yaml.Marshal(map[string]any{"apiVersion": "v1", "kind": "List", "items": items})
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
}

func TestDiffOfAFleet(t *testing.T) {
	both := with(byLabel, "targetSelector", "targetNamespaces: [staging], targetSelector")
	fleet, quiet := settledFleet(t, tenant, both), texts("warning")
	against := func(orders ...string) files { return files{"-": fleet(), "new": stream(orders...)} }
	runAll(t, map[string]invocation{
		"Itself":    {args: "diff a a", files: files{"a": fleet()}, says: texts("No changes in 2 orders"), lacks: quiet},
		"ItsOrders": {args: "diff - new", files: against(tenant, both), says: texts("No changes in 2 orders"), lacks: quiet},
		"Upgrade": {
			args: "diff a a", files: files{"a": with(fleet(), "pod-security.kubernetes.io/enforce: restricted", "pod-security.kubernetes.io/enforce: baseline")},
			exit: 2, says: texts("New pods must meet Pod Security restricted, in place of baseline."),
		},
		"NewSource": {
			args: "diff - new", files: against(tenant, both, with(source, "ca.crt", "other")), exit: 2, says: texts("Keys removed from the copies: ca.crt."),
		},
		"OtherTeam": {args: "diff - new", files: against(with(tenant, "checkout", "other"), both), exit: 2, says: texts("The copy of ca is deleted in shop.")},
		"LiveNamespace": {
			args: "diff - new", files: against(tenant, both, with(byLabel, "{name: ca}", "{name: b}", "sourceName: ca", "sourceName: b")), exit: 2,
			says: texts("default/b is copied to by-hand, shop."),
		},
		"LostLabel": {
			args: "diff - new", exit: 2, says: texts("The copy of ca is deleted in shop."),
			files: func() files {
				byEnvironment := with(byLabel, "team: checkout", "environment: test")
				return files{"-": settledFleet(t, with(tenant, "small", "small, environment: test"), byEnvironment)(), "new": stream(tenant, byEnvironment)}
			}(),
		},

		"OnlyOrders": {args: "diff a a", files: files{"a": fleet("ConfigMap/", "ClusterRole", "L", "N", "R")}, says: texts(
			"kinds configmapsyncs,configmaps,namespaces, with -A",
			"kinds tenantnamespaces,clusterrolebindings.rbac.authorization.k8s.io,configmaps,limitranges,managed,namespaces,networkpolicies.networking.k8s.io,objectbuckets,"+
				"resourcequotas,rolebindings.rbac.authorization.k8s.io,usages.protection.crossplane.io, with -A",
			"No changes",
		)},
		"WithoutQuotas":  {args: "diff a a", files: files{"a": fleet("ResourceQuota/")}, says: texts("lacks an order's ResourceQuota", "No changes")},
		"WithoutOneCopy": {args: "diff a a", files: files{"a": fleet("ConfigMap/staging/")}, says: texts("lacks an order's ConfigMap", "No changes")},
	})
}
