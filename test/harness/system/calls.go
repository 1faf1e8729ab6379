package system

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// TraceMinIO logs every request that reaches the trial server.
func (p *Platform) TraceMinIO() {
	p.Run("minio-trace", []string{"HOME=" + os.TempDir()}, project.Tool("kubectl"), "--kubeconfig", p.Admin.Kubeconfig,
		"--namespace=minio", "exec", "deployment/minio", "--", "mc", "admin", "trace", "--verbose", "--json", "minio")
}

// CheckCalls compares what the orders' keys have called with a list that make policies judges.
func (p *Platform) CheckCalls(t *testing.T, calls map[string]string) {
	t.Helper()
	api, seen := regexp.MustCompile(`"api":"s3\.(\w+)"`), map[string]bool{}
	for line := range strings.Lines(string(project.Must(os.ReadFile(filepath.Join(p.Logs, "minio-trace.log"))))) {
		// Only the provider's key and the test's own have fixed names.
		isAdministrators := strings.Contains(line, "Credential=crossplane/") || strings.Contains(line, "Credential=root/")
		if call := api.FindStringSubmatch(line); call != nil && strings.Contains(line, "Credential=") && !isAdministrators {
			seen[call[1]] = true
		}
	}
	if got, listed := slices.Sorted(maps.Keys(seen)), slices.Sorted(maps.Keys(calls)); !slices.Equal(got, listed) {
		t.Errorf("the pods have called %v, and make policies judges %v", got, listed)
	}
}
