package commands

import (
	"encoding/json"
	"errors"
	"maps"
	"strings"
	"testing"
)

func TestFolders(t *testing.T) {
	bad := strings.Replace(named("bad"), `"4711"`, `"x"`, 1)
	type files = map[string]string
	for name, tc := range map[string]struct {
		beside files
		fails  bool
		// says is all of the output for an empty string.
		says string
	}{
		"ForgottenSeparator": {files{"o/b.yaml": bad + "kind: ConfigMap\n"}, true, `o/b.yaml:11: the key "kind" is given twice`},
		"BeforeAList":        {files{"o/b.yaml": bad + "kind: List\nitems: []\n"}, true, `o/b.yaml:11: the key "kind" is given twice`},
		"TypoInKind": {
			files{"o/b.yaml": strings.Replace(named("b"), "ObjectBucket", "ObjetcBucket", 1)}, true, `o/b.yaml:2: team-a/b: kind: "ObjetcBucket"`,
		},
		"HalfAKind":            {files{"o/b.yaml": strings.Replace(named("b"), "ObjectBucket", "Bucket", 1)}, true, `kind: "Bucket"`},
		"TypoInTheKey":         {files{"o/b.yaml": strings.Replace(named("b"), "kind", "Kind", 1)}, true, "o/b.yaml:2: team-a/b: Kind: unknown field"},
		"Array":                {files{"o/b.json": "[" + strings.Replace(asJSON, "reports", "b", 1) + "]"}, true, "o/b.json:1: is in a bare array"},
		"LargeArray":           {files{"o/b.yaml": yamlFiller + indent(named("b"))}, true, "o/b.yaml:14001: is in a bare array"},
		"LargeJSONArray":       {files{"o/b.json": "[" + jsonFiller + strings.Replace(asJSON, "reports", "b", 1) + "]"}, true, "o/b.json:2001: is in a bare array"},
		"AtTheEndOfALargeFile": {files{"o/b.yaml": strings.Repeat("#", 1<<20-60) + "\n---\n" + bad}, true, "o/b.yaml:9: team-a/bad"},
		"LargeWithoutKind":     {files{"o/b.yaml": strings.Repeat("#", 1<<17) + "\n" + strings.Replace(named("b"), "kind", "# k", 1)}, true, `kind: "" is not valid`},
		"LinkedFolder":         {files{"elsewhere/b.YML": bad, "o/link": "->../elsewhere"}, true, "o/link/b.YML:7: team-a/bad"},
		"LinkedFromHidden":     {files{"o/..data/b.yaml": bad, "o/b.yaml": "->..data/b.yaml"}, true, "o/b.yaml:7: team-a/bad"},
		"BrokenOrder":          {files{"o/b.yaml": head + "spec: [\n"}, true, "o/b.yaml:6: is not valid YAML"},
		"Latin1Order":          {files{"o/b.yaml": clean + "# \xe4\n"}, true, "o/b.yaml: is neither UTF-8"},

		"HelmTemplate": {
			files{"o/c/Chart.yaml": "name: c", "o/c/templates/b.yaml": named("{{ .Values.name }}")}, false, "o/c/templates/b.yaml: warning: is a Helm template",
		},
		"HiddenFolder":    {files{"o/.old/b.yaml": bad}, false, "o/.old/b.yaml: warning: looks like an order"},
		"Nested":          {files{"o/values.yaml": "extraObjects:\n" + indent(bad)}, false, "o/values.yaml:1: warning: has an order inside it"},
		"OtherKindOfOurs": {files{"o/b.yaml": strings.Replace(bad, "ObjectBucket", "S3Bucket", 1)}, false, "o/b.yaml:2: warning: has a costCenter like an order"},
		"OnlyASpec":       {files{"o/values.yaml": "spec: {costCenter: x}"}, false, "warning: has a costCenter like an order"},
		"DeadLink":        {files{"o/b.yaml": "->gone"}, false, "o/b.yaml: warning: is a link to nothing"},
		"OtherVersion":    {files{"o/b.yaml": strings.Replace(named("b"), "v1alpha1", "v1", 1)}, false, `o/b.yaml:1: warning: apiVersion: "platform.example.com/v1" is not the usual`},

		"NoOrders": {beside: files{
			"o/.#a.yaml": "->someone@host.1", "o/._a.yaml": "\x00\x05\x16\x07\xff", "o/tsconfig.json": "{\n// note\n\"a\": [1,],}", "o/notes.txt": bad,
			"o/.git/b.yaml": bad, "o/c/Chart.yaml": "name: c", "o/c/values.yaml": "costCenter: x", "o/c/templates/a.yaml": "{{- if .A }}\nkind: Service\n{{- end }}",
			"o/rook.yaml": "apiVersion: objectbucket.io/v1alpha1\nkind: ObjectBucket\n---\nkind: ObjectBucketClaim\n", "o/array.json": "[1, {}]",
			"o/composition.yaml": "kind: Composition\nspec: {compositeTypeRef: {kind: ObjectBucket}}", "o/huge.json": "[" + strings.Repeat(`{"kind": "a"},`, 1<<20),
			"o/theirs.yaml": "apiVersion: other.io/v1\nkind: Bucket\nspec: {costCenter: x}", "o/template.yaml": "apiVersion: v1\nkind: Pod\nspec:\n{{ if .A }}\n costCenter: a",
			"o/loop": "->.", "o/again.yaml": "->a.yaml",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			all := files{"o/a.yaml": clean}
			maps.Copy(all, tc.beside)
			inFolder(t, all)
			got := check("", "o", "o/a.yaml")
			saysMore := tc.says == "" && got.String() != "1 order, no faults.\n"
			if errors.Is(got.err, ErrFaults) != tc.fails || !strings.Contains(got.stdout, tc.says) || saysMore {
				t.Errorf("want a failure: %t, and %q. Got:\n%s", tc.fails, tc.says, got)
			}
		})
	}
}

