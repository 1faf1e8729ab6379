// Package cluster runs a whole Kubernetes cluster of one node, without Docker.
// Call Isolate first. Set-up that fails panics. The cluster ends with the program.
package cluster

import (
	"os"
	"path/filepath"

	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/standin"
)

// A Cluster is a control plane with a node. It has no Crossplane yet, but serves
// its chart and images under their public names.
type Cluster struct {
	*controlplane.Plane
}

// Start starts a cluster, and returns when its pods can resolve names. Its
// processes, pods and events log to _output/logs/name.
func Start(name string) *Cluster {
	c := &Cluster{Plane: controlplane.New(name, standin.New())}
	startNetwork()
	c.startRegistry()
	c.startControlPlane()
	c.keepRecords()
	c.startNode()
	c.addVolumes()
	project.Check(c.Admin.Apply(config("coredns.yaml")))
	project.Must(c.Admin.Kubectl("", "-n", "kube-system", "rollout", "status", "deployment/coredns", "--timeout", project.Patience.String()))
	return c
}

func (c *Cluster) startControlPlane() {
	write(caFile, c.CA.PEM)
	// envtest's own certificate would lack the address of the Service kubernetes. These are its names for the files.
	cert, key := c.writeCertificate("apiserver", nodeAddress, apiAddress, "kubernetes.default.svc")
	c.writeCertificate("sa-signer")

	api := &envtest.APIServer{CertDir: configFolder}
	api.Address, api.Port, api.CA = nodeAddress, "6443", c.CA.PEM
	api.Configure().Disable("disable-admission-plugins").
		Set("advertise-address", nodeAddress).
		Set("service-cluster-ip-range", serviceRange).
		Set("authorization-mode", "Node,RBAC").
		Set("kubelet-preferred-address-types", "InternalIP").
		Set("kubelet-client-certificate", cert).
		Set("kubelet-client-key", key)
	c.Boot(api, "--root-ca-file", caFile)
	c.Run("kube-scheduler", nil, project.Tool("kube-scheduler"),
		"--kubeconfig", c.NewUser("system:kube-scheduler").Kubeconfig, "--leader-elect=false", "--secure-port=0")
}

func (c *Cluster) writeCertificate(name string, hosts ...string) (certFile, keyFile string) {
	cert, key := c.CA.Issue(hosts...)
	return write(filepath.Join(configFolder, name+".crt"), cert), write(filepath.Join(configFolder, name+".key"), key)
}

// StartStandIn starts the stand-in provider once its kinds are served. It runs in this
// process, with the rights that Crossplane gives to the provider's service account.
func (c *Cluster) StartStandIn() {
	c.AwaitActiveKinds()
	c.StartProviderAs(c.NewUser("system:serviceaccount:crossplane-system:provider-aws-s3", "system:serviceaccounts"), c.ActiveKinds()...)
}

// write writes a file with its folders, and returns its path.
func write[T string | []byte](path string, content T) string {
	project.Check(os.MkdirAll(filepath.Dir(path), 0o700))
	project.Check(os.WriteFile(path, []byte(content), 0o600))
	return path
}
