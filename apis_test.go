package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/crossplane/function-sdk-go/errors"

	"example.com/platform/function-objectbucket/internal/commands"
)

// These tests run the commands with every API that fn.go lists.

const (
	ours      = "apiVersion: platform.example.com/v1alpha1\n"
	tenant    = ours + "kind: TenantNamespace\nmetadata: {name: shop}\nspec: {team: checkout, resourceTier: small}\n"
	syncOrder = ours + "kind: ConfigMapSync\nmetadata: {name: ca}\nspec: {sourceNamespace: default, sourceName: ca, targetNamespaces: [staging]}\n"
	source    = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ca}\ndata: {ca.crt: first}\n"
	bucket    = ours + "kind: ObjectBucket\nmetadata: {name: reports, namespace: shop}\nspec: {costCenter: \"4711\"}\n"

	podIdentity = `podIdentity: {roleArn: "arn:aws:iam::111122223333:role/pods", clusterArn: "arn:aws:eks:eu-central-1:111122223333:cluster/c"}`
)

var (
	byLabel  = with(syncOrder, "targetNamespaces: [staging]", "targetSelector: {matchLabels: {objectbucket.fn.crossplane.io/team: checkout}}")
	granting = with(bucket, `"4711"`, `"4711", access: [{serviceAccount: app, level: Read}]`)
	onEKS    = config("objectbucket", podIdentity) + "---\n" + config("tenantnamespace", podIdentity)
)

// with replaces each first text of a pair by the second.
func with(text string, pairs ...string) string {
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(text, pair[0]) {
			panic(pair[0] + " is not in " + text)
		}
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	return text
}

func stream(documents ...string) string { return strings.Join(documents, "---\n") }

func config(name, data string) string {
	return "kind: EnvironmentConfig\nmetadata: {name: " + name + "}\ndata: {" + data + "}\n"
}

func namespace(name, labels string) string {
	return "apiVersion: v1\nkind: Namespace\nmetadata: {name: " + name + ", labels: {" + labels + "}}\n"
}

type files = map[string]string

// An invocation is one command line, run in a folder with some files. The file - is standard input.
type invocation struct {
	args  string
	files files

	exit int
	// Each text of says must be printed once, and none of lacks.
	says, lacks []string
}

func (i invocation) run(t *testing.T) (output string, exit int) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range i.files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	ctx, err := kong.Must(&cli{}).Parse(strings.Fields(i.args))
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	switch err := ctx.Run(streams{strings.NewReader(i.files["-"]), &out, &out}); {
	case err == nil:
		return out.String(), 0
	case errors.Is(err, commands.ErrChanges):
		return out.String(), 2
	default:
		return out.String() + err.Error(), 1
	}
}

func runAll(t *testing.T, cases map[string]invocation) {
	t.Helper()
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		t.Run(name, func(t *testing.T) {
			tc := cases[name]
			got, exit := tc.run(t)
			if exit != tc.exit || slices.ContainsFunc(tc.says, func(text string) bool { return strings.Count(got, text) != 1 }) ||
				slices.ContainsFunc(tc.lacks, func(text string) bool { return strings.Contains(got, text) }) {
				t.Errorf("want exit %d, each of %q once, and none of %q. Got exit %d and:\n%s", tc.exit, tc.says, tc.lacks, exit, got)
			}
		})
	}
}

func texts(all ...string) []string { return all }