func TestSettings(t *testing.T) {
	config := func(name, data string) string {
		return "kind: EnvironmentConfig\nmetadata: {name: " + name + "}\ndata:\n  " + data + "\n"
	}
	composition := func(group, input string) string {
		return "kind: Composition\nspec:\n  compositeTypeRef: {apiVersion: " + group + "/v1alpha1, kind: ObjectBucket}\n  pipeline:\n  - input: {kind: Other}\n  - input:\n      kind: Settings\n      " + input + "\n"
	}
	inFolder(t, map[string]string{
		"input":   "kind: Settings\nnamePrefix: input\n",
		"config":  config("objectbucket", "namePrefix: config"),
		"unnamed": "kind: EnvironmentConfig\ndata: {namePrefix: unnamed}\n",
		"other":   config("other", "namePrefix: other"),
		"third":   config("third", "namePrefix: third"),
		"own":     composition("platform.example.com", "environmentConfig: other"),
		"list": "kind: List\nitems:\n" + indent(composition("platform.example.com", "namePrefix: composed")) +
			indent(config("objectbucket", "baseline: None")),
		"acme":        composition("acme.io", "baseline: None"),
		"faulty-step": composition("platform.example.com", "baseline: Soft"),
		"faulty":      config("objectbucket", "tenants:\n  - namespaces: [other]\n    baseline: Soft"),
		"misplaced":   "kind: EnvironmentConfig\nspec: {namePrefix: config}\n",
		"order":       clean,
		"a,b":         config("objectbucket", "namePrefix: comma"),
	})
	for files, tc := range map[string]struct{ prefix, says string }{
		"input":        {"input", ""},
		"unnamed":      {"unnamed", ""},
		"config input": {"config", ""},
		"own other":    {"other", ""},
		"list":         {"composed", ""},
		"a,b":          {"comma", ""},
		"other":        {"other", `other:2: warning: metadata.name: "other" is used here, but a cluster reads the EnvironmentConfig objectbucket`},
		"other config": {"config", `other:2: warning: the EnvironmentConfig "other" is not used`},

		"other third":   {says: "no EnvironmentConfig is named objectbucket"},
		"config faulty": {says: "faulty:1: kind: this is a second EnvironmentConfig of that name, after config:1"},
		"input own":     {says: "own:7: kind: this is a second Settings, after input:1"},
		"acme":          {says: `standard input:1: team-a/reports: apiVersion: "platform.example.com/v1alpha1" is not the platform's: write acme.io/v1alpha1`},
		"faulty-step":   {says: `faulty-step:8: baseline: "Soft"`},
		"faulty":        {says: `faulty:6: data.tenants[0].baseline: "Soft"`},
		"misplaced":     {says: "misplaced:2: spec: unknown field"},
		"config order":  {says: "order: has no Settings and no EnvironmentConfig"},
		"absent":        {says: "absent: cannot read it: no such file"},
	} {
		got := preview(clean+"---\n"+named("second"), strings.Fields(files)...)
		lacksPrefix := tc.prefix != "" && !strings.Contains(got.stdout, "BUCKET_NAME: "+tc.prefix+"-team-a-")
		saysRight := got.stderr == ""
		if tc.says != "" {
			saysRight = strings.Count(got.stderr, tc.says) == 1
		}
		if (got.err == nil) != (tc.prefix != "") || lacksPrefix || !saysRight {
			t.Errorf("with %s: want the prefix %q, and %q once. Got %v, %q and %.200q", files, tc.prefix, tc.says, got.err, got.stderr, got.stdout)
		}
	}
}

func TestAnnotations(t *testing.T) {
	inFolder(t, map[string]string{"a,b:c.yaml": strings.Replace(named(`"100%\n::error::x"`), "v1alpha1", "v2", 1)})
	got := run("", nil, func(o Options) error { return Check(o, []string{"."}, true) })
	lines := strings.Split(got.stdout, "\n")
	if len(lines) != 3 || !strings.HasPrefix(lines[0], "::warning file=a%2Cb%3Ac.yaml,line=1::apiVersion") ||
		!strings.HasPrefix(lines[1], "::error file=a%2Cb%3Ac.yaml,line=4::team-a/100%25") {
		t.Errorf("want one line for each, got:\n%s", got)
	}
}

func TestPreviewFormats(t *testing.T) {
	orders := clean + "---\n" + named("Bad") + "---\n" + named("last")
	as := func(format string, keepGoing bool) seen {
		return run(orders, nil, func(o Options) error { return Preview(o, []string{"-"}, format, keepGoing) })
	}
	if got := as("summary", false); got.stdout != "" || got.err == nil {
		t.Errorf("a part of the orders is printed:\n%s", got)
	}
	if got := as("summary", true); !errors.Is(got.err, ErrFaults) || strings.Count(got.stdout, "Creates the bucket") != 2 || strings.Contains(got.stdout, "Bad") ||
		strings.Count(got.stdout, "\n") > 25 {
		t.Errorf("want two short summaries and the fault, got:\n%s", got)
	}
	var list struct {
		Kind  string
		Items []struct{ Kind string }
	}
	if err := json.Unmarshal([]byte(as("json", true).stdout), &list); err != nil || list.Kind != "List" ||
		len(list.Items) != strings.Count(as("yaml", true).stdout, "\n---\n") || list.Items[0].Kind != "Bucket" {
		t.Errorf("want a List with what yaml has, got %v and %v", list, err)
	}
}
