// Command provider is provider-objectbucket-minio, a Crossplane provider for MinIO
// buckets and users.
package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"runtime/debug"
	"time"

	"github.com/alecthomas/kong"
	"github.com/crossplane/crossplane-runtime/v2/pkg/logging"
	_ "golang.org/x/crypto/x509roots/fallback" // The image has no root certificates.
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"example.com/platform/function-objectbucket/provider/apis/v1alpha1"
	"example.com/platform/function-objectbucket/provider/internal/controller"
)

const (
	name = "provider-objectbucket-minio"
	// softMemoryLimit leaves room for the program itself in a pod of 256 MiB.
	softMemoryLimit = 160 << 20
)

// The build sets version.
var version = "dev"

type cli struct {
	Debug                   bool             `help:"Log every reconcile." short:"d"`
	Poll                    time.Duration    `default:"1m" help:"How often each resource is checked for drift."`
	Sync                    time.Duration    `default:"1h" help:"How often the cache replays every object."`
	MaxReconcileRate        int              `default:"200" help:"The most reconciles in a second."`
	LeaderElection          bool             `env:"LEADER_ELECTION" help:"Let only one replica work at a time." short:"l"`
	LeaderElectionNamespace string           `env:"POD_NAMESPACE" help:"The namespace of the lease. The default is the pod's own."`
	MetricsBindAddress      string           `default:":8080" help:"The address of /metrics, or 0 for none."`
	HealthProbeBindAddress  string           `default:":8081" help:"The address of /healthz and /readyz, or 0 for none."`
	Version                 kong.VersionFlag `help:"Print the version."`
}

func main() {
	ctx := kong.Parse(&cli{}, kong.Name(name), kong.Description("A Crossplane provider for MinIO buckets and users."), kong.Vars{"version": version})
	ctx.FatalIfErrorf(ctx.Run())
}

// Validate refuses values that would stop all work.
func (c *cli) Validate() error {
	if c.Poll <= 0 || c.Sync <= 0 || c.MaxReconcileRate <= 0 {
		return errors.New("--poll, --sync and --max-reconcile-rate must be more than 0")
	}
	return nil
}

// Run reconciles until the process is told to stop.
func (c *cli) Run() error {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softMemoryLimit)
	}
	logger := zap.New(zap.UseDevMode(c.Debug))
	log.SetLogger(logger)
	klog.SetLogger(logger)

	mgr, err := c.manager()
	if err != nil {
		return fmt.Errorf("cannot set up the controller manager: %w", err)
	}
	ctx := signals.SetupSignalHandler()
	options := controller.Options{Log: logging.NewLogrLogger(logger), Poll: c.Poll, MaxReconcileRate: c.MaxReconcileRate}
	if err := controller.Setup(ctx, mgr, options); err != nil {
		return err
	}
	logger.Info("Starting", "version", version)
	return mgr.Start(ctx)
}

func (c *cli) manager() (manager.Manager, error) {
	kube, err := config.GetConfig()
	if err != nil {
		return nil, err
	}
	// --max-reconcile-rate and the API server's own fairness are the limits.
	kube.QPS = -1
	kube.UserAgent = name + "/" + version
	// The API server warns about the name of Crossplane's finalizer for every new resource.
	kube.WarningHandlerWithContext = log.NewKubeAPIWarningLogger(log.KubeAPIWarningLoggerOptions{Deduplicate: true})

	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	mgr, err := manager.New(kube, manager.Options{
		Scheme:                        scheme,
		Cache:                         controller.CacheOptions(c.Sync),
		Metrics:                       metrics.Options{BindAddress: c.MetricsBindAddress},
		HealthProbeBindAddress:        c.HealthProbeBindAddress,
		LeaderElection:                c.LeaderElection,
		LeaderElectionID:              "crossplane-leader-election-" + name,
		LeaderElectionNamespace:       c.LeaderElectionNamespace,
		LeaderElectionReleaseOnCancel: true,
		// A busy API server should not cost the lease.
		LeaseDuration: new(60 * time.Second),
		RenewDeadline: new(50 * time.Second),
	})
	if err != nil {
		return nil, err
	}
	synced := func(req *http.Request) error {
		ctx, cancel := context.WithTimeout(req.Context(), 500*time.Millisecond)
		defer cancel()
		if !mgr.GetCache().WaitForCacheSync(ctx) {
			return errors.New("the cache is not filled yet")
		}
		return nil
	}
	return mgr, errors.Join(mgr.AddHealthzCheck("ping", healthz.Ping), mgr.AddReadyzCheck("cache", synced))
}
