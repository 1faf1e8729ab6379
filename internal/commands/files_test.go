package commands

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"example.com/platform/function-objectbucket/internal/manifest"
)

const asJSON = `{"apiVersion": "platform.example.com/v1alpha1", "kind": "ObjectBucket",` + "\n\t" +
	`"metadata": {"name": "reports", "namespace": "team-a"}, "spec": {"costCenter": "4711", "tags": {"a": "x\/y", "b": "x/y"}}}`

// These make a list so large that it is read item by item.
var (
	yamlFiller = strings.Repeat("- kind: ConfigMap\n  data:\n    text: |\n      - a\n\n      items:\n# note\n", 2000)
	jsonFiller = strings.Repeat(`{"kind": "ConfigMap", "items": ["]"]},`+"\n", 2000)
)

func previewed(text string) (stdout, problems string) {
	s := preview(text)
	return s.stdout, strings.TrimPrefix(s.String(), s.stdout)
}

var sameAsClean = map[string]string{
	"CRLF":               strings.ReplaceAll("---\n"+clean, "\n", "\r\n"),
	"CR":                 strings.ReplaceAll(clean, "\n", "\r"),
	"ByteOrderMark":      "\ufeff" + clean,
	"Comments":           "# first\n--- # here\n" + strings.ReplaceAll(clean, "\n", " # note\n"),
	"EmptyDocuments":     "---\n---\n# nothing\n---\n" + clean + "---\n\n---\n",
	"DocumentEnd":        clean + "...\n",
	"OtherKinds":         "kind: ConfigMap\ndata: {on: 010, a: 1, a: 2}\n---\n- a list\n---\n" + clean,
	"Anchors":            head + "spec:\n  costCenter: '4711'\n  tags: {a: &v x/y, b: *v}\n",
	"Merge":              head + "spec:\n  costCenter: '4711'\n  tags:\n    <<: {a: x/y, b: other}\n    b: x/y\n",
	"Nulls":              clean + "  lifecycle:\n  region: ~\nstatus:\n",
	"NoNamespace":        strings.Replace(clean, "  namespace: team-a\n", "", 1),
	"JSON":               asJSON,
	"JSONStream":         `{"kind": "Namespace"}` + asJSON,
	"List":               "apiVersion: v1\nkind: List\nitems:\n" + indent(clean),
	"LargeList":          "apiVersion: v1\nitems:\n" + yamlFiller + indent(clean) + "kind: List\n",
	"LargeIndentedList":  "kind: List\r\nitems: # all\r\n  " + strings.ReplaceAll(indent(clean)+yamlFiller, "\n", "\r\n  "),
	"LargeListWithAlias": "kind: List\nitems:\n- {kind: A, data: &v x/y}\n" + yamlFiller + indent(strings.ReplaceAll(clean, "x/y", "*v")),
	"LargeJSONList":      `{"items": [` + jsonFiller + asJSON + `], "kind": "List"}`,
	"AfterMuchElse":      strings.Repeat("kind: ConfigMap\ndata: "+strings.Repeat("a", 2000)+"\n---\n", 600) + clean,
	"BesideBrokenYAML":   "a: [\n---\n" + clean,
	"KubectlGet": head + "  uid: 1f\n  generation: 3\n  resourceVersion: \"9\"\n  creationTimestamp: \"2026-01-01T00:00:00Z\"\n  managedFields: [{manager: kubectl}]\n" +
		strings.TrimPrefix(clean, head) + "  region: eu-central-1\n  crossplane: {compositionRef: {name: x}}\nstatus: {arn: 'arn:aws:s3:::x', conditions: []}\n",
}

func TestFilesAsPeopleWriteThem(t *testing.T) {
	want, problems := previewed(clean)
	if problems != "" || !strings.Contains(want, "a: x/y") {
		t.Fatalf("the clean file gives %s%s", problems, want)
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	check := func(name, text string) {
		got, problems := previewed(text)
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
			"standard input:8: team-a/reports: spec.costCenter: 4711 is a number, not a string: quote it",
			"spec.retainondelete: unknown field: write retainOnDelete", "extra: unknown field", `spec.region: "us-east-1"`,
		}},
		"NoOrder":      {"kind: ConfigMap\n", []string{"no ObjectBucket, TenantNamespace or ConfigMapSync in -"}},
		"NoAPIVersion": {strings.Replace(clean, "apiVersion", "# apiVersion", 1), []string{"apiVersion"}},
		"BadLabel":     {head + "  labels: {a: b c}\nspec: {costCenter: '4711'}", []string{`metadata.labels["a"]`}},
		"Twice":        {clean + "---\n" + clean, []string{"also at standard input:1"}},
		"OneBucket": {
			clean + "  existingBucket: old\n---\n" + strings.Replace(clean, "reports", "second", 1) + "  existingBucket: old\n",
			[]string{`team-a/reports has the bucket "old" in S3 too`},
		},
		"Machinery":      {clean + "  crossplane: {compositionref: {name: x}}\n", []string{"spec.crossplane.compositionref: unknown field: write compositionRef"}},
		"NoSeparator":    {clean + clean, []string{`input:11: the key "apiVersion" is given twice`}},
		"TwiceInJSON":    {strings.Replace(asJSON, `"b"`, `"a"`, 1), []string{"each key once"}},
		"Octal":          {clean + "  versioning: {keepOldVersionsDays: 030}\n", []string{"input:11: 030 is read as an octal number"}},
		"BooleanKey":     {clean + "    on: call\n", []string{"the key on is not read as a string"}},
		"BooleanValue":   {clean + "    country: no\n", []string{`spec.tags["country"]: false is a boolean, not a string: quote it`}},
		"LateMerge":      {clean + "    <<: {a: other}\n", []string{`override the key "a"`}},
		"Tab":            {"---\n---\n" + head + "spec:\n\tcostCenter: '4711'\n", []string{"not valid YAML", "line 9 is indented with a tab"}},
		"Fence":          {"```yaml\n" + clean + "```\n", []string{"line 1 is a Markdown fence"}},
		"NoBreakSpace":   {strings.Replace(clean, "kind: ", "kind:\u00a0", 1), []string{"line 2 has a no-break space"}},
		"HiddenDocument": {clean + "--- {kind: ObjectBucket}\n", []string{"put --- alone on the line"}},
		"Latin1":         {clean + "    c: \xe4\n", []string{"save it as UTF-8"}},
		"AliasBomb":      {aliasBomb(), []string{"use fewer aliases"}},
		"LongAliases":    {head + "a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 10000) + "]", []string{"use fewer aliases"}},
		"AliasLoop":      {"a: &a [*a]\n", []string{"refers to itself"}},
		"Deep":           {"a: " + strings.Repeat("[", 200) + strings.Repeat("]", 200), []string{"more than 100 deep"}},
		"DeepJSON":       {`{"a": ` + strings.Repeat("[", 200) + strings.Repeat("]", 200) + "}", []string{"at most 100 deep"}},
		"Large":          {clean + strings.Repeat("#", manifest.MaxDocumentSize), []string{"larger than 8 MiB"}},
	}
	for name, tc := range cases {
		stdout, problems := previewed(tc.text)
		for _, want := range tc.want {
			if stdout != "" || !strings.Contains(problems, want) {
				t.Errorf("%s: got %d bytes of resources and %q, want none and %q", name, len(stdout), problems, want)
			}
		}
	}
}