func TestClusterScopedOrders(t *testing.T) {
	runAll(t, map[string]invocation{
		"NoNamespace": {
			args: "preview - -n other", files: files{"-": tenant}, says: texts("# TenantNamespace shop\n"), lacks: texts("other", "warning", `namespace: ""`),
		},
		"IgnoredNamespace": {
			args: "preview -", files: files{"-": with(syncOrder, "{name: ca}", "{name: ca, namespace: other}")},
			says: texts("input:3: warning: metadata.namespace: a cluster ignores it", "# ConfigMapSync ca\n", "namespace: staging"), lacks: texts("other"),
		},
		"SameInTwoNamespaces": {
			args: "check -", files: files{"-": stream(tenant, with(tenant, "{name: shop}", "{name: shop, namespace: other}"))},
			exit: 1, says: texts("TenantNamespace shop: metadata.name: the order is also at standard input:1"),
		},
		"OneNameForTwoKinds": {args: "check -", files: files{"-": stream(tenant, with(syncOrder, "{name: ca}", "{name: shop}"))}, says: texts("2 orders, no faults")},
		"Fault":              {args: "check -", files: files{"-": with(tenant, "small", "huge")}, exit: 1, says: texts(`input:4: TenantNamespace shop: spec.resourceTier: "huge"`)},
		"OwnComposition":     {args: "check -", files: files{"-": with(tenant, "small", "small, crossplane: {compositionSelector: {matchLabels: {backend: own}}}")}, lacks: texts("warning")},
		"TwoSyncsForOneCopy": {args: "check -", files: files{"-": stream(syncOrder, with(syncOrder, "{name: ca}", "{name: b}"))}, exit: 1, says: texts("the order ConfigMapSync ca has the copy staging/ca too")},
		"NamesInADiff": {
			args:  "diff old new",
			files: files{"old": stream(tenant, bucket), "new": stream(with(tenant, "small", "small, retainOnDelete: false"), with(bucket, "4711", "4712"))},
			exit:  2, says: texts("Ends a protection\n  TenantNamespace shop\n", "\n  shop/reports\n"),
		},
		"Deleted": {args: "diff old new", files: files{"old": syncOrder, "new": ""}, exit: 2, says: texts("Deletes data\n  ConfigMapSync ca (deleted)\n")},
	})
}

func TestPreviewOfNoResourcesIsAList(t *testing.T) {
	out, exit := invocation{args: "preview - -o json", files: files{"-": byLabel}}.run(t)
	var list struct{ Items []any }
	if err := json.Unmarshal([]byte(out), &list); err != nil || exit != 0 || list.Items == nil || len(list.Items) > 0 {
		t.Errorf("got exit %d, %v and:\n%s", exit, err, out)
	}
}

