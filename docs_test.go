package main

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/types/known/structpb"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/testfile"
	"example.com/platform/function-objectbucket/internal/xr"
)

var (
	yamlBlock = regexp.MustCompile("(?s)```yaml\n(.*?)```")
	link      = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	heading   = regexp.MustCompile(`(?m)^#+ (.*)$`)
)

func pages() []string {
	docs, _ := filepath.Glob("docs/*.md")
	return append(docs, "README.md", "CHANGELOG.md")
}

// A fieldDoc is what both a schema and the reference say of a field.
type fieldDoc struct{ Type, Default string }

// documentedFields reads the table of fields under a heading.
func documentedFields(t *testing.T, page, title string) map[string]fieldDoc {
	t.Helper()
	_, section, _ := strings.Cut(testfile.Read(t, page), "\n## "+title+"\n")
	section, _, _ = strings.Cut(section, "\n#")
	section, _, _ = strings.Cut(section, "\n| Reason |")
	fields := map[string]fieldDoc{}
	for line := range strings.Lines(section) {
		if cells := strings.Split(line, "|"); strings.HasPrefix(line, "| `") {
			doc := fieldDoc{Type: strings.TrimSpace(cells[2])}
			if len(cells) > 5 {
				doc.Default = strings.Trim(cells[3], " `")
			}
			fields[strings.Trim(cells[1], " `")] = doc
		}
	}
	return fields
}

// schemaFields adds an object's fields. An object inside it has no row of its own.
func schemaFields(object *structpb.Struct, prefix string, into map[string]fieldDoc) map[string]fieldDoc {
	for name, property := range pbstruct.Object(object, "properties").GetFields() {
		schema := property.GetStructValue()
		if pbstruct.At(schema, "properties") != nil {
			schemaFields(schema, prefix+name+".", into)
			continue
		}
		schemaFields(pbstruct.Object(schema, "items"), prefix+name+"[].", into)
		kind := pbstruct.Text(schema, "type")
		doc := fieldDoc{Type: cmp.Or(map[string]string{"array": "list", "object": "map"}[kind], kind)}
		if value := pbstruct.At(schema, "default"); value != nil {
			text, _ := value.MarshalJSON()
			doc.Default = strings.Trim(string(text), `"`)
		}
		if slices.Contains(pbstruct.At(object, "required").GetListValue().AsSlice(), any(name)) {
			doc.Default = "required"
		}
		into[prefix+name] = doc
	}
	return into
}

func schemaIn(t *testing.T, file string, path ...string) *structpb.Struct {
	t.Helper()
	version := pbstruct.At(kube.YAML(testfile.Read(t, file)), "spec", "versions").GetListValue().GetValues()[0].GetStructValue()
	return pbstruct.Object(version, append([]string{"schema", "openAPIV3Schema"}, path...)...)
}

func settingsFields(t *testing.T, plural string) map[string]fieldDoc {
	t.Helper()
	settings := schemaFields(schemaIn(t, "package/function/objectbucket.fn.crossplane.io_"+plural+".yaml"), "", map[string]fieldDoc{})
	for name := range settings {
		// A tenant's rules are the settings' own, and are documented once.
		rule, isInTenant := strings.CutPrefix(name, "tenants[].")
		isRule := isInTenant && rule != "namespaces"
		if isRule || slices.Contains([]string{"apiVersion", "kind", "metadata"}, name) {
			delete(settings, name)
		}
	}
	return settings
}

// orderFields returns the fields of the spec or the status of the XRD in a folder of package.
func orderFields(t *testing.T, folder, part string) map[string]fieldDoc {
	t.Helper()
	return schemaFields(schemaIn(t, "package/"+folder+"/definition.yaml", "properties", part), "", map[string]fieldDoc{})
}

// typesOnly is for a table that has no column for defaults.
func typesOnly(fields map[string]fieldDoc) map[string]fieldDoc {
	for name, doc := range fields {
		fields[name] = fieldDoc{Type: doc.Type}
	}
	return fields
}

func TestFieldReference(t *testing.T) {
	tenantSettings := typesOnly(settingsFields(t, "tenantnamespacesettings"))
	// The tiers have a table of their own, which is tested beside the code.
	maps.DeleteFunc(tenantSettings, func(name string, _ fieldDoc) bool { return strings.HasPrefix(name, "tiers.") })
	for _, tc := range []struct {
		page, title string
		want        map[string]fieldDoc
	}{
		{"docs/ordering.md", "Spec", orderFields(t, "configuration", "spec")},
		{"docs/ordering.md", "Status", typesOnly(orderFields(t, "configuration", "status"))},
		{"docs/tenantnamespace.md", "Spec", orderFields(t, "tenantnamespace", "spec")},
		{"docs/tenantnamespace.md", "Status", typesOnly(orderFields(t, "tenantnamespace", "status"))},
		{"docs/tenantnamespace.md", "Settings", tenantSettings},
		{"docs/configmapsync.md", "Spec", orderFields(t, "configmapsync", "spec")},
		{"docs/configmapsync.md", "Status", typesOnly(orderFields(t, "configmapsync", "status"))},
		{"docs/configmapsync.md", "Settings", settingsFields(t, "configmapsyncsettings")},
		{"docs/settings.md", "Fields", settingsFields(t, "settings")},
		{"docs/minio.md", "Settings", settingsFields(t, "miniosettings")},
	} {
		if diff := gocmp.Diff(tc.want, documentedFields(t, tc.page, tc.title)); diff != "" || len(tc.want) == 0 {
			t.Errorf("%s, %s: -schema, +docs:\n%s", tc.page, tc.title, diff)
		}
	}
}

