package tenantnamespace_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

// grantFromTeamA puts a BucketPolicy of team-a in the cluster, if that order gets one.
// It comes from ObjectBucket's own function, so that the two APIs cannot drift apart.
func grantFromTeamA(name, access string, isAllowed ...bool) step {
	return func(c *kube.Cluster) {
		c.Create(`{apiVersion: v1, kind: Namespace, metadata: {name: team-a}}`)
		c.Create(`{apiVersion: apiextensions.crossplane.io/v1, kind: Composition, metadata: {name: objectbucket-aws}}`)
		other := subject.NewCluster()
		other.EditSpec(kube.YAML(`access: [` + access + `]`))
		for _, allowed := range isAllowed {
			other.SetInput(kube.YAML(fmt.Sprintf(`{installation: test, allow: {otherNamespaces: %t}, %s}`, allowed, podIdentity)))
			other.Settle()
			c.Delete("BucketPolicy/team-a/" + name)
			if policy := other.Composed("policy"); policy != nil {
				c.Put(kube.Merge(policy, kube.YAML(`metadata: {name: `+name+`, ownerReferences: null, finalizers: null}`)))
			}
			c.Settle()
		}
	}
}

func TestGrantsFromAnotherNamespace(t *testing.T) {
	const access = `{serviceAccount: job, namespace: shop, level: Read}, {serviceAccount: own, level: Read}, {serviceAccount: third, namespace: web, level: Read}`
	var many []step
	for i := range 11 {
		var grants []string
		for j := range 10 {
			grants = append(grants, fmt.Sprintf(`{serviceAccount: a%02d%d, namespace: shop, level: Write}`, i, j))
		}
		many = append(many, grantFromTeamA(fmt.Sprint("b", i), strings.Join(grants, ", "), true))
	}
	tenant := steps(platform(podIdentity), running)
	run(t, cases{
		"Allowed": {
			Args: []step{tenant, grantFromTeamA("b", access, true)},
			Want: want{Reason: "Available", InNamespace: append([]string{association + "job"}, stockObjects...)},
		},
		"NotAllowed": {Args: []step{tenant, grantFromTeamA("b", access, false)}, Want: want{Reason: "Available", InNamespace: stockObjects}},
		"Withdrawn":  {Args: []step{tenant, grantFromTeamA("b", access, true, false)}, Want: want{Reason: "Available", InNamespace: stockObjects}},
		"TooMany": {
			Reason: "Another team must not use up the tenant's own room.",
			Args:   []step{tenant, steps(many...), bucket("a", "{serviceAccount: app}"), settle},
			Want: want{
				Reason: "Available", Says: []string{"so 10 have no association. The first is a100, granted in team-a."},
				Has: map[string]string{association + "app": "{}"},
			},
		},
	})
}
