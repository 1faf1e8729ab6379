package controlplane

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// A Runtime stands in for the kubelet and for Crossplane's Deployments, in the
// checks that run without root. It runs each active function revision under mTLS,
// and reports revisions healthy.
type Runtime struct {
	plane *Plane
	stop  func()

	mu        sync.Mutex
	functions map[string]*Function
}

// A Function is the process of a function's active revision.
type Function struct {
	*project.Process

	Image   string
	Metrics string

	address string
}

func startRuntime(p *Plane) *Runtime {
	r := &Runtime{plane: p, functions: map[string]*Function{}}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		for tick := time.Tick(300 * time.Millisecond); ctx.Err() == nil; <-tick {
			for _, kind := range []string{"FunctionRevision", "ProviderRevision"} {
				revisions, _ := p.List("pkg.crossplane.io/v1", kind, "")
				for _, revision := range revisions {
					r.reconcile(ctx, revision)
				}
			}
		}
	})
	r.stop = func() {
		cancel()
		running.Wait()
		for _, f := range r.functions {
			f.Stop(syscall.SIGKILL)
		}
	}
	return r
}

// Function returns our function's process.
func (r *Runtime) Function() *Function {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.functions["function-objectbucket"]
}

// reconcile ignores errors: the next tick tries again.
func (r *Runtime) reconcile(ctx context.Context, revision *simulator.Object) {
	image := pbstruct.Text(revision.Raw, "status", "resolvedImage")
	if pbstruct.Text(revision.Raw, "spec", "desiredState") != "Active" || image == "" {
		return
	}
	u := &unstructured.Unstructured{Object: revision.Raw.AsMap()}
	status := u.Object["status"].(map[string]any)
	healthy := revision.Condition("RuntimeHealthy").Status == "True"
	if revision.Kind == "FunctionRevision" {
		address := r.function(image).address
		healthy = healthy && status["endpoint"] == address
		status["endpoint"] = address
	}
	// The package manager wants a secret with a certificate, for webhooks that these packages lack.
	status["tlsServerSecretName"] = "crossplane-tls-client"
	if healthy {
		return
	}
	conditions, _ := status["conditions"].([]any)
	conditions = slices.DeleteFunc(conditions, func(c any) bool { return c.(map[string]any)["type"] == "RuntimeHealthy" })
	status["conditions"] = append(conditions, map[string]any{
		"type": "RuntimeHealthy", "status": "True", "reason": "HealthyPackageRevision", "lastTransitionTime": time.Now().UTC().Format(time.RFC3339),
	})
	_ = r.plane.Client.Status().Update(ctx, u)
}

// function returns the process for an image, and ends that of an earlier version.
func (r *Runtime) function(image string) *Function {
	r.mu.Lock()
	defer r.mu.Unlock()
	name, _, _ := strings.Cut(path.Base(image), ":")
	old := r.functions[name]
	if old != nil && old.Image == image {
		return old
	}

	dir := project.Must(os.MkdirTemp(r.plane.dir, name))
	f, program := &Function{Image: image, address: project.FreeAddress()}, filepath.Join(dir, "function")
	args := []string{"--address", f.address}
	if binary, packaged := project.Files(project.Image(image, runtime.GOARCH))["/function"]; packaged {
		// A fork while the file is open for writing would make it unexecutable.
		syscall.ForkLock.RLock()
		project.Check(os.WriteFile(program, binary, 0o700)) //nolint:gosec // It is a program.
		syscall.ForkLock.RUnlock()
		metrics := project.FreeAddress()
		f.Metrics, args = fmt.Sprintf("http://%s/metrics", metrics), append(args, "--metrics-address", metrics)
	} else {
		program = project.Tool(name)
	}
	env := []string{"TLS_SERVER_CERTS_DIR=" + r.plane.CA.WriteFolder(dir)}
	f.Process = project.Start(filepath.Join(r.plane.Logs, name+".log"), env, program, args...)
	project.Check(project.Await(func() error { return project.Listening(f.address) }))
	if r.functions[name] = f; old != nil {
		old.Stop(syscall.SIGTERM)
	}
	return f
}
