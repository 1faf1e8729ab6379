// Package controlplane runs Kubernetes' control plane and Crossplane as plain
// processes. Call project.Isolate first. Set-up that fails panics.
package controlplane

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"example.com/platform/function-objectbucket/internal/testkit/testpki"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/standin"
)

// CrossplaneMetrics is where Crossplane serves its metrics.
const CrossplaneMetrics = "http://127.0.0.1:18080/metrics"

// A Plane is a running control plane.
type Plane struct {
	// Admin may do anything.
	Admin    User
	Client   client.WithWatch
	Registry *project.Registry
	Provider *standin.Provider
	// Runtime is nil in a cluster that has a kubelet.
	Runtime *Runtime
	CA      *testpki.CA
	// Logs is the folder with each process's log.
	Logs string

	dir         string
	env         *envtest.Environment
	controllers []string
	stops       []func()

	stopControllerManager, stopProvider func()
}

// Start starts a control plane with no package, and a registry that mirrors
// those of make xpkg and stand-ins for the provider's. Its processes log to
// _output/logs/name.
func Start(name string, provider *standin.Provider, crossplaneFlags ...string) *Plane {
	return StartWith("_output", name, provider, crossplaneFlags...)
}

// StartWith is Start with the packages of another folder of the repository.
func StartWith(packages, name string, provider *standin.Provider, crossplaneFlags ...string) *Plane {
	p := StartKubernetes(name, provider)
	p.Registry = project.StartRegistry()
	p.stops = append(p.stops, p.Registry.Close)
	p.Registry.PushProviderStandIns()
	p.PushPackages(packages, "v0.1.0")

	p.startCrossplane(crossplaneFlags)
	p.Runtime = startRuntime(p)
	p.stops = append(p.stops, p.Runtime.stop)
	project.Check(p.Admin.Apply(strings.ReplaceAll(project.Kustomize("mirror"), "mirror.example.com", p.Registry.Host)))
	return p
}

// StartKubernetes starts a control plane without Crossplane, and without a node.
func StartKubernetes(name string, provider *standin.Provider) *Plane {
	p, api := New(name, provider), &envtest.APIServer{}
	api.Configure().Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none").Set("disable-admission-plugins", "ServiceAccount")
	p.Boot(api, "--controllers=garbagecollector,namespace,clusterrole-aggregation,resourcequota")
	return p
}

// New returns a control plane in which nothing runs yet.
func New(name string, provider *standin.Provider) *Plane {
	ctrl.SetLogger(logr.Discard())
	p := &Plane{Provider: provider, CA: testpki.NewCA(), Logs: project.Path("_output/logs", name), dir: project.Must(os.MkdirTemp("", "controlplane"))}
	project.Check(os.RemoveAll(p.Logs))
	project.Check(os.MkdirAll(p.Logs, 0o700))
	return p
}

// PushPackages pushes the packages in a folder of the repository under a version.
func (p *Plane) PushPackages(folder, version string) {
	p.Registry.Push("platform/function-objectbucket:"+version, project.Must(filepath.Glob(project.Path(folder, "function-objectbucket-*.xpkg")))...)
	if provider := project.Must(filepath.Glob(project.Path(folder, "provider-objectbucket-minio-*.xpkg"))); len(provider) > 0 {
		p.Registry.Push("platform/provider-objectbucket-minio:"+version, provider...)
	}
	for _, chart := range project.Must(filepath.Glob(project.Path(folder, "objectbucket-"+strings.TrimPrefix(version, "v")+".tgz"))) {
		project.Must(project.Run("", project.Tool("pack"), "push", chart, p.Registry.Host+"/platform"))
	}
	for _, file := range project.Must(filepath.Glob(project.Path(folder, "configuration-*.xpkg"))) {
		p.Registry.Push("platform/"+strings.TrimSuffix(filepath.Base(file), ".xpkg")+":"+version, file)
	}
}

// Stop ends every process.
func (p *Plane) Stop() {
	for _, stop := range slices.Backward(p.stops) {
		stop()
	}
	project.Check(os.RemoveAll(p.dir))
}

