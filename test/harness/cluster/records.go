package cluster

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// podLogs is where the kubelet has the logs of the pods that exist.
const podLogs = "/var/log/pods"

// keepRecords writes down events, pods and their logs as they come. So they
// are there after any end, and for pods that were deleted.
func (c *Cluster) keepRecords() {
	watch := func(resource, output string) {
		c.Run(resource, []string{"HOME=" + os.TempDir()}, project.Tool("kubectl"),
			"--kubeconfig", c.Admin.Kubeconfig, "get", resource, "--all-namespaces", "--watch", "--output", output)
	}
	watch("events", `jsonpath={.lastTimestamp} {.type} {.reason} {.involvedObject.kind} {.involvedObject.namespace}/{.involvedObject.name}: {.message}{"\n"}`)
	watch("pods", "wide")

	// A hard link keeps a log that the kubelet removes. It must be on the same mount.
	live, kept := filepath.Join(c.Logs, ".kubelet"), filepath.Join(c.Logs, "pods")
	for _, folder := range []string{live, kept, podLogs} {
		project.Check(os.MkdirAll(folder, 0o700))
	}
	cover(podLogs, live)
	go func() {
		for range time.Tick(200 * time.Millisecond) {
			for _, file := range project.Must(filepath.Glob(filepath.Join(live, "*/*/*.log"))) {
				// It fails for a log that has its link already.
				_ = os.Link(file, filepath.Join(kept, strings.ReplaceAll(strings.TrimPrefix(file, live+"/"), "/", "_")))
			}
		}
	}()
}
