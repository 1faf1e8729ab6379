package teams

import (
	"io"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/system"
)

// Settings are those of the databases in the cluster.
var Settings = controlplane.Ref{
	APIVersion: controlplane.Settings.APIVersion, Kind: controlplane.Settings.Kind, Name: "postgresdatabase-cnpg",
}

// StartWithArchives starts a cluster, and installs the demo's platform.
func StartWithArchives(t *testing.T, name string) *Site {
	t.Helper()
	s := &Site{Platform: system.Start(t, name)}
	check(t, s.TellInstallation(io.Discard))
	// With so little CPU, all servers fit on one small node.
	check(t, s.Patch(Settings, `data: {sizes: {small: {cpu: 10m, memory: 256Mi, storageGi: 2}}}`))
	// It would take half a minute to notice the new kinds.
	s.StartControllerManager()
	return s
}

// Bucket returns the name of the archive's bucket.
func (d Database) Bucket() string {
	return pbstruct.Text(d.Get(d.Ref(controlplane.OrderAPIVersion, "ObjectBucket", d.Name+"-pg-archive")).Raw, "status", "bucketName")
}

// Life returns the folder that the Cluster archives to.
func (d Database) Life() string {
	return pbstruct.Text(pbstruct.Items(d.Get(d.Cluster()).Raw, "spec", "plugins")[0], "parameters", "serverName")
}

// MinIO runs mc as the server's administrator.
func (m *Team) MinIO(stdin string, args ...string) string {
	m.T.Helper()
	out, err := m.Site.Admin.Kubectl(stdin, append(strings.Fields("-n minio exec -i deployment/minio -- mc"), args...)...)
	check(m.T, err)
	return out
}
