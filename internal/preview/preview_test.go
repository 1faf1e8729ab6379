package preview

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket"
	"example.com/platform/function-objectbucket/internal/manifest"
)

const (
	head  = "apiVersion: platform.example.com/v1alpha1\nkind: ObjectBucket\nmetadata:\n  name: reports\n  namespace: team-a\n"
	clean = head + "spec:\n  costCenter: \"4711\"\n  tags:\n    a: x/y\n    b: x/y\n"

	asJSON = `{"apiVersion": "platform.example.com/v1alpha1", "kind": "ObjectBucket",` + "\n\t" +
		`"metadata": {"name": "reports", "namespace": "team-a"}, "spec": {"costCenter": "4711", "tags": {"a": "x\/y", "b": "x/y"}}}`
)

func run(o Options, stdin string) (stdout, problems string) {
	var out, errs bytes.Buffer
	if o.Orders == nil {
		o.Orders = []string{"-"}
	}
	o.Namespace, o.Kinds, o.Function = "team-a", []string{objectbucket.Kind}, objectbucket.Run
	if err := Run(o, strings.NewReader(stdin), &out, &errs); err != nil {
		errs.WriteString(err.Error())
	}
	return out.String(), errs.String()
}

func indent(text string) string { return "- " + strings.ReplaceAll(text, "\n", "\n  ") + "\n" }

var sameAsClean = map[string]string{
	"CRLF":           strings.ReplaceAll("---\n"+clean, "\n", "\r\n"),
	"CR":             strings.ReplaceAll(clean, "\n", "\r"),
	"ByteOrderMark":  "\ufeff" + clean,
	"Comments":       "# first\n--- # here\n" + strings.ReplaceAll(clean, "\n", " # note\n"),
	"EmptyDocuments": "---\n---\n# nothing\n---\n" + clean + "---\n\n---\n",
	"DocumentEnd":    clean + "...\n",
	"OtherKinds":     "kind: ConfigMap\ndata: {on: 010, a: 1, a: 2}\n---\n- a list\n---\n" + clean,
	"Anchors":        head + "spec:\n  costCenter: '4711'\n  tags: {a: &v x/y, b: *v}\n",
	"Merge":          head + "spec:\n  costCenter: '4711'\n  tags:\n    <<: {a: x/y, b: other}\n    b: x/y\n",
	"Nulls":          clean + "  lifecycle:\n  region: ~\nstatus:\n",
	"NoNamespace":    strings.Replace(clean, "  namespace: team-a\n", "", 1),
	"JSON":           asJSON,
	"JSONStream":     `{"kind": "Namespace"}` + asJSON,
	"List":           "apiVersion: v1\nkind: List\nitems:\n" + indent(clean),
	"KubectlGet": head + "  uid: 1f\n  generation: 3\n  resourceVersion: \"9\"\n  creationTimestamp: \"2026-01-01T00:00:00Z\"\n  managedFields: [{manager: kubectl}]\n" +
		strings.TrimPrefix(clean, head) + "  region: eu-central-1\n  crossplane: {compositionRef: {name: x}}\nstatus: {arn: 'arn:aws:s3:::x', conditions: []}\n",
}

func TestFilesAsPeopleWriteThem(t *testing.T) {
	want, problems := run(Options{}, clean)
	if problems != "" || !strings.Contains(want, "a: x/y") {
		t.Fatalf("the clean file gives %s%s", problems, want)
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	check := func(name, text string) {
		got, problems := run(Options{}, text)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s\n-want, +got:\n%.500s", name, problems, diff)
		}
	}
	check("UTF16", utf16)
	for name, text := range sameAsClean {
		check(name, text)
	}
}

