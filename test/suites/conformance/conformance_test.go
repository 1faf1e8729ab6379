// Package conformance applies the examples' resources with OpenTofu and the real
// Terraform AWS provider, which provider-upjet-aws wraps, against moto.
package conformance

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/iam"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/tofu"
)

func TestMain(m *testing.M) {
	project.Isolate()
	m.Run()
}

func settled(example project.Example, name string) *simulator.Cluster {
	c := example.Cluster()
	c.SetOrder(pbstruct.SetText(c.Order(), name, "metadata", "name"))
	c.Settle()
	return c
}

// A lifecycle takes a minute to apply, so all orders share one run.
func TestConformance(t *testing.T) {
	t.Parallel()
	aws := tofu.StartAWS(t)
	tf := tofu.New(t, aws.URL)
	all := tofu.Orders{}
	for _, example := range project.Examples() {
		name := strings.TrimPrefix(string(example), "example/")
		all[name] = settled(example, name)
	}
	for name := range project.RecipeOrders() {
		all[name] = project.RecipeCluster(name)
		all[name].Settle()
	}
	// Valid for AWS, but not what the function planned.
	const wrong = "wrong"
	all[wrong] = settled("example", wrong)
	all[wrong].Patch("public-access-block", kube.YAML(`spec: {forProvider: {blockPublicPolicy: false}}`))

	conforms := func(t *testing.T) {
		t.Helper()
		if err := tf.ApplyAndPlan(all); err != nil {
			t.Fatal(err)
		}
		tf.ReportState(all)
		for name, c := range all {
			rsp := c.Ask()
			condition := rsp.GetConditions()[0]
			waits := !kube.IsReady(rsp) && condition.GetMessage() == "Waiting for public-access-block."
			isAvailable := kube.IsReady(rsp) && condition.GetReason() == "Available"
			if name == wrong && !waits {
				t.Errorf("the wrong resource passes: %v", condition)
			}
			if name != wrong && !isAvailable {
				t.Errorf("Terraform's state does not make %s ready: %v", name, condition)
			}
		}
	}
	if !t.Run("Examples", conforms) {
		return
	}

	// The captures show none of these, and a rebuild and a take-over rely on them.
	t.Run("BucketStatus", func(t *testing.T) {
		c := all["archive"]
		status := pbstruct.Object(c.Composed("bucket"), "status", "atProvider")
		rules := pbstruct.At(status, "replicationConfiguration", "rules").GetListValue().GetValues()
		if len(rules) != 1 || pbstruct.Text(rules[0].GetStructValue(), "destination", "bucket") != pbstruct.Text(c.Order(), "status", "replicaArn") ||
			pbstruct.Text(status, "objectLockConfiguration", "rule", "defaultRetention", "mode") == "" || !pbstruct.IsTrue(status, "objectLockEnabled") ||
			!pbstruct.IsTrue(status, "versioning", "enabled") || pbstruct.Text(status, "logging", "targetBucket") == "" {
			t.Errorf("the Bucket's status lacks its replica, lock, versioning or logging: %s", project.JSON(status))
		}
	})

	t.Run("ChangedOrSwitchedOff", func(t *testing.T) {
		all["app-data"].EditSettings(kube.YAML(`kmsKeys: null`))
		all["app-data"].EditSpec(kube.YAML(`{access: null, versioning: {enabled: false}}`))
		all["browser-uploads"].EditSpec(kube.YAML(`{events: null, cors: null}`))
		all["archive"].EditSettings(kube.YAML(`accessLogBuckets: null`))
		all["archive"].EditSpec(kube.YAML(`replication: null`))
		all["plain"].EditSpec(kube.YAML(`{forceDestroy: null, tags: {added: later}}`))
		all["audit-logs"].EditSpec(kube.YAML(`{encryption: null, policies: null, notifications: null, replication: null, metrics: null, inventory: Daily}`))
		all["recordings"].EditSpec(kube.YAML(`{network: null, notifications: null}`))
		all["cdn-logs"].EditSpec(kube.YAML(`notifications: [{targetArn: "arn:aws:sns:eu-central-1:111122223333:t", events: [Removed], prefix: "day=1 a/"}]`))
		all["terraform-state"].EditSpec(kube.YAML(`{versioning: {transitions: null}, replication: {storageClass: GLACIER_IR, prefix: a/}}`))
		all["access-logs"].EditSpec(kube.YAML(`replication: {prefix: null}`))
		for name, c := range all {
			if name != wrong {
				c.Settle()
			}
		}
		conforms(t)
	})

	t.Run("ProviderPolicy", func(t *testing.T) { checkProviderMay(t, aws) })
	t.Run("WrongResources", func(t *testing.T) { checkWrongResourcesFail(t, aws) })
}

func checkWrongResourcesFail(t *testing.T, aws *tofu.AWS) {
	t.Helper()
	for name, tc := range map[string]struct{ key, forProvider, want string }{
		"Refused": {"versioning", `versioningConfiguration: {status: Active}`, "Active"},
		"NeverSettles": {
			"policy", `policy: '{"Statement": [{"Effect": "Deny", "Principal": "*", "Action": "s3:*", "Resource": "arn:aws:s3:::*/x"}]}'`,
			"the next plan is not empty",
		},
	} {
		c := settled("example", strings.ToLower(name))
		c.Patch(tc.key, kube.YAML(`spec: {forProvider: {`+tc.forProvider+`}}`))
		for key := range c.Refs() {
			if key != "bucket" && key != tc.key {
				c.DropRefs(key)
			}
		}
		if err := tofu.New(t, aws.URL).ApplyAndPlan(tofu.Orders{name: c}); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s: got %v, want an error with %q", name, err, tc.want)
		}
	}
}

func checkProviderMay(t *testing.T, aws *tofu.AWS) {
	t.Helper()
	evaluator, used := project.Must(iam.Start()), aws.Actions()
	defer evaluator.Close()
	provider := iam.Caller{Principal: "arn:aws:iam::111122223333:role/objectbucket-provider", Policy: project.Text(project.Deploy, "aws/provider-policy.json")}
	for action := range used {
		got, err := evaluator.Judge(iam.Request{Caller: provider, Action: action, Resource: iam.Resource{ARN: "arn:aws:s3:::acme-a", Account: "111122223333"}})
		if err != nil || got[0] != iam.Allowed {
			t.Errorf("Terraform used %s, and deploy/aws/provider-policy.json gives %v, %v", action, got, err)
		}
	}
	t.Logf("Terraform used %d actions: %v", len(used), slices.Sorted(maps.Keys(used)))
}
