// Command function-objectbucket is a Crossplane composition function for five self-service
// APIs: ObjectBucket, PostgresDatabase, BackupSchedule, TenantNamespace and ConfigMapSync.
// Its other commands check and review orders with no cluster.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"
	function "github.com/crossplane/function-sdk-go"
	"github.com/crossplane/function-sdk-go/errors"

	"example.com/platform/function-objectbucket/internal/commands"
	"example.com/platform/function-objectbucket/internal/server"
)

// version is set by the linker.
var version string

const description = `A Crossplane composition function, and commands that check its orders with no cluster.

An order is an object of one of these kinds:

  ObjectBucket      A bucket on AWS S3 or MinIO.
  PostgresDatabase  A database on CloudNativePG or AWS RDS.
  BackupSchedule    Regular backups of a database to a bucket.
  TenantNamespace   A team's namespace, with its quota, policies and rights.
  ConfigMapSync     Copies of a ConfigMap in other namespaces.`

type cli struct {
	Version kong.VersionFlag `help:"Print the version and exit."`

	Serve   serveCommand   `cmd:"" default:"withargs" help:"Serve all five kinds to Crossplane over gRPC. This is the default; see serve --help for its flags."`
	Check   checkCommand   `cmd:"" help:"Print the faults of orders, with no cluster. It exits 1 if there is one."`
	Diff    diffCommand    `cmd:"" help:"Say what an edit to orders or settings would change. It exits 0 for nothing, 2 for changes, and 1 for a fault."`
	Preview previewCommand `cmd:"" help:"Check orders and print the resources that they lead to, with no cluster."`
	Convert convertCommand `cmd:"" help:"Write ObjectBuckets that import the S3 buckets in a Terraform state, and list what would change."`
}

type serveCommand struct {
	Debug              bool   `help:"Log every run." short:"d"`
	Network            string `default:"tcp" help:"The network on which to listen for gRPC."`
	Address            string `default:":9443" help:"The address at which to listen for gRPC."`
	TLSCertsDir        string `env:"TLS_SERVER_CERTS_DIR" help:"A folder with tls.crt, tls.key and the ca.crt that signed Crossplane's certificate." placeholder:"DIR"`
	Insecure           bool   `help:"Serve without mTLS, and ignore --tls-certs-dir. Only for development."`
	MaxRecvMessageSize int    `default:"4" help:"The size of the largest request, in MiB."`
	MetricsAddress     string `default:":8080" help:"The address at which to serve /metrics and /healthz. Empty turns them off."`
}

func (c *serveCommand) Validate() error {
	if c.MaxRecvMessageSize < 1 || c.MaxRecvMessageSize > 2047 {
		return errors.Errorf("--max-recv-message-size is %d: give 1 to 2047 MiB", c.MaxRecvMessageSize)
	}
	if !c.Insecure && c.TLSCertsDir == "" {
		return errors.New("no certificates: give --tls-certs-dir or TLS_SERVER_CERTS_DIR, or --insecure for development")
	}
	return nil
}

func (c *serveCommand) Run() error {
	log, err := function.NewLogger(c.Debug)
	if err != nil {
		return errors.Wrap(err, "cannot create a logger")
	}
	server.LimitMemory(c.MaxRecvMessageSize << 20)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer stop()
	return server.Serve(ctx, &Function{log: log}, log, server.Options{
		Network:        c.Network,
		Address:        c.Address,
		CertsDir:       c.TLSCertsDir,
		Insecure:       c.Insecure,
		MaxRequestSize: c.MaxRecvMessageSize << 20,
		MetricsAddress: c.MetricsAddress,
		Kinds:          kinds(),
	})
}

func versionOrModule() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

func main() {
	ctx := kong.Parse(&cli{},
		kong.Name("function-objectbucket"),
		kong.Description(description),
		kong.Vars{"version": versionOrModule()},
	)
	err := ctx.Run(streams{os.Stdin, os.Stdout, os.Stderr})
	if errors.Is(err, commands.ErrChanges) {
		ctx.Exit(2)
	}
	ctx.FatalIfErrorf(err)
}
