package cluster

import (
	"embed"
	"path/filepath"
	"strings"
	"text/template"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// The cluster has a network and a /run of its own, so nothing here can collide.
const (
	nodeName     = "node"
	bridgeName   = "pods"
	nodeAddress  = "10.244.0.1"
	podRange     = "10.244.0.0/24"
	serviceRange = "10.96.0.0/24"
	apiAddress   = "10.96.0.1"
	dnsAddress   = "10.96.0.10"

	configFolder = "/run/cluster"
	caFile       = configFolder + "/ca.crt"
)

//go:embed config
var templates embed.FS

// NodeAddress is where pods reach a server of the test's own.
const NodeAddress = nodeAddress

// config returns a file of the folder config, with the cluster's values in it.
func config(name string) string {
	values := struct {
		Bridge, NodeAddress, PodRange, DNSAddress, Hosts string
		Folder, CAFile, Debian, PodLogs                  string
		BusyboxImage, DNSImage                           string
	}{
		bridgeName, nodeAddress, podRange, dnsAddress, strings.Join(servedHosts, " "),
		configFolder, caFile, debian(), podLogs,
		BusyboxImage, dnsImage,
	}
	var text strings.Builder
	project.Check(template.Must(template.ParseFS(templates, "config/"+name)).Execute(&text, values))
	return text.String()
}

// configFile writes config(name) to a file, and returns its path.
func configFile(name string) string { return write(filepath.Join(configFolder, name), config(name)) }
