package databases

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// shown has all that someone can read without the right to read Secrets, by where it is.
func shown(t *testing.T) map[string]string {
	t.Helper()
	all := map[string]string{"the metrics": project.Must(project.Get(w.Runtime.Function().Metrics))}
	for _, kinds := range []string{"postgresdatabases", "managed", "events", "usages.protection.crossplane.io"} {
		text, err := w.Admin.Kubectl("", "get", kinds, "--all-namespaces", "--show-managed-fields", "-o", "json")
		check(t, err)
		all[kinds] = text
	}
	for _, log := range []string{"crossplane", "function-objectbucket"} {
		all["the log of "+log] = string(project.Must(os.ReadFile(filepath.Join(w.Logs, log+".log"))))
	}
	return all
}

func checkNoPasswordIsShown(t *testing.T) {
	t.Helper()
	for where, text := range shown(t) {
		for key := range passwords.Range {
			if password := key.(string); strings.Contains(text, password) || strings.Contains(text, base64.StdEncoding.EncodeToString([]byte(password))) {
				t.Errorf("a password is in %s", where)
			}
		}
	}
}
