// Package subject puts the function under test into a simulated cluster. No
// other test support may import the function's logic.
package subject

import (
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"example.com/platform/function-objectbucket/internal/apis/backupschedule"
	"example.com/platform/function-objectbucket/internal/apis/configmapsync"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket"
	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase"
	"example.com/platform/function-objectbucket/internal/apis/tenantnamespace"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/internal/xr"
)

// NewCluster returns a cluster whose order is served on the cluster's clock.
func NewCluster() *simulator.Cluster {
	c := simulator.New()
	Serve(c.World)
	return c
}

// NewMinIOCluster is NewCluster for the backend MinIO.
func NewMinIOCluster() *simulator.Cluster {
	c := simulator.NewOnMinIO()
	Serve(c.World)
	return c
}

// Serve makes the function serve a world, on that world's clock.
func Serve(w *simulator.World) { w.Function = Decoding(Function(func() time.Time { return w.Now })) }

// NewTenantCluster returns a cluster that serves TenantNamespaces.
func NewTenantCluster() *kube.Cluster {
	return newKube(tenantnamespace.Type.Kind, tenantnamespace.Run, "tenantnamespace", "")
}

// NewSyncCluster returns a cluster that serves ConfigMapSyncs.
func NewSyncCluster() *kube.Cluster {
	return newKube(configmapsync.Type.Kind, configmapsync.Run, "configmapsync", "")
}

// NewCNPGCluster returns a cluster that serves PostgresDatabases on CloudNativePG. It has no operator.
func NewCNPGCluster() *kube.Cluster {
	return newKube(postgresdatabase.Type.Kind, postgresdatabase.Run, "postgresdatabase-cnpg", "kind: CNPGSettings")
}

// NewArchiveCluster is NewCNPGCluster that also serves ObjectBuckets, as the chart installs it. It has no plugin.
func NewArchiveCluster(buckets simulator.Backend) *simulator.World {
	w := simulator.Install(kube.New(), buckets)
	Serve(w)
	serve(w.Cluster, postgresdatabase.Type.Kind, postgresdatabase.Run, "postgresdatabase-cnpg", "kind: CNPGSettings, jobImage: example.com/function:v1")
	w.Install("objectbuckets.platform.example.com")
	return w
}

// NewRDSCluster returns a cluster that serves PostgresDatabases on RDS. It has no provider.
func NewRDSCluster() *kube.Cluster {
	return newKube(postgresdatabase.Type.Kind, postgresdatabase.Run, "postgresdatabase-aws", "kind: RDSSettings, defaultRegion: eu-central-1")
}

// WithBackups makes a cluster serve BackupSchedules too. Their buckets are ready at once, and their checks pass.
func WithBackups(c *kube.Cluster) *kube.Cluster {
	c.Controllers = append(c.Controllers, kube.ProvideBuckets)
	c.Install("postgresdatabases.platform.example.com")
	serveSchedules(c)
	return c
}

// NewScheduleCluster returns a cluster that serves BackupSchedules, and their ObjectBuckets on S3. Their checks pass.
func NewScheduleCluster() *simulator.World {
	w := simulator.Install(kube.New(), simulator.OnS3)
	Serve(w)
	serveSchedules(w.Cluster)
	return w
}

func serveSchedules(c *kube.Cluster) {
	serve(c, backupschedule.Type.Kind, backupschedule.Run, "backupschedule", "jobImage: example.com/function:v1")
	c.CheckReport = `{"backups": []}`
	c.Controllers = append(c.Controllers, kube.PassChecks)
	c.Install("objectbuckets.platform.example.com", "backupschedules.platform.example.com")
}

// newKube returns a cluster in which one API is installed, with an empty EnvironmentConfig of a name.
func newKube(kind string, run xr.Func, name, input string) *kube.Cluster {
	c := kube.New()
	serve(c, kind, run, name, input)
	return c
}

func serve(c *kube.Cluster, kind string, run xr.Func, name, input string) {
	others := c.Function
	c.Inputs[kind] = kube.YAML(`{environmentConfig: ` + name + `, ` + input + `}`)
	c.Create(`{apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, metadata: {name: ` + name + `}}`)
	own := Decoding(func(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
		return xr.Respond(req, run, func() time.Time { return c.Now })
	})
	c.Function = func(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
		if xr.KindOf(req.GetObserved().GetComposite().GetResource()) != kind {
			return others(req)
		}
		return own(req)
	}
}

// Function returns ObjectBucket's function on a clock.
func Function(now func() time.Time) func(*fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
	return func(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
		return xr.Respond(req, objectbucket.Run, now)
	}
}