func aliasBomb() string {
	var text strings.Builder
	text.WriteString("a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n")
	for i := 1; i < 12; i++ {
		fmt.Fprintf(&text, "a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 10))
	}
	return text.String()
}

func TestRefusals(t *testing.T) {
	cases := map[string]struct {
		text string
		want []string
	}{
		"EveryFault": {"kind: Other\n---\n" + head + "spec: {costCenter: 4711, retainondelete: true, region: us-east-1}\nextra: 1\n", []string{
			"standard input:3: team-a/reports: spec.costCenter: 4711 is a number, not a string: quote it",
			"spec.retainondelete: unknown field: write retainOnDelete", "extra: unknown field", `spec.region: "us-east-1"`,
		}},
		"NoOrder":        {"kind: ConfigMap\n", []string{"no ObjectBucket in -"}},
		"NoAPIVersion":   {strings.Replace(clean, "apiVersion", "# apiVersion", 1), []string{"apiVersion"}},
		"BadLabel":       {head + "  labels: {a: b c}\nspec: {costCenter: '4711'}", []string{`metadata.labels["a"]`}},
		"Twice":          {clean + "---\n" + clean, []string{"also at standard input:1"}},
		"OneBucket":      {clean + "  existingBucket: old\n---\n" + strings.Replace(clean, "reports", "second", 1) + "  existingBucket: old\n", []string{`team-a/reports has the bucket "old" too`}},
		"Machinery":      {clean + "  crossplane: {compositionref: {name: x}}\n", []string{"spec.crossplane.compositionref: unknown field: write compositionRef"}},
		"NoSeparator":    {clean + clean, []string{`line 11: the key "apiVersion" is given twice`}},
		"TwiceInJSON":    {strings.Replace(asJSON, `"b"`, `"a"`, 1), []string{"each key once"}},
		"Octal":          {clean + "  versioning: {keepOldVersionsDays: 030}\n", []string{"line 11: 030 is read as an octal number"}},
		"BooleanKey":     {clean + "    on: call\n", []string{"the key on is not read as a string"}},
		"BooleanValue":   {clean + "    country: no\n", []string{`spec.tags["country"]: false is a boolean, not a string: quote it`}},
		"LateMerge":      {clean + "    <<: {a: other}\n", []string{`override the key "a"`}},
		"Tab":            {"---\n---\n" + head + "spec:\n\tcostCenter: '4711'\n", []string{"not valid YAML", "line 9 is indented with a tab"}},
		"Fence":          {"```yaml\n" + clean + "```\n", []string{"line 1 is a Markdown fence"}},
		"NoBreakSpace":   {strings.Replace(clean, "kind: ", "kind:\u00a0", 1), []string{"line 2 has a no-break space"}},
		"HiddenDocument": {clean + "--- {kind: ObjectBucket}\n", []string{"put --- alone on the line"}},
		"Latin1":         {clean + "    c: \xe4\n", []string{"save it as UTF-8"}},
		"AliasBomb":      {aliasBomb(), []string{"use fewer aliases"}},
		"LongAliases":    {"a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 10000) + "]", []string{"use fewer aliases"}},
		"AliasLoop":      {"a: &a [*a]\n", []string{"refers to itself"}},
		"Deep":           {"a: " + strings.Repeat("[", 200) + strings.Repeat("]", 200), []string{"more than 100 deep"}},
		"DeepJSON":       {`{"a": ` + strings.Repeat("[", 200) + strings.Repeat("]", 200) + "}", []string{"at most 100 deep"}},
		"Large":          {strings.Repeat("#", manifest.MaxFileSize+1), []string{"larger than 8 MiB"}},
	}
	for name, tc := range cases {
		stdout, problems := run(Options{}, tc.text)
		for _, want := range tc.want {
			if stdout != "" || !strings.Contains(problems, want) {
				t.Errorf("%s: got %d bytes of resources and %q, want none and %q", name, len(stdout), problems, want)
			}
		}
	}
}

func TestFoldersAndSettings(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"orders/a.yaml":       clean,
		"orders/sub/b.YML":    strings.Replace(clean, "reports", "second", 1),
		"orders/notes.txt":    "{ not YAML",
		"orders/.git/x.yaml":  "{ not YAML",
		"settings.yaml":       "kind: Settings\nnamePrefix: input\n",
		"config.yaml":         "kind: EnvironmentConfig\ndata: {namePrefix: config}\n",
		"both.yaml":           "kind: EnvironmentConfig\ndata: {namePrefix: config}\n---\nkind: Settings\nnamePrefix: input\n",
		"two.yaml":            "kind: Settings\n---\nkind: Settings\n",
		"misplaced.yaml":      "kind: EnvironmentConfig\nspec: {namePrefix: config}\n",
		"unknown-fields.yaml": "kind: Settings\nprefix: a\n",
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for settings, want := range map[string]string{
		"settings.yaml":       "BUCKET_NAME: input-team-a-second-",
		"config.yaml":         "BUCKET_NAME: config-team-a-reports-",
		"both.yaml":           "BUCKET_NAME: config-team-a-reports-",
		"two.yaml":            "two.yaml:3: kind: this is a second Settings",
		"misplaced.yaml":      "misplaced.yaml:1: spec: unknown field",
		"unknown-fields.yaml": "unknown-fields.yaml:1: prefix: unknown field",
		"orders/a.yaml":       "has no Settings and no EnvironmentConfig",
		"absent.yaml":         "no such file",
	} {
		stdout, problems := run(Options{Orders: []string{filepath.Join(dir, "orders"), filepath.Join(dir, "orders", "a.yaml")}, Settings: filepath.Join(dir, settings)}, "")
		if !strings.Contains(stdout+problems, want) {
			t.Errorf("with %s: got %q and %.200q, want %q", settings, problems, stdout, want)
		}
	}
}

func TestSettingsAreCheckedOnceWhateverTheOrders(t *testing.T) {
	file := filepath.Join(t.TempDir(), "settings.yaml")
	for data, want := range map[string]string{`{baseline: Soft}`: `data.baseline: "Soft"`, `5`: "data: 5 is a number"} {
		if err := os.WriteFile(file, []byte("kind: EnvironmentConfig\ndata: "+data), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, orders := range []string{"kind: Other", clean + "---\n" + strings.Replace(clean, "reports", "second", 1)} {
			if _, problems := run(Options{Settings: file}, orders); strings.Count(problems, want) != 1 {
				t.Errorf("want %q once, got %q", want, problems)
			}
		}
	}
}

// Whatever the file, preview prints resources or faults, never both or neither,
// and the same twice.
func FuzzPreview(f *testing.F) {
	for _, text := range sameAsClean {
		f.Add(text)
	}
	f.Add(head + `spec: {costCenter: "4711", cors: [{origins: ["*"], methods: [GET]}], objectLock: {mode: Governance, days: 1},
  lifecycle: [{prefix: a, expireAfterDays: 40, transitions: [{afterDays: 30, storageClass: GLACIER}]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		stdout, problems := run(Options{}, text)
		if (stdout == "") == (problems == "") {
			t.Errorf("got the resources %q and the faults %q", stdout, problems)
		}
		if again, _ := run(Options{}, text); again != stdout {
			t.Errorf("two different outputs:\n%s\n%s", stdout, again)
		}
	})
}
