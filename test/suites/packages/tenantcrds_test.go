package packages

import (
	"testing"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/project"
)

// A stand-in with the real CRD takes the place of the EKS provider's published package.
func TestTenantCRDsFromWhereTheyArePublished(t *testing.T) {
	registry, out := project.StartRegistry(), t.TempDir()
	defer registry.Close()
	registry.PushEKSStandIn()
	_, err := project.Run("", "make", "OUT="+out, "BIN="+project.Path("_output/bin"),
		"PROVIDER_PACKAGE="+registry.Host+"/crossplane-contrib/provider-aws-s3", out+"/tenant-crds")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("TENANT_CRDS", out+"/tenant-crds")
	for plural, group := range map[string]string{"podidentityassociations": project.EKSGroup, "podmonitors": "monitoring.coreos.com"} {
		if got := pbstruct.Text(objectIn(project.TenantCRD(plural, group)), "metadata", "name"); got != plural+"."+group {
			t.Errorf("the file for %s has the CRD %q", plural, got)
		}
	}
}
