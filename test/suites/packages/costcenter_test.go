package packages

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/editor"
	"example.com/platform/function-objectbucket/test/harness/project"
)

func objectIn(elements ...string) *structpb.Struct {
	return project.Objects(string(project.Must(os.ReadFile(filepath.Join(elements...)))))[0]
}

// The Crossplane CLI runs the XRD's rules, and the program gets the Composition's input.
func TestCostCenterPattern(t *testing.T) {
	for pattern, tc := range map[string]struct{ good, bad []string }{
		`^CC-\d{4}$`:                        {[]string{"CC-1042"}, []string{"4711", "CC-104", "cc-1042"}},
		`[0-9]{4,6}|(EU|US)\.[A-Z ]{2,9}:?`: {[]string{"4711", "US.NORTHWEST:"}, []string{"x4711", "4711x", "EUxAB"}},
		`CC-\d+`:                            {[]string{"CC-1"}, []string{"CC-" + strings.Repeat("1", 254)}},
		`-[0-9]{4,6}`:                       {[]string{"-4711"}, []string{"4711"}},
	} {
		out := t.TempDir()
		project.Must(project.Run("", "make", "xpkg", "ARCHES=", "XPKG_DIR="+out, "COST_CENTER_PATTERN="+pattern))
		example := objectIn(out, "stage/examples/objectbucket/xr.yaml")
		judges := costCenterJudges(t, filepath.Join(out, "stage/package/configuration"), filepath.Join(out, "deploy/schemas/objectbucket.json"))
		t.Run(pattern, func(t *testing.T) {
			checkCostCenters(t, judges, example, append(tc.good, pbstruct.Text(example, "spec", "costCenter")), tc.bad)
		})
	}
}

type judges map[string]func(order *structpb.Struct) error

// costCenterJudges returns all that judge an order by a package's sources and its schema.
func costCenterJudges(t *testing.T, sources, schema string) judges {
	t.Helper()
	cache := t.TempDir()
	return judges{
		"the XRD": func(order *structpb.Struct) error {
			_, err := project.Run(project.JSON(order), project.Tool("crossplane"), "resource", "validate", filepath.Join(sources, "definition.yaml"), "-",
				"--crossplane-image=", "--error-on-missing-schemas", "--cache-dir", cache)
			return err
		},
		"the program": func(order *structpb.Struct) error {
			_, err := project.Run(project.JSON(order), project.Tool("function-objectbucket"), "preview", "-", "--settings", filepath.Join(sources, "composition.yaml"))
			return err
		},
		"the editor": editor.Validator(schema),
	}
}

func checkCostCenters(t *testing.T, all judges, order *structpb.Struct, good, bad []string) {
	t.Helper()
	for _, value := range slices.Concat(good, bad) {
		for name, judge := range all {
			err := judge(pbstruct.SetText(order, value, "spec", "costCenter"))
			want := ""
			if slices.Contains(bad, value) {
				want = "costCenter"
			}
			if !project.IsRefusal(err, want) {
				t.Errorf("%s says of %q: %v", name, value, err)
			}
		}
	}
}

// A shell function that prints its arguments stands in for make.
func TestPublishingPassesItsVariables(t *testing.T) {
	variables := map[string]string{
		"COST_CENTER_PATTERN": `^(A B|C-\d{4})$`,
		"APIS":                "tenantnamespace, configmapsync", "DATABASE_BACKENDS": "rds,cnpg", "GITOPS_USERS": "ci@acme.io",
	}
	steps := pbstruct.At(objectIn(project.Path(".github/workflows/ci.yaml")), "jobs", "publish", "steps").GetListValue().GetValues()
	step := steps[slices.IndexFunc(steps, func(s *structpb.Value) bool { return pbstruct.Text(s.GetStructValue(), "run") != "" })].GetStructValue()
	args := []string{"--ignore-environment"}
	for name, value := range pbstruct.Object(step, "env").GetFields() {
		for variable, given := range variables {
			if value.GetStringValue() == "${{ vars."+variable+" }}" {
				args = append(args, name+"="+given)
			}
		}
	}
	out, err := project.Run("", "env", append(args, "bash", "-c", `make() { printf '%s\n' "$@"; }; `+pbstruct.Text(step, "run"))...)
	for variable, given := range variables {
		if !strings.Contains(out, "\n"+variable+"="+given+"\n") {
			t.Errorf("make gets no %s, but %q, %v", variable, out, err)
		}
	}
}