func TestLookUpsInFiles(t *testing.T) {
	const association, first, unseen = "kind: PodIdentityAssociation", "ca.crt: first", "is not among the files"
	found, missed := texts(first), texts(unseen)
	runAll(t, map[string]invocation{
		"SourceBefore":      {args: "preview a b", files: files{"a": source, "b": syncOrder}, says: found},
		"SourceAfter":       {args: "preview b a", files: files{"a": source, "b": syncOrder}, says: found},
		"LaterInStandardIn": {args: "preview -", files: files{"-": stream(syncOrder, source)}, says: found},
		"StandardInBefore":  {args: "preview - a", files: files{"-": source, "a": syncOrder}, says: found},
		"StandardInAfter":   {args: "preview a -", files: files{"-": stream(source, tenant), "a": syncOrder}, says: texts(first, "# TenantNamespace")},
		"InALargeList": {
			args: "preview a b", files: files{
				"a": syncOrder, "b": "kind: List\nitems:\n" + strings.Repeat("- {kind: Secret}\n", 5000) + "- " + strings.ReplaceAll(source, "\n", "\n  "),
			}, says: found,
		},
		"OtherDefault": {args: "preview - -n other", files: files{"-": stream(syncOrder, source)}, says: missed},
		"OtherGroup":   {args: "preview -", files: files{"-": stream(syncOrder, with(source, "v1", "acme.io/v1"))}, says: missed},
		"Hidden":       {args: "preview o", files: files{"o/a.yaml": syncOrder, "o/.old/b.yaml": source}, says: missed},
		"HelmTemplate": {
			args: "preview o", files: files{"o/a.yaml": syncOrder, "o/Chart.yaml": "name: o", "o/templates/b.yaml": with(source, "first", `"{{ .Values.ca }}"`)},
			says: missed,
		},
		"BrokenSource":     {args: "preview a b", files: files{"a": syncOrder, "b": source + "x: [\n"}, says: texts(unseen, "b:5: warning: orders are checked without the ConfigMap here")},
		"BrokenAndUnasked": {args: "check a b", files: files{"a": bucket, "b": source + "x: [\n"}, lacks: texts("warning")},
		"TwoSources": {
			args: "preview c b a", files: files{"a": source, "b": with(source, "first", "second"), "c": syncOrder},
			says: texts(first, "b: warning: the ConfigMap default/ca is also in a"),
		},
		"TheSameSourceTwice": {args: "preview c b a", files: files{"a": source, "b": source, "c": syncOrder}, says: found, lacks: texts("warning")},
		"NamespaceByLabel": {
			args: "preview -", files: files{"-": stream(byLabel, namespace("yes-1", "objectbucket.fn.crossplane.io/team: checkout"), namespace("no-1", "a: b"))},
			says: texts("namespace: yes-1"), lacks: texts("no-1"),
		},
		"NamespaceByItsName": {
			args: "preview -", files: files{"-": stream(with(byLabel, "objectbucket.fn.crossplane.io/team", "kubernetes.io/metadata.name"), namespace("checkout", ""))},
			says: texts("namespace: checkout"),
		},
		"NamespaceOfATenant": {
			args: "preview - -o summary", files: files{"-": stream(byLabel, tenant, with(tenant, "shop", "other", "checkout", "other"))},
			says: texts("is copied to shop."),
		},
		"TenantWithMoreLabel": {
			args: "preview - -o summary", files: files{"-": stream(with(byLabel, "checkout", "checkout, a: b"), tenant, namespace("shop", "a: b"))},
			says: texts("is copied to shop."),
		},

		"Grant": {
			args: "preview - --settings s", files: files{"s": onEKS, "-": stream(tenant, granting, with(granting, "reports", "second"))}, says: texts(association),
		},
		"GrantByDefault": {
			args: "preview - --settings s -n shop", files: files{"s": onEKS, "-": stream(tenant, with(granting, ", namespace: shop", ""))}, says: texts(association),
		},
		"GrantInAnyGroup": {
			args: "preview - --settings s", files: files{"s": onEKS, "-": stream(tenant, with(granting, "platform.example.com", "acme.io"))}, says: texts(association),
		},
		"GrantElsewhere": {
			args: "preview - --settings s", files: files{"s": onEKS, "-": stream(tenant, with(granting, "shop", "other"))}, lacks: texts(association),
		},
		"GrantOfRooksKind": {
			args: "preview - --settings s", files: files{"s": onEKS, "-": stream(tenant, with(granting, "platform.example.com", "objectbucket.io"))},
			lacks: texts(association),
		},
		"GrantOnMinIO": {
			args:  "preview - --settings s",
			files: files{"s": stream(config("objectbucket-minio", ""), config("tenantnamespace", podIdentity)), "-": stream(tenant, granting)},
			says:  texts("kind: User"), lacks: texts(association),
		},

		"EditedSource": {
			args: "diff - new", files: files{"-": stream(syncOrder, source), "new/a.yaml": syncOrder, "new/b.yaml": with(source, "first", "second")},
			exit: 2, says: texts("ConfigMapSync ca\n    Keys changed in the copies: ca.crt."),
		},
		"RemovedSource":      {args: "diff - new", files: files{"-": stream(source, syncOrder), "new": syncOrder}, says: texts("input: warning: the ConfigMap default/ca is only on the old side")},
		"SameSource":         {args: "diff old -", files: files{"old": stream(source, syncOrder), "-": stream(syncOrder, source)}, says: texts("No changes")},
		"NewTenantGetsACopy": {args: "diff old new", files: files{"old": byLabel, "new": stream(byLabel, tenant)}, exit: 2, says: texts("is copied to shop.")},
		"TenantLosesItsCopy": {
			args: "diff old new", files: files{"old": stream(byLabel, tenant), "new": stream(byLabel, with(tenant, "checkout", "other"))}, exit: 2,
			says: texts("The copy of ca is deleted in shop."),
		},
		"NewGrant": {
			args: "diff old new --settings s", files: files{"s": onEKS, "old": stream(tenant, bucket), "new": stream(tenant, granting)}, exit: 2,
			says: texts("The service account app gets the role"),
		},
		"SameGrant": {args: "diff old old --settings s", files: files{"s": onEKS, "old": stream(tenant, granting)}, says: texts("No changes")},
	})
}

