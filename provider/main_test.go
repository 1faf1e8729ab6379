package main

import (
	"errors"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// The tests in this file restart the provider, so they run before the parallel ones.

func TestKilledWhileCreating(t *testing.T) {
	f := alone(t)
	// The bucket and the user get made, but not their tags, policy and Secret.
	reached, release := make(chan struct{}, 2), make(chan struct{})
	f.front.fail("PUT ", func(w http.ResponseWriter, r *http.Request) {
		if !r.URL.Query().Has("tagging") && !r.URL.Query().Has("userOrGroup") {
			f.front.proxy.ServeHTTP(w, r)
			return
		}
		reached <- struct{}{}
		<-release
	})
	b, u := f.bucket(hardened()), f.user(f.writer())
	f.create(b, u)
	err := poll(func() error {
		if len(reached) < 2 {
			return errors.New("the provider did not get that far")
		}
		return nil
	})
	kill(provider)
	close(release)
	f.front.fail("", nil)

	f.must(errors.Join(err, startProvider()))
	f.confirmed(b)
	f.confirmed(u)
	f.equal("the bucket", storedHardened(), f.stored())
	f.equal("a write", "OK", f.write(f.key()))
}

func TestTerminatingNamespace(t *testing.T) {
	f := alone(t)
	b, u := f.confirmedBucket(hardened()), f.user(denyAll)
	f.create(u)
	f.confirmed(u)

	// This does what the namespace controller does, in the worst order.
	f.delete(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: f.name}}, f.config, f.credentials)
	f.eventually(func() error {
		if kube.Create(f.ctx, &corev1.Secret{ObjectMeta: f.named("probe")}, client.DryRunAll) == nil {
			return errors.New("the namespace still takes new objects")
		}
		return nil
	})
	f.delete(f.secret())
	f.fails(u, "cannot write the Secret")
	f.reconciles(u, 2)
	f.equal("keys made", 1, len(f.front.seen("add-user")))
	kill(provider)
	f.delete(b, u)

	f.must(startProvider())
	f.gone(b, u, f.config, f.credentials)
	f.equal("the bucket exists", false, f.bucketExists())
	f.equal("the user", "none", f.userInMinIO())
	f.equal("the policy", "", f.policyInMinIO())
}

func TestNothingWaitsForAPoll(t *testing.T) {
	f := alone(t)
	kill(provider)
	f.must(startProvider("--poll=1h"))
	defer func() {
		kill(provider)
		f.must(startProvider())
	}()
	u, k := f.confirmedWriter()
	// A creation is followed by one more reconcile, which must not do the work below.
	f.edit(u, func() { u.Spec.ForProvider.Policy += " " })
	f.confirmed(u)

	f.delete(f.secret())
	k = f.newKey(k)
	f.edit(u, func() { u.Spec.ForProvider.Policy = denyAll })
	f.confirmed(u)
	f.equal("a write without the grant", "AccessDenied", f.write(k))
	f.delete(u)
	f.gone(u)
	f.equal("a write without the User", "InvalidAccessKeyId", f.write(k))
}

func TestLeaderElectionAndMetrics(t *testing.T) {
	f := alone(t)
	kill(provider)
	f.must(startProvider("--leader-election"))
	f.confirmedBucket(parameters{})
	f.must(answers("http://" + probeAddress + "/healthz"))
	f.eventually(func() error {
		text, err := get("http://" + metricsAddress + "/metrics")
		for _, name := range []string{"controller_runtime_reconcile_total", "crossplane_managed_resource_ready", "crossplane_managed_resource_first_time_to_readiness_seconds"} {
			if !strings.Contains(text, name) {
				err = errors.Join(err, errors.New("no metric "+name))
			}
		}
		return err
	})

	// A clean stop hands the lease over.
	f.must(provider.Process.Signal(syscall.SIGTERM))
	f.must(errors.Join(provider.Wait(), startProvider()))
	lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: "provider", Name: "crossplane-leader-election-" + name}}
	f.must(f.refresh(lease))
	f.equal("the lease's holder", new(""), lease.Spec.HolderIdentity)
}

func TestFlags(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for flag, want := range map[string]string{"--version": "dev\n", "--poll=0s": "must be more than 0"} {
		cmd := exec.CommandContext(t.Context(), self, flag)
		cmd.Env = []string{asProvider + "=1"}
		if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), want) {
			t.Errorf("%s: want %q, got %q", flag, want, out)
		}
	}
}
