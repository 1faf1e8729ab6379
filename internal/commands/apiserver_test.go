package commands

import (
	"testing"

	"example.com/platform/function-objectbucket/internal/fault"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
)

func TestUIDOfAClusterScopedOrder(t *testing.T) {
	// crossplane composition render gives this one to example/tenantnamespace.
	const want = "cccbe4eb-fead-58d8-a0d7-eec433bc546d"
	given := kube.YAML(`{apiVersion: platform.example.com/v1alpha1, kind: TenantNamespace, metadata: {name: team-checkout-prod}}`)
	if got := pbstruct.Text(asNewOrder(given, &apis[1], "default", &fault.List{}), "metadata", "uid"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
