package databases

import (
	"context"
	"regexp"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/rds"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
)

func namespaceRef(name string) controlplane.Ref {
	return controlplane.Ref{APIVersion: "v1", Kind: "Namespace", Name: name}
}

// restore creates an object in a namespace as a backup tool does, with a patch.
func restore(o *simulator.Object, namespace, patch string) error {
	raw := kube.Merge(pbstruct.Without(o.Raw, "status"),
		kube.YAML(`metadata: {namespace: `+namespace+`, uid: null, resourceVersion: null, ownerReferences: null, managedFields: null}`))
	return w.Client.Create(context.Background(), &unstructured.Unstructured{Object: kube.Merge(raw, kube.YAML(patch)).AsMap()})
}

// The original is not retained, so deleting a faithful copy would delete it.
func restoreElsewhere(t *testing.T) {
	d := order(t, "original", "db", `retainOnDelete: false`).available()
	d.AwaitQuiet()
	before := d.specs()
	w.Namespace(t, "copy")
	for _, o := range d.Composed() {
		if rds.IsManaged(o.Raw) {
			refused(t, restore(o, "copy", ""), "This is a copy of a resource of the order original/db")
		}
	}
	check(t, restore(d.Get(), "copy", ""))
	alone := named(t, "copy", "db")
	alone.Await("ProviderError", "missing")

	// The refusal names this way to restore them all the same.
	w.Namespace(t, "observer")
	for _, o := range d.Composed() {
		patch := ""
		if rds.IsManaged(o.Raw) {
			patch = `spec: {managementPolicies: [Observe]}`
		}
		check(t, restore(o, "observer", patch))
	}
	check(t, restore(d.Get(), "observer", ""))
	named(t, "observer", "db").Await("InvalidOrder", "a copy of original/db").Edit(`size: medium`).Await("InvalidOrder").AwaitQuiet()

	for _, name := range []string{"copy", "observer"} {
		check(t, w.Delete(namespaceRef(name)))
	}
	for _, name := range []string{"copy", "observer"} {
		check(t, w.AwaitGone(namespaceRef(name)))
		equal(t, "the writes to AWS from "+name, nil, callsFrom(name))
	}
	d.available().isKept()
	equal(t, "the original", before, d.specs())
}

// followAdvice runs the command that the order's message ends with. The ID replaces the command's placeholder.
func (d *database) followAdvice(sign, id string) {
	d.t.Helper()
	message := d.awaitPolled("ProviderError", sign).Condition("Provisioned").Message
	command := regexp.MustCompile(`kubectl (annotate .*?external-name=\S+)`).FindStringSubmatch(message)
	if command == nil {
		d.t.Fatal("the order names no command: ", message)
	}
	_, err := w.Admin.Kubectl("", strings.Fields(regexp.MustCompile(`sgr?-ID`).ReplaceAllString(command[1], id))...)
	check(d.t, err)
}

func importAfterLosingTheNamespace(t *testing.T) {
	lost := order(t, "lost", "db", `version: 17, storageGi: 50`).available()
	check(t, w.Delete(namespaceRef("lost")))
	check(t, w.AwaitGone(namespaceRef("lost")))
	lost.isKept()

	d := order(t, "lost", "db", `version: 17, storageGi: 50`)
	d.followAdvice("InvalidGroup.Duplicate", d.resourcesOf(rds.SecurityGroup)[0].ID)
	d.followAdvice("InvalidPermission.Duplicate", d.resourcesOf(rds.IngressRule)[0].ID)
	d.awaitPolled("ProviderError", "DBInstanceAlreadyExists")
	lost.isKept()
	if _, err := w.Get(d.secretRef("-postgres")); err == nil {
		t.Error("the order has a Secret whose password RDS does not know")
	}
	d.followAdvice("DBInstanceAlreadyExists", "")

	d.available().isKept()
	equal(t, "the imported instance", lost.first.ID, d.first.ID)
	equal(t, "the password is new", true, d.first.Password != lost.first.Password)
	for _, kind := range rds.Kinds {
		equal(t, "the number of each "+kind, 1, len(d.resourcesOf(kind)))
	}
}
