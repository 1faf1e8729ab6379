apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
address: {{.NodeAddress}}
authentication:
  x509: {clientCAFile: {{.CAFile}}}
authorization: {mode: AlwaysAllow}
clusterDNS: [{{.DNSAddress}}]
clusterDomain: cluster.local
resolvConf: ""
hairpinMode: hairpin-veth
makeIPTablesUtilChains: false
podLogsDir: {{.PodLogs}}
volumePluginDir: /var/lib/kubelet/volume-plugins

# The kubelet must not tune or police the machine.
protectKernelDefaults: true
cgroupsPerQOS: false
enforceNodeAllocatable: []
oomScoreAdj: 0
failSwapOn: false
evictionHard: {memory.available: 0%, nodefs.available: 0%, nodefs.inodesFree: 0%, imagefs.available: 0%}
imageGCHighThresholdPercent: 100
