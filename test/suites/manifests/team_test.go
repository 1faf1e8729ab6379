package manifests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// Otherwise, the second team's copy would take the first team's binding.
func TestACopyForAnotherTeamSharesNoObject(t *testing.T) {
	dir := t.TempDir()
	project.Check(os.CopyFS(dir, os.DirFS(project.Path(project.Deploy, "team"))))
	project.Check(os.WriteFile(filepath.Join(dir, "kustomization.yaml"),
		[]byte(strings.ReplaceAll(project.Text(project.Deploy, "team/kustomization.yaml"), "team-a", "team-b")), 0o600))
	seen := map[string]bool{}
	for _, o := range project.Objects(project.Kustomize("team") + "---\n" + project.Must(project.Run("", project.Tool("kubectl"), "kustomize", dir))) {
		id := pbstruct.Text(o, "kind") + " " + pbstruct.Text(o, "metadata", "namespace") + "/" + pbstruct.Text(o, "metadata", "name")
		if seen[id] {
			t.Errorf("both teams have %s", id)
		}
		seen[id] = true
	}
}