func TestEachFaultHasItsOwnLine(t *testing.T) {
	const spec = `spec:
  costCenter: "4711"
  tags:
    ok: a
    "a.b[0]": "&"
  access:
    - serviceAccount: a
      level: Read
    - prefix: a/
      roleArn: nonsense
  objectLock: {mode: Governance}
`
	faulty, faultyJSON := head+spec, strings.Replace(asJSON, `"b": "x/y"`, "\n\"b\": 1", 1)
	lines := func(offset int) []string {
		return []string{
			fmt.Sprint(offset+10, `: team-a/reports: spec.tags["a.b[0]"]`), fmt.Sprint(offset+14, ": team-a/reports: spec.access[1].level"),
			fmt.Sprint(offset+15, ": team-a/reports: spec.access[1].roleArn"), fmt.Sprint(offset+16, ": team-a/reports: spec.objectLock.days"),
		}
	}
	for name, tc := range map[string]struct {
		text string
		want []string
	}{
		"Alone":         {faulty, lines(0)},
		"ThirdDocument": {"---\nkind: A\n---\n# note\n" + faulty, lines(4)},
		"InAList":       {"kind: List\nitems:\n- kind: A\n" + indent(faulty), lines(3)},
		"InALargeList":  {"kind: List\nitems:\n" + yamlFiller + indent(faulty), lines(2 + 7*2000)},
		"Merged": {
			head + "x: &x\n  region: 5\nspec:\n  <<: *x\n", []string{"7: team-a/reports: spec.region", "8: team-a/reports: spec.costCenter: is missing"},
		},
		"JSON":      {"\n" + faultyJSON, []string{`4: team-a/reports: spec.tags["b"]`}},
		"LargeJSON": {`{"kind": "List", "items": [` + jsonFiller + faultyJSON + "]}", []string{`2003: team-a/reports: spec.tags["b"]`}},
	} {
		got := check(tc.text, "-")
		for _, want := range tc.want {
			if !strings.Contains(got.stdout, "standard input:"+want) {
				t.Errorf("%s: want line %s in:\n%s", name, want, got)
			}
		}
	}
}

// Whatever the file, preview prints resources or faults, never both or neither,
// and the same twice.
func FuzzPreview(f *testing.F) {
	for _, text := range sameAsClean {
		f.Add(text[:min(len(text), 2000)])
	}
	f.Add(head + `spec: {costCenter: "4711", cors: [{origins: ["*"], methods: [GET]}], objectLock: {mode: Governance, days: 1},
  lifecycle: [{prefix: a, expireAfterDays: 40, transitions: [{afterDays: 30, storageClass: GLACIER}]}]}`)
	f.Add(`kind: List
items:
- {apiVersion: platform.example.com/v1alpha1, kind: ConfigMapSync, metadata: {name: a},
   spec: {sourceNamespace: team-a, sourceName: b, targetSelector: {matchLabels: {kubernetes.io/metadata.name: c}}}}
- {apiVersion: platform.example.com/v1alpha1, kind: TenantNamespace, metadata: {name: c}, spec: {team: d, resourceTier: small}}
- {apiVersion: v1, kind: Namespace, metadata: {name: c, labels: {e: f}}}
- {apiVersion: v1, kind: ConfigMap, metadata: {name: b}, data: {g: h}, binaryData: {i: AA==}}`)
	f.Fuzz(func(t *testing.T, text string) {
		got := preview(text)
		if (got.stdout == "") == (got.err == nil) {
			t.Errorf("got the resources %q and the error %v", got.stdout, got.err)
		}
		if again := preview(text); again.stdout != got.stdout {
			t.Errorf("two different outputs:\n%s\n%s", got, again)
		}
	})
}
