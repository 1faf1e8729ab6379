package tenantnamespace_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/internal/apis/tenantnamespace"
	"example.com/platform/function-objectbucket/internal/change"
	"example.com/platform/function-objectbucket/internal/testkit/scenario"
)

func TestCompare(t *testing.T) {
	one := func(risk change.Risk, text string) change.List { return change.List{{Risk: risk, Text: text}} }
	for name, tc := range map[string]struct {
		before, edit step
		want         change.List
	}{
		"Nothing":   {runningFull, spec(`takeOver: true`), nil},
		"Retention": {running, spec(`retainOnDelete: false`), one(change.EndsProtection, "Deleting the order deletes the namespace and all that is in it.")},
		"Deleted": {
			ordered(`retainOnDelete: false`), deleted,
			one(change.DeletesData, "The namespace is deleted, with its volumes, its Secrets and its orders."),
		},
		"Retained": {running, deleted, one(change.NoRisk, "The team's access ends. The namespace stays, with all that is in it, its quota and its policies.")},
		"Group":    {running, platform(`groupPrefix: x-`), one(change.WidensAccess, "The group x-checkout gets access to the namespace, in place of checkout.")},
		"Security": {running, platform(`podSecurity: baseline`), one(change.EndsProtection, "New pods must meet Pod Security baseline, in place of restricted.")},
		"Ingress":  {running, spec(`allowIngressFrom: [web, monitoring]`), one(change.WidensAccess, "Pods in web can reach the namespace.")},
		"Closed":   {running, platform(`ingressNamespaces: []`), one(change.NoRisk, "Pods in monitoring can no longer reach the namespace.")},
		"Quota":    {running, platform(`tiers: {medium: {pods: 60}}`), one(change.NoRisk, "The quota for pods changes from 50 to 60.")},
		"Default": {
			running, platform(`tiers: {medium: {containerCpu: 1}}`),
			one(change.NoRisk, "The containers' default for requests.cpu changes from 100m to 1."),
		},
		"Label":     {running, spec(`environment: prod`), one(change.NoRisk, "The environment changes from none to prod.")},
		"Monitor":   {running, platform(`monitoring: {labels: {a: b}}`), one(change.NoRisk, "A PodMonitor scrapes the port metrics, with the label a=b.")},
		"Account":   {running, platform(account), one(change.WidensAccess, "The ProviderConfig default uses the role arn:aws:iam::444455556666:role/provider.")},
		"GrantEnds": {runningFull, remove("ObjectBucket/shop/a"), one(change.NoRisk, "The service account app loses its Pod Identity association.")},
		"Grant": {
			runningFull, bucket("b", "{serviceAccount: job}"),
			one(change.WidensAccess, "The service account job gets the role "+podsRole+" in the cluster prod."),
		},
	} {
		c, _ := newCluster()
		steps(tc.before, settle)(c)
		before := scenario.StateOf(c, theOrder)
		steps(tc.edit, settle)(c)
		got, _ := tenantnamespace.Compare(before, scenario.StateOf(c, theOrder))
		if diff := cmp.Diff(tc.want, got); diff != "" {
			t.Errorf("%s: -want, +got:\n%s", name, diff)
		}
	}
}
