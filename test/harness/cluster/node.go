package cluster

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// debian returns the folder in which the Makefile has unpacked Debian's packages.
func debian() string { return project.Path("_output/debian") }

// startNetwork makes the pods' bridge, which has the node's address. There is no default route.
func startNetwork() {
	for _, command := range []string{
		"link add " + bridgeName + " type bridge",
		// Otherwise the bridge's address would change as pods come and go.
		"link set " + bridgeName + " address 02:00:00:00:00:01 up",
		"addr add " + nodeAddress + "/24 dev " + bridgeName,
		"route add " + serviceRange + " dev " + bridgeName,
	} {
		project.Must(project.Run("", project.Tool("busybox"), append([]string{"ip"}, strings.Fields(command)...)...))
	}
	for _, name := range []string{"ipv4/ip_forward", "bridge/bridge-nf-call-iptables"} {
		write("/proc/sys/net/"+name, "1")
	}
}

func (c *Cluster) startNode() {
	env := nodeEnvironment()
	configFile("cni/pods.conflist")
	c.Run("containerd", env, project.Tool("containerd"), "--config", configFile("containerd.toml"))
	// The kubelet ends if containerd is not there yet.
	project.Check(project.Await(func() error {
		_, err := project.Run("", project.Tool("ctr"), "version")
		return err
	}))

	var files unix.Rlimit
	project.Check(unix.Getrlimit(unix.RLIMIT_NOFILE, &files))
	c.Run("kubelet", env, project.Tool("kubelet"), "--config", configFile("kubelet.yaml"), "--node-ip", nodeAddress,
		"--kubeconfig", c.NewUser("system:node:"+nodeName, "system:nodes").Kubeconfig, fmt.Sprint("--max-open-files=", files.Max))
	project.Must(c.Admin.Kubectl("", "wait", "--for=create", "node/"+nodeName, "--timeout", project.Patience.String()))

	// The zeros keep kube-proxy from tuning the machine.
	c.Run("kube-proxy", env, project.Tool("kube-proxy"), "--kubeconfig", c.NewUser("system:kube-proxy").Kubeconfig,
		"--proxy-mode=nftables", "--cluster-cidr", podRange,
		"--oom-score-adj=0", "--conntrack-max-per-core=0", "--conntrack-tcp-timeout-established=0", "--conntrack-tcp-timeout-close-wait=0")
	c.Run("kube-router", env, project.Tool("kube-router"), "--kubeconfig", c.Admin.Kubeconfig,
		"--hostname-override", nodeName, "--service-cluster-ip-range", serviceRange,
		"--run-firewall", "--run-router=false", "--run-service-proxy=false", "--enable-cni=false", "--health-port=0")
}

// nodeEnvironment lets the node's programs find what is unpacked but not installed.
func nodeEnvironment() []string {
	// Installing iptables would have made these links.
	links := project.Must(os.MkdirTemp("", "bin"))
	for _, name := range []string{"iptables", "iptables-save", "iptables-restore"} {
		project.Check(os.Symlink(project.Tool("xtables-nft-multi"), filepath.Join(links, name)))
	}
	find := func(patterns ...string) string {
		var found []string
		for _, pattern := range patterns {
			found = append(found, project.Must(filepath.Glob(filepath.Join(debian(), pattern)))...)
		}
		return strings.Join(found, ":")
	}
	return []string{
		"PATH=" + links + ":" + find("*bin", "usr/*bin") + ":/usr/sbin:/usr/bin:/sbin:/bin",
		"LD_LIBRARY_PATH=" + find("lib/*-linux-gnu", "usr/lib/*-linux-gnu"),
		"XTABLES_LIBDIR=" + find("usr/lib/*/xtables"),
		"SSL_CERT_FILE=" + caFile,
		"TMPDIR=" + os.TempDir(),
	}
}

// Drop makes the network lose what a pod sends to a port, which is slower to notice than a refusal.
func (c *Cluster) Drop(from corev1.Pod, port int) (end func()) {
	nft := func(script string) {
		project.Must(project.Run(script+"\n", "env", append(nodeEnvironment(), "nft", "--file", "-")...))
	}
	table := "table ip drop_" + strings.ReplaceAll(from.Status.PodIP, ".", "_")
	nft(fmt.Sprintf("%s { chain drops { type filter hook prerouting priority raw; ip saddr %s tcp dport %d drop; }; }", table, from.Status.PodIP, port))
	return func() { nft("delete " + table) }
}

// addVolumes offers some local volumes under the default class. Each is used once. hostPath would ignore a pod's fsGroup.
func (c *Cluster) addVolumes() {
	manifests := []string{`{apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer,
		metadata: {name: local, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}}`}
	for i := range 32 {
		folder := fmt.Sprint("/var/lib/volumes/", i)
		project.Check(os.MkdirAll(folder, 0o700))
		manifests = append(manifests, fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: local-%d},
			spec: {storageClassName: local, capacity: {storage: 100Gi}, accessModes: [ReadWriteOnce], local: {path: %s},
			nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [%s]}]}]}}}}`, i, folder, nodeName))
	}
	project.Check(c.Admin.Apply("---\n" + strings.Join(manifests, "\n---\n")))
}
