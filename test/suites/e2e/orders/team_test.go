package orders

import (
	"encoding/json"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

const argoCD = "system:serviceaccount:argocd:argocd-application-controller"

func TestTeamMember(t *testing.T) {
	t.Parallel()
	w.Namespace(t, "team-a")
	check(t, w.Admin.Apply(strings.Replace(project.Kustomize("team"), `"20"`, `"2"`, 1)))
	member := w.NewUser("member", "team-a")
	kubectl := func(command string) error {
		_, err := member.Kubectl("", strings.Fields("-n team-a "+command)...)
		return err
	}
	order := project.Text("example/xr.yaml")
	named := func(name string) string { return strings.Replace(order, "reports", name, 1) }

	// The quota refuses everything until it has counted.
	check(t, project.Await(func() error { return member.Apply(order) }))
	o := w.OrderNamed(t, "team-a", "reports").Await("Available")
	check(t, member.Apply(order+"  events: true\n"))
	o.Await("Available")
	check(t, member.Apply(order+"  events: true\n  tags: {a: b}\n", "--server-side"))
	o.Await("Available")
	_, err := project.Run("", "env", "KUBE_EDITOR=sed -i s/4711/4712/", project.Tool("kubectl"),
		"--kubeconfig", member.Kubeconfig, "--cache-dir", t.TempDir(), "-n", "team-a", "edit", "objectbucket", "reports")
	check(t, err)
	o.Await("Available").Has("Bucket", "4712")
	check(t, kubectl("describe objectbucket reports"))
	check(t, kubectl("get bucket.s3.aws.m.upbound.io,bucketpolicy,configmap"))

	settings, _, _ := strings.Cut(project.Page("teams.md").CommandsWith("kubectl get environmentconfig"), " > ")
	text, err := member.Shell(settings)
	check(t, err)
	got := project.Objects(text)
	if len(got) != 2 || pbstruct.Text(got[0], "data", "installation") != "e2e" || !strings.Contains(project.JSON(got[1]), "environmentConfig") {
		t.Errorf("the team gets these settings:\n%s", text)
	}

	// Most teams may write the ConfigMaps of their namespace.
	for _, command := range []string{"create role maps --verb * --resource configmaps", "create rolebinding maps --role maps --group team-a"} {
		_, err = w.Admin.Kubectl("", strings.Fields("-n team-a "+command)...)
		check(t, err)
	}
	check(t, project.Await(func() error { return kubectl("annotate configmap reports-bucket mine=yes") }))

	for command, words := range map[string]string{
		`patch objectbucket reports --type merge -p {"spec":{"crossplane":{"compositionRef":{"name":"x"}}}}`:         "belongs to the platform",
		`patch objectbucket reports --type merge -p {"spec":{"crossplane":{"compositionRevisionRef":{"name":"x"}}}}`: "belongs to the platform",
		`patch objectbucket reports --type merge -p {"spec":{"crossplane":{"compositionUpdatePolicy":"Manual"}}}`:    "belongs to the platform",
		`patch objectbucket reports --type merge -p {"spec":{"crossplane":{"resourceRefs":[]}}}`:                     "belongs to the platform",
		`patch objectbucket reports --subresource status --type merge -p {"status":{"onDelete":"Retain"}}`:           "forbidden",

		"annotate objectbucket reports crossplane.io/paused=true": "Only the platform can pause",
		"label bucket.s3.aws.m.upbound.io " + o.Bucket + " a=b":   "You can only set",
		"delete bucketpolicy " + o.Bucket:                         "forbidden",
		"get environmentconfigs":                                  "forbidden",
		"get environmentconfig other":                             "forbidden",
		"get compositions":                                        "forbidden",
		"label environmentconfig objectbucket a=b":                "forbidden",
		"label composition objectbucket-aws a=b":                  "forbidden",
		"get providerconfigs.aws.m.upbound.io":                    "forbidden",
		"get objectbuckets -n default":                            "forbidden",

		"delete configmap reports-bucket":                                                              "belongs to an ObjectBucket",
		"label configmap reports-bucket crossplane.io/composite-":                                      "belongs to an ObjectBucket",
		"annotate configmap reports-bucket --overwrite crossplane.io/composition-resource-name=policy": "belongs to an ObjectBucket",
	} {
		refused(t, kubectl(command), words)
	}
	chosen := named("chosen") + "  crossplane: {compositionSelector: {matchLabels: {a: b}}}\n"
	refused(t, member.Apply(chosen), "belongs to the platform")
	for _, name := range scenario.GitOpsUsers {
		controller := w.NewUser(name, "system:masters")
		refused(t, controller.Apply(chosen), "belongs to the platform")
		_, err := controller.Kubectl("", "-n", "team-a", "delete", "configmap", "reports-bucket")
		refused(t, err, "belongs to an ObjectBucket")
	}
	check(t, w.NewUser("system:serviceaccount:argocd-tools:platform", "system:masters").Apply(chosen, "--dry-run=server"))

	check(t, member.Apply(named("second")))
	refused(t, member.Apply(named("third")), "exceeded quota")
	check(t, kubectl("delete objectbucket reports"))
}

func TestTheAPIChangesOnlyThroughReview(t *testing.T) {
	t.Parallel()
	check(t, w.Admin.Apply(project.Kustomize("review")))
	composition := strings.Replace(project.Text("package/configuration/composition.yaml"), "objectbucket-aws", "unreviewed", 1)
	await(t, "the policy is in force", func() bool { return w.Admin.Apply(composition, "--dry-run=server") != nil })
	refused(t, w.Admin.Apply(composition, "--dry-run=server"), "only through review")
	refused(t, w.Admin.Apply(project.Text("package/configuration/definition.yaml"), "--dry-run=server"), "only through review")
	check(t, w.Admin.Apply(strings.Replace(composition, "kind: ObjectBucket", "kind: Database", 1), "--dry-run=server"))
	check(t, w.NewUser(argoCD, "system:masters").Apply(composition, "--dry-run=server"))
}

func TestArgoCDSettingsApply(t *testing.T) {
	t.Parallel()
	w.Namespace(t, "argocd")
	config := controlplane.Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: "argocd", Name: "argocd-cm"}
	check(t, w.Create(config, `data: {url: kept}`))
	_, err := w.Admin.Kubectl("", "apply", "--server-side", "--field-manager=objectbucket", "-k", project.Deploy+"/argocd")
	check(t, err)
	got, err := w.Get(config)
	check(t, err)
	if got.Data["url"] != "kept" ||
		got.Data["resource.customizations.health.platform.example.com_ObjectBucket"] != project.Text(project.Deploy, "argocd/objectbucket.lua") {
		t.Errorf("argocd-cm has %v", got.Data)
	}
}

// Crossplane's own Deployments do not run here, so this makes a pod of the template.
func TestFunctionPodIsRestricted(t *testing.T) {
	t.Parallel()
	check(t, w.Patch(w.Namespace(t, "restricted"), `metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}`))
	spec := pbstruct.At(project.Objects(project.Text(project.Deploy, "packages/function.yaml"))[1], "spec", "deploymentTemplate", "spec", "template")
	pod := strings.Replace(string(project.Must(json.Marshal(spec.AsInterface()))), `"name":"package-runtime"`, `"name":"f","image":"f"`, 1)
	ref := controlplane.Ref{APIVersion: "v1", Kind: "Pod", Namespace: "restricted", Name: "function"}
	check(t, w.Create(ref, pod, client.DryRunAll))
	refused(t, w.Create(ref, strings.Replace(pod, `"runAsNonRoot":true`, `"runAsNonRoot":false`, 1), client.DryRunAll), "violates PodSecurity")
}