// These tables also word the defaults that the function applies, and the fields of a map's entries.
func TestFieldReferenceOfDatabases(t *testing.T) {
	for _, tc := range []struct {
		page, title string
		want        map[string]fieldDoc
	}{
		{"docs/postgresdatabase.md", "Spec", orderFields(t, "postgresdatabase", "spec")},
		{"docs/postgresdatabase.md", "Status", orderFields(t, "postgresdatabase", "status")},
		{"docs/postgresdatabase.md", "Settings", withEntries(t, "cnpgsettings")},
		{"docs/backupschedule.md", "Spec", orderFields(t, "backupschedule", "spec")},
		{"docs/backupschedule.md", "Status", orderFields(t, "backupschedule", "status")},
		{"docs/backupschedule.md", "Settings", withEntries(t, "backupschedulesettings")},
		{"docs/postgresdatabase-rds.md", "Settings", withEntries(t, "rdssettings")},
	} {
		got := documentedFields(t, tc.page, tc.title)
		for name, doc := range got {
			if tc.want[name].Default == "" {
				got[name] = fieldDoc{Type: doc.Type}
			}
		}
		if diff := gocmp.Diff(tc.want, got); diff != "" || len(tc.want) == 0 {
			t.Errorf("%s, %s: -schema, +docs:\n%s", tc.page, tc.title, diff)
		}
	}
}

func withEntries(t *testing.T, plural string) map[string]fieldDoc {
	t.Helper()
	fields := settingsFields(t, plural)
	for name, property := range schemaIn(t, "package/function/objectbucket.fn.crossplane.io_"+plural+".yaml", "properties").GetFields() {
		schemaFields(pbstruct.Object(property.GetStructValue(), "additionalProperties"), name+".*.", fields)
	}
	for name, doc := range fields {
		// A field that takes a number too has no type.
		fields[name] = fieldDoc{cmp.Or(doc.Type, "string"), doc.Default}
	}
	return fields
}

func TestOrdersInTheDocs(t *testing.T) {
	settings := filepath.Join(t.TempDir(), "settings.yaml")
	if err := os.WriteFile(settings, []byte(yamlBlock.FindStringSubmatch(testfile.Read(t, "docs/settings.md"))[1]), 0o600); err != nil {
		t.Fatal(err)
	}
	orders := 0
	for _, page := range pages() {
		for _, block := range yamlBlock.FindAllStringSubmatch(testfile.Read(t, page), -1) {
			if strings.Contains(block[1], "\nkind: PostgresDatabase\n") {
				example := map[bool]string{true: "postgresdatabase-aws", false: "postgresdatabase"}[strings.Contains(page, "rds")]
				if out, err := runPreview("-", "example/"+example+"/settings.yaml", block[1]); err != nil {
					t.Errorf("%s: %v\n%s", page, err, out)
				}
			}
			if !strings.Contains(block[1], "kind: ObjectBucket") {
				continue
			}
			orders++
			if page == "docs/recipes.md" {
				if !strings.Contains(testfile.Read(t, "example/recipes/orders.yaml"), block[1]) {
					t.Errorf("%s has an order that is not in example/recipes:\n%s", page, block[1])
				}
			} else if out, err := runPreview("-", settings, block[1]); err != nil {
				t.Errorf("%s: %v\n%s", page, err, out)
			}
		}
	}
	if orders == 0 {
		t.Error("the docs show no order")
	}
}

func TestEveryReasonHasARemedy(t *testing.T) {
	for _, reason := range xr.Reasons {
		if !strings.Contains(testfile.Read(t, "docs/operating.md"), "\n| `"+string(reason)+"` |") {
			t.Errorf("docs/operating.md has no row for %s", reason)
		}
	}
}

func TestLinks(t *testing.T) {
	slug := strings.NewReplacer(" ", "-", ".", "", ",", "", "`", "", "'", "")
	for _, page := range pages() {
		for _, l := range link.FindAllStringSubmatch(testfile.Read(t, page), -1) {
			target, anchor := filepath.Join(filepath.Dir(page), cmp.Or(l[1], filepath.Base(page))), l[2]
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(testfile.Read(t, target), -1), func(h []string) bool {
				return slug.Replace(strings.ToLower(h[1])) == anchor
			}) {
				t.Errorf("%s: %s has no heading %s", page, target, anchor)
			}
		}
	}
}
