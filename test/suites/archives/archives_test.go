// Package archives builds the commands for every system that a release has. Only this machine's is run.
package archives

import (
	"debug/buildinfo"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/project"
)

func TestArchives(t *testing.T) {
	out := t.TempDir()
	project.Must(project.Run("", "make", "archives", "XPKG_DIR="+out, "VERSION=v1.2.3"))
	checked := project.Must(project.Run("", "env", "-C", out+"/archives", "sha256sum", "--check", "SHA256SUMS"))
	for _, platform := range []string{"linux-amd64", "linux-arm64", "darwin-amd64", "darwin-arm64", "windows-amd64"} {
		archive, folder := "function-objectbucket-v1.2.3-"+platform+".tar.gz", t.TempDir()
		if !strings.Contains(checked, archive+": OK") {
			t.Fatalf("%s has no checksum:\n%s", archive, checked)
		}
		project.Must(project.Run("", "tar", "-xzf", filepath.Join(out, "archives", archive), "-C", folder))
		program := filepath.Join(folder, "function-objectbucket")
		if strings.HasPrefix(platform, "windows") {
			program += ".exe"
		}
		info := project.Must(buildinfo.ReadFile(program))
		system, arch, _ := strings.Cut(platform, "-")
		if !strings.Contains(info.String(), "GOOS="+system) || !strings.Contains(info.String(), "GOARCH="+arch) {
			t.Errorf("%s is built for another system:\n%s", archive, info)
		}
		if missing := project.WithoutNotice(info, project.Must(os.ReadFile(filepath.Join(folder, "THIRD_PARTY_NOTICES")))); missing != nil {
			t.Errorf("%s has no notice of %s", archive, missing)
		}
		if platform == runtime.GOOS+"-"+runtime.GOARCH && project.Must(project.Run("", program, "--version")) != "v1.2.3\n" {
			t.Errorf("%s has another version", archive)
		}
	}
}