// A shell's <(command) gives a pipe, which can be read only once.
func TestLookUpsInAPipe(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	if _, err := w.WriteString(stream(syncOrder, source)); errors.Join(err, w.Close()) != nil {
		t.Fatal(err)
	}
	runAll(t, map[string]invocation{"Pipe": {args: fmt.Sprintf("preview /dev/fd/%d", r.Fd()), says: texts("ca.crt: first")}})
}

func TestWhatLooksLikeAFurtherOrder(t *testing.T) {
	beside := func(other string, exit int, says ...string) invocation {
		i := invocation{args: "check o", files: files{"o/a.yaml": bucket, "o/b.yaml": other}, exit: exit, says: says}
		if says == nil {
			i.says, i.lacks = texts("1 order, no faults"), texts("warning")
		}
		return i
	}
	withCostCenter := with(tenant, "small", `small, costCenter: "4711"`)
	runAll(t, map[string]invocation{
		"Ordinary": beside(stream(source, namespace("a", ""), "kind: Namespace\nmetadata: {name: b}\nspec: {resourceTier: small}\n", "kind: ConfigMapList\n",
			"apiVersion: capsule.clastix.io/v1beta2\nkind: Tenant\nspec: {team: a}\n", "metadata: {name: patch}\nspec: {sourceName: a}\n"), 0),
		"OtherProjects": beside(stream("apiVersion: tenancy.x-k8s.io/v1alpha1\nkind: TenantNamespace\n", "apiVersion: other.io/v1\nkind: ConfigMapSyncer\nspec: {a: b}\n"), 0),
		"BrokenRole":    beside("apiVersion: v1\nresourceNames: [\n", 0),

		"Typo":   beside(with(tenant, "TenantNamespace", "TenantNameSpaces"), 1, `TenantNamespace shop: kind: "TenantNameSpaces" is not valid`),
		"NoKind": beside(with(syncOrder, "kind: ConfigMapSync\n", ""), 1, `ConfigMapSync ca: kind: "" is not valid`),
		"NoKindAndCost": {
			args: "check -", files: files{"-": with(withCostCenter, "kind: TenantNamespace\n", "")}, exit: 1, says: texts("TenantNamespace shop: kind"),
			lacks: texts("unknown field"),
		},
		"Broken": beside(tenant+"x: [\n", 1, "is not valid YAML"),

		"HalfAKind":          beside(with(withCostCenter, "TenantNamespace", "Tenant"), 0, "warning: has a resourceTier like an order", "the kind TenantNamespace\n"),
		"TypoInAnotherGroup": beside(with(syncOrder, "platform.example.com", "acme.io", "ConfigMapSync", "ConfigMapSyncs"), 0, "the kind ConfigMapSync\n"),
		"LikeABucket":        beside(with(bucket, "ObjectBucket", "S3Bucket"), 0, "warning: has a costCenter like an order", "the kind ObjectBucket\n"),
		"Nested":             beside("extraObjects:\n- "+strings.ReplaceAll(syncOrder, "\n", "\n  "), 0, "has an order inside it"),
		"Hidden":             {args: "check o", files: files{"o/a.yaml": bucket, "o/.old/b.yaml": tenant}, says: texts("is in a hidden folder")},
	})
}

