package compat

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/simulator"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// Under these settings, an order may use every option.
const permissive = `
installation: compat
podIdentity: {roleArn: "arn:aws:iam::111122223333:role/pods", clusterArn: "arn:aws:eks:eu-central-1:111122223333:cluster/c"}
replicationRoleArn: arn:aws:iam::111122223333:role/replication
trustedAccounts: ["111122223333", "444455556666"]
allow: {forceDestroy: true, complianceLock: true}
importable: ["*"]`

// Release 1 refuses these settings, and has none of their options.
const permissiveSinceRelease2 = `
allow: {otherNamespaces: true}
trustedOrganizations: [o-a1b2c3d4e5]
allowedKmsKeys: ["arn:aws:kms:*:111122223333:key/*"]
replicationTargets: ["arn:aws:s3:::theirs"]
inventoryBuckets: {eu-central-1: inventories}
policies:
  a: &deny [{Effect: Deny, Principal: "*", Action: "s3:PutObjectAcl", Resource: "$(bucketArn)/*"}]
  b-2: *deny`

// A server is a function's program, on loopback.
type server struct {
	function func(*fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse
	metrics  string
}

func serve(t *testing.T, program string) server {
	t.Helper()
	address, metrics := project.FreeAddress(), project.FreeAddress()
	process := project.Start(filepath.Join(t.TempDir(), "log"), nil, program, "--insecure", "--address", address, "--metrics-address", metrics)
	conn := project.Must(grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials())))
	t.Cleanup(func() { _ = conn.Close(); process.Stop(syscall.SIGKILL) })
	project.Check(project.Await(func() error { return errors.Join(project.Listening(address), project.Listening(metrics)) }))
	return server{metrics: "http://" + metrics + "/metrics", function: func(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
		return project.Must(fnv1.NewFunctionRunnerServiceClient(conn).RunFunction(t.Context(), req))
	}}
}

// ordersOf returns a way to make a cluster for each of a release's examples, and
// for each order that its own tests call valid.
func ordersOf(release project.Release) map[string]func() *simulator.Cluster {
	orders := map[string]func() *simulator.Cluster{}
	for _, example := range project.ExamplesIn(release.Source()) {
		orders[filepath.Base(string(example))] = example.Cluster
	}
	project.Check(fs.WalkDir(os.DirFS(project.Path(release.Source())), "internal", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !isBucketCases(path) {
			return err
		}
		for i, v := range pbstruct.At(kube.YAML(project.Text(release.Source(), path)), "cases").GetListValue().GetValues() {
			if tc := v.GetStructValue(); pbstruct.Text(tc, "fault") == "" {
				orders[fmt.Sprint("valid-", i)] = func() *simulator.Cluster { return clusterWith(release, pbstruct.Object(tc, "spec")) }
			}
		}
		return nil
	}))
	return orders
}

// Release 1 had only this API, and no folder for it.
func isBucketCases(path string) bool {
	return path == "internal/order/testdata/orders.yaml" || path == "internal/apis/objectbucket/order/testdata/orders.yaml"
}

func clusterWith(release project.Release, spec *structpb.Struct) *simulator.Cluster {
	c := simulator.New()
	c.EditSettings(kube.YAML(permissive))
	if release != project.Releases()[0] {
		c.EditSettings(kube.YAML(permissiveSinceRelease2))
	}
	c.EditSpec(spec)
	if name := pbstruct.Text(spec, "existingBucket"); name != "" {
		project.Check(c.S3.Put(simulator.KindBucket, name, kube.YAML(`region: eu-central-1`)))
	}
	return c
}

// runFor gives an order enough turns to become ready. It does not wait for rest,
// which release 1 never reaches.
func runFor(c *simulator.Cluster, s server) (reason string) {
	c.Function = s.function
	c.Restart()
	for range 12 {
		reason = c.Reconcile().GetConditions()[0].GetReason()
		c.ProvideAll()
	}
	return reason
}

// buckets has the bucket that each object is for. With serials, it also tells a bucket from a later one of its name.
func buckets(c *simulator.Cluster, withSerials bool) facts {
	var all facts
	for key := range c.Refs() {
		name := simulator.BucketOf(c.Composed(key))
		all = append(all, key+" is for "+name)
		if b := c.S3.Get(name); b != nil && withSerials {
			all = append(all, fmt.Sprint(key, " is for bucket number ", b.Serial))
		}
	}
	return all
}

func storedOnAWS(c *simulator.Cluster) facts {
	return slices.Concat(names(c.Cluster), identities(c.Cluster), buckets(c, true))
}

func TestObjectsOfBucketsOnAWS(t *testing.T) {
	today := serve(t, project.Tool("function-objectbucket"))
	eachRelease(t, func(t *testing.T, release project.Release) {
		old, composed := serve(t, release.Binary()), 0
		for name, newCluster := range ordersOf(release) {
			upgraded, rebuilt := newCluster(), newCluster()
			was := runFor(upgraded, old)
			if was != "Available" && was != "TakeOverRequired" {
				t.Errorf("%s is %s under the release: give it the settings that it needs", name, was)
				continue
			}
			composed++
			for _, after := range []struct {
				what    string
				cluster *simulator.Cluster
				want    facts
			}{
				{"an upgrade", upgraded, storedOnAWS(upgraded)},
				{"a rebuild", rebuilt, slices.Concat(names(upgraded.Cluster), buckets(upgraded, false))},
			} {
				runFor(after.cluster, today)
				if now := after.cluster.Settle().GetConditions()[0]; now.GetReason() != was {
					t.Errorf("%s was %s. After %s: %v", name, was, after.what, now)
				}
				after.want.checkStillTrue(t, name+", after "+after.what, storedOnAWS(after.cluster))
			}
		}
		if t.Logf("the release composed %d orders", composed); composed <= len(project.ExamplesIn(release.Source())) {
			t.Error("want its examples, and the valid orders of its tests")
		}
	})
}
