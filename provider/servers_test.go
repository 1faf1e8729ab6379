package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"example.com/platform/function-objectbucket/provider/apis/v1alpha1"
)

// The tests share one MinIO, one API server and one provider process. The provider
// has only the rights of provider-policy.json, and the RBAC that Crossplane gives.
const (
	rootID, rootSecret   = "test-root", "test-root-secret"
	adminID, adminSecret = "PROVIDERACCESSKEY", "provider-secret-key"
	// asProvider makes the test binary run main.
	asProvider = "TEST_RUN_PROVIDER"
	patience   = 40 * time.Second
)

var (
	dir                                        string
	kube                                       client.Client
	minioAddress, metricsAddress, probeAddress string
	provider                                   *exec.Cmd
)

func TestMain(m *testing.M) {
	if os.Getenv(asProvider) != "" {
		main()
		return
	}
	// The tests mostly wait, so more of them than there are cores can run at once.
	_ = flag.Set("test.parallel", "8")
	if err := withServers(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func withServers(m *testing.M) (err error) {
	tools := map[string]string{}
	for _, tool := range []string{"minio", "mc", "kube-apiserver", "etcd"} {
		if tools[tool], err = exec.LookPath(tool); err != nil {
			return fmt.Errorf("%s is not on PATH: run `make provider`", tool)
		}
	}
	if dir, err = os.MkdirTemp("", "provider-test"); err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	minioAddress, metricsAddress, probeAddress = freeAddress(), freeAddress(), freeAddress()

	server, err := start("minio.log", []string{
		"MINIO_ROOT_USER=" + rootID, "MINIO_ROOT_PASSWORD=" + rootSecret,
		"MINIO_UPDATE=off", "MINIO_CALLHOME_ENABLE=off", "MINIO_BROWSER=off",
	}, "minio", "server", "--address", minioAddress, "--certs-dir", filepath.Join(dir, "certs"), filepath.Join(dir, "data"))
	if err != nil {
		return err
	}
	defer kill(server)

	log.SetLogger(logr.Discard())
	env := &envtest.Environment{CRDDirectoryPaths: []string{"../package/provider/crds"}, ErrorIfCRDPathMissing: true, UseExistingCluster: new(false)}
	env.ControlPlane.Etcd = &envtest.Etcd{Path: tools["etcd"]}
	env.ControlPlane.GetAPIServer().Path = tools["kube-apiserver"]
	env.ControlPlane.GetAPIServer().Configure().
		Set("audit-policy-file", "testdata/audit-policy.yaml").
		Set("audit-log-path", filepath.Join(dir, "audit.log"))
	defer func() { _ = env.Stop() }()
	if err := errors.Join(startKubernetes(env), addProviderToMinIO()); err != nil {
		return err
	}
	if err := startProvider(); err != nil {
		return err
	}
	defer func() { kill(provider) }()
	m.Run()
	return nil
}

func startKubernetes(env *envtest.Environment) error {
	config, err := env.Start()
	if err != nil {
		return err
	}
	if err := v1alpha1.AddToScheme(scheme.Scheme); err != nil {
		return err
	}
	if kube, err = client.New(config, client.Options{}); err != nil {
		return err
	}
	user, err := env.AddUser(envtest.User{Name: "provider"}, nil)
	if err != nil {
		return err
	}
	kubeconfig, err := user.KubeConfig()
	if err != nil {
		return err
	}
	named := metav1.ObjectMeta{Name: "provider"}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "kubeconfig"), kubeconfig, 0o600),
		kube.Create(context.Background(), &corev1.Namespace{ObjectMeta: named}),
		kube.Create(context.Background(), &rbacv1.ClusterRole{ObjectMeta: named, Rules: []rbacv1.PolicyRule{
			{APIGroups: []string{v1alpha1.Group}, Resources: []string{"*"}, Verbs: []string{"get", "list", "watch", "update", "patch", "create"}},
			{APIGroups: []string{"", "coordination.k8s.io"}, Resources: []string{"secrets", "configmaps", "events", "leases"}, Verbs: []string{"*"}},
		}}),
		kube.Create(context.Background(), &rbacv1.ClusterRoleBinding{
			ObjectMeta: named,
			RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "provider"},
			Subjects:   []rbacv1.Subject{{Kind: "User", Name: "provider"}},
		}),
	)
}

func addProviderToMinIO() error {
	if err := poll(func() error { return answers("http://" + minioAddress + "/minio/health/cluster") }); err != nil {
		return err
	}
	for _, args := range [][]string{
		{"admin", "policy", "create", "m", "provider", "../_output/stock/deploy/minio/provider-policy.json"},
		{"admin", "user", "add", "m", adminID, adminSecret},
		{"admin", "policy", "attach", "m", "provider", "--user", adminID},
	} {
		if _, err := runMC(args...); err != nil {
			return err
		}
	}
	return nil
}

func startProvider(args ...string) (err error) {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	args = append([]string{"--debug", "--poll=500ms", "--metrics-bind-address", metricsAddress, "--health-probe-bind-address", probeAddress}, args...)
	provider, err = start("provider.log", []string{asProvider + "=1", "KUBECONFIG=" + filepath.Join(dir, "kubeconfig"), "POD_NAMESPACE=provider"}, self, args...)
	if err != nil {
		return err
	}
	if err := poll(func() error { return answers("http://" + probeAddress + "/readyz") }); err != nil {
		kill(provider)
		out, _ := os.ReadFile(filepath.Join(dir, "provider.log"))
		return fmt.Errorf("the provider is not ready: %w\n%s", err, out)
	}
	return nil
}

func start(logName string, env []string, program string, args ...string) (*exec.Cmd, error) {
	out, err := os.OpenFile(filepath.Join(dir, logName), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, err
	}
	defer out.Close()
	cmd := exec.CommandContext(context.Background(), program, args...)
	cmd.Env = append([]string{"HOME=" + dir}, env...)
	cmd.Stdout, cmd.Stderr = out, out
	return cmd, cmd.Start()
}

func kill(cmd *exec.Cmd) {
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}

// runMC runs mc, with the alias m for MinIO's root user.
func runMC(args ...string) (string, error) {
	cmd := exec.CommandContext(context.Background(), "mc", append([]string{"--config-dir", filepath.Join(dir, "mc"), "--json"}, args...)...)
	cmd.Env = []string{"HOME=" + dir, "MC_HOST_m=http://" + rootID + ":" + rootSecret + "@" + minioAddress}
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("mc %v: %w: %s", args, err, out)
	}
	return string(out), nil
}

func freeAddress() string {
	l, err := new(net.ListenConfig).Listen(context.Background(), "tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	defer l.Close()
	return l.Addr().String()
}

func get(url string) (string, error) {
	req, err := http.NewRequestWithContext(context.Background(), http.MethodGet, url, nil)
	if err != nil {
		return "", err
	}
	rsp, err := http.DefaultClient.Do(req)
	if err != nil {
		return "", err
	}
	defer rsp.Body.Close()
	if rsp.StatusCode != http.StatusOK {
		return "", errors.New(rsp.Status)
	}
	body, err := io.ReadAll(rsp.Body)
	return string(body), err
}

func answers(url string) error {
	_, err := get(url)
	return err
}

func poll(check func() error) error {
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		if err := check(); err == nil || time.Now().After(deadline) {
			return err
		}
	}
}