func TestRefusalByTheDefaultsNamesTheFlag(t *testing.T) {
	const hint = "give them with --settings"
	purging := with(bucket, `"4711"`, `"4711", forceDestroy: true`)
	given := files{"o": stream(purging, with(purging, "reports", "logs")), "typo": with(bucket, "4711", "x"), "s": config("objectbucket", "")}
	runAll(t, map[string]invocation{
		"NoSettings": {args: "check o", files: given, exit: 1, says: texts(hint)},
		"Settings":   {args: "check o --settings s", files: given, exit: 1, lacks: texts(hint)},
		"OtherFault": {args: "check typo", files: given, exit: 1, lacks: texts(hint)},
	})
}

func TestEachAPIHasItsOwnSettings(t *testing.T) {
	all, prefix := stream(tenant, with(tenant, "shop", "second"), syncOrder, bucket), `groupPrefix: "oidc:"`
	using := func(exit int, settings string, says, lacks []string) invocation {
		return invocation{args: "preview - --keep-going -o summary --settings s", files: files{"-": all, "s": settings}, exit: exit, says: says, lacks: lacks}
	}
	const (
		tenantIsShown, bucketIsShown = "TenantNamespace shop\n  The group", "Creates the bucket "
		composition                  = "kind: Composition\nspec:\n  compositeTypeRef: {apiVersion: platform.example.com/v1alpha1, kind: TenantNamespace}\n  pipeline:\n  - input: {kind: TenantNamespaceSettings, environmentConfig: own}\n"
	)
	quiet := texts("warning")
	runAll(t, map[string]invocation{
		"OnlyTenants":    using(0, config("tenantnamespace", prefix), texts(tenantIsShown+" oidc:", bucketIsShown), quiet),
		"OnlyBuckets":    using(0, config("objectbucket", "namePrefix: acme"), texts(tenantIsShown+" checkout", bucketIsShown+"acme-"), quiet),
		"AsInput":        using(0, "kind: TenantNamespaceSettings\n"+prefix, texts(tenantIsShown+" oidc:"), quiet),
		"OwnComposition": using(0, stream(composition, config("own", prefix)), texts(tenantIsShown+" oidc:"), quiet),

		"OtherNameForBuckets": using(0, config("other", "namePrefix: acme"),
			texts("warning", "reads the EnvironmentConfig objectbucket:", bucketIsShown+"acme-"), nil),
		"OtherNameForTenants": using(0, config("other", prefix), texts("warning", "reads the EnvironmentConfig tenantnamespace:", tenantIsShown+" oidc:"), nil),
		"OtherNameWithAFault": using(1, config("other", prefix+", podSecurity: none"), texts("data.podSecurity", bucketIsShown), texts("unknown field")),
		"OtherNameForEach":    using(0, stream(config("a", prefix), config("b", "namePrefix: acme")), texts(tenantIsShown+" oidc:", bucketIsShown+"acme-"), nil),
		"SomeoneElses":        using(0, stream(config("tenantnamespace", prefix), config("dns", "zone: a")), texts(`"dns" is not used`), nil),

		"FaultForTenants": using(1, config("tenantnamespace", "podSecurity: none"), texts("data.podSecurity", bucketIsShown, "ConfigMapSync ca\n"),
			texts(tenantIsShown)),
		"FaultForBuckets": using(1, config("objectbucket", "baseline: Soft"), texts("data.baseline", tenantIsShown), texts(bucketIsShown)),
		"UnreadableFile":  using(1, "a: [", texts("not valid YAML"), texts(tenantIsShown, bucketIsShown)),

		"GroupFromAnotherAPI": {
			args:  "check - --settings s",
			files: files{"s": with(composition, "platform.example.com", "acme.io"), "-": with(syncOrder, "platform.example.com", "acme.io")}, lacks: quiet,
		},
		"ChangedStandard": {
			args:  "diff a a --old-settings old --settings new",
			files: files{"a": all, "old": config("tenantnamespace", ""), "new": config("tenantnamespace", "tiers: {small: {pods: 7}}")},
			exit:  2, says: texts("Orders: 0 new, 2 changed"),
		},
	})
}
