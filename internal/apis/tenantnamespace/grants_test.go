package tenantnamespace_test

import (
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

// The BucketPolicy comes from ObjectBucket's own function, so that the two APIs cannot drift apart.
func TestGrantFromAnotherNamespace(t *testing.T) {
	c, _ := newCluster()
	steps(platform(podIdentity), running, create(`{apiVersion: v1, kind: Namespace, metadata: {name: team-a}}`),
		create(`{apiVersion: apiextensions.crossplane.io/v1, kind: Composition, metadata: {name: objectbucket-aws}}`))(c)
	other := subject.NewCluster()
	other.EditSpec(simulator.YAML(`access: [{serviceAccount: job, namespace: shop, level: Read}, {serviceAccount: own, level: Read}, {serviceAccount: third, namespace: web, level: Read}]`))

	for _, isAllowed := range []string{"false", "true", "false"} {
		other.Input = simulator.YAML(`{installation: test, allow: {otherNamespaces: ` + isAllowed + `}, ` + podIdentity + `}`)
		other.Settle()
		c.Delete(simulator.IDOf(other.Composed("policy")))
		if policy := other.Composed("policy"); policy != nil {
			metadata := pbstruct.Without(pbstruct.At(policy, "metadata").GetStructValue(), "ownerReferences", "finalizers")
			c.Put(pbstruct.Set(policy, structpb.NewStructValue(metadata), "metadata"))
		}
		c.Settle()
		got := c.IDs(association)
		if isAllowed == "true" && (len(got) != 1 || kube.Text(c.Objects[got[0]], "spec", "forProvider", "serviceAccount") != "job") || isAllowed == "false" && len(got) > 0 {
			t.Errorf("with allow.otherNamespaces %s, the tenant has %q", isAllowed, got)
		}
	}
}