// Boot starts etcd, the API server, and kube-controller-manager with some flags.
func (p *Plane) Boot(api *envtest.APIServer, controllerFlags ...string) {
	api.Path, api.Err = project.Tool("kube-apiserver"), project.Must(os.Create(filepath.Join(p.Logs, "kube-apiserver.log")))
	p.controllers = controllerFlags
	p.env = &envtest.Environment{
		ControlPlane:             envtest.ControlPlane{APIServer: api, Etcd: &envtest.Etcd{Path: project.Tool("etcd")}, KubectlPath: project.Tool("kubectl")},
		ControlPlaneStartTimeout: project.Patience,
		ControlPlaneStopTimeout:  project.Patience,
		UseExistingCluster:       new(false),
	}
	project.Must(p.env.Start())
	p.stops = append(p.stops, func() { project.Check(p.env.Stop()) })
	p.Admin = p.NewUser("admin", "system:masters")
	p.Client = project.Must(client.NewWithWatch(p.Admin.Config, client.Options{}))
	p.StartControllerManager()
}

// StartControllerManager starts kube-controller-manager, or starts it again. It
// would otherwise take half a minute to notice new kinds.
func (p *Plane) StartControllerManager() {
	if p.stopControllerManager != nil {
		p.stopControllerManager()
	}
	// As in a real cluster, each controller has its own name, which admission policies go by.
	p.stopControllerManager = p.Run("kube-controller-manager", nil, project.Tool("kube-controller-manager"), append([]string{
		"--kubeconfig", p.NewUser("system:kube-controller-manager").Kubeconfig, "--use-service-account-credentials",
		"--leader-elect=false", "--secure-port=0", "--kube-api-qps=500", "--kube-api-burst=1000",
	}, p.controllers...)...)
}

// Run starts a program that logs to name.log, and ends with the control plane.
func (p *Plane) Run(name string, env []string, program string, args ...string) (stop func()) {
	process := project.Start(filepath.Join(p.Logs, name+".log"), env, program, args...)
	stop = func() { process.Stop(syscall.SIGKILL) }
	p.stops = append(p.stops, stop)
	return stop
}

// A User acts on the control plane with kubectl.
type User struct {
	Kubeconfig string
	Config     *rest.Config
}

// NewUser returns a user with no rights but those of its name and groups.
func (p *Plane) NewUser(name string, groups ...string) User {
	user := project.Must(p.env.AddUser(envtest.User{Name: name, Groups: groups}, &rest.Config{QPS: -1, WarningHandler: rest.NoWarnings{}}))
	file := project.Must(os.CreateTemp(p.dir, "kubeconfig"))
	project.Must(file.Write(project.Must(user.KubeConfig())))
	project.Check(file.Close())
	return User{Kubeconfig: file.Name(), Config: user.Config()}
}

// Kubectl runs kubectl.
func (u User) Kubectl(stdin string, args ...string) (string, error) {
	return project.Run(stdin, project.Tool("kubectl"), append([]string{"--kubeconfig", u.Kubeconfig, "--cache-dir", u.Kubeconfig + ".cache"}, args...)...)
}

// Apply is kubectl apply.
func (u User) Apply(manifests string, flags ...string) error {
	_, err := u.Kubectl(manifests, append([]string{"apply", "-f", "-"}, flags...)...)
	return err
}

// Shell runs a script with the user's kubectl, and with helm. The manual has loops that could wait for ever.
func (u User) Shell(script string) (string, error) {
	return project.Run("", "env", append(u.Environment(), "timeout", "--verbose", "5m", "sh", "-ec", script)...)
}

// Environment has the variables with which a shell has the user's kubectl.
func (u User) Environment() []string {
	return []string{
		"KUBECONFIG=" + u.Kubeconfig, "KUBECACHEDIR=" + u.Kubeconfig + ".cache",
		"PATH=" + filepath.Dir(project.Tool("kubectl")) + ":" + os.Getenv("PATH"),
	}
}
