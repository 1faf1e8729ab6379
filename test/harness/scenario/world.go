// Package scenario has what the end-to-end tests are written in.
package scenario

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// prepared are settings under which every option can be used.
const prepared = `
  installation: e2e
  regions: [eu-central-1, eu-west-1]
  podIdentity: {roleArn: "arn:aws:iam::111122223333:role/pods", clusterArn: "arn:aws:eks:eu-central-1:111122223333:cluster/e2e"}
  replicationRoleArn: arn:aws:iam::111122223333:role/replication
  trustedAccounts: ["444455556666"]
  allow: {forceDestroy: true}
  importable: [legacy-*]
`

// GitOpsUsers are controllers that may do anything, and apply what teams write.
var GitOpsUsers = []string{
	"system:serviceaccount:argocd:argocd-application-controller", "system:serviceaccount:kube-system:argocd-manager",
	"system:serviceaccount:flux-system:kustomize-controller", "system:serviceaccount:openshift-gitops:openshift-gitops-argocd-application-controller",
}

// A World is a control plane in which each test has a namespace and a tenant.
type World struct {
	*controlplane.Plane

	// Store is nil for the stand-in provider's S3.
	Store Store
	// RowSpec is added to each order of the deletion table.
	RowSpec string

	mu      sync.Mutex
	tenants map[string]string
}

// Check ends the test on an error.
func Check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Refused ends the test unless the error has some words.
func Refused(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("got the error %v, want one with %q", err, words)
	}
}

// Await waits until done holds.
func Await(t *testing.T, what string, done func() bool) {
	t.Helper()
	Check(t, project.Await(func() error {
		if !done() {
			return fmt.Errorf("gave up waiting until %s", what)
		}
		return nil
	}))
}

// Reset creates the settings, or takes every tenant out of them.
func (w *World) Reset() {
	w.tenants = map[string]string{}
	project.Check(w.applySettings())
}

// Configure sets a namespace's tenant rules, as the inside of a YAML flow mapping.
func (w *World) Configure(t *testing.T, namespace, rules string) {
	t.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.tenants[namespace] = rules
	Check(t, w.applySettings())
}

func (w *World) applySettings() error {
	var tenants []string
	for _, name := range slices.Sorted(maps.Keys(w.tenants)) {
		tenants = append(tenants, fmt.Sprintf("{namespaces: [%s], %s}", name, w.tenants[name]))
	}
	config := controlplane.Settings.With("data:" + prepared + "  tenants: [" + strings.Join(tenants, ", ") + "]")
	return w.Client.Apply(context.Background(), client.ApplyConfigurationFromUnstructured(config), client.FieldOwner("e2e"), client.ForceOwnership)
}

// Namespace creates a namespace, unless it is there.
func (w *World) Namespace(t *testing.T, name string) controlplane.Ref {
	t.Helper()
	ref := controlplane.Ref{APIVersion: "v1", Kind: "Namespace", Name: name}
	Check(t, client.IgnoreAlreadyExists(w.Create(ref, "")))
	return ref
}
