package configmapsync_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/configmapsync"
	"example.com/platform/function-objectbucket/internal/commands"
)

func orderYAML(name, spec string) string {
	return fmt.Sprintf(`{apiVersion: platform.example.com/v1alpha1, kind: ConfigMapSync, metadata: {name: %s},
  spec: {sourceNamespace: default, sourceName: app, %s}}`, name, spec)
}

func options(out *bytes.Buffer) commands.Options {
	return commands.Options{Namespace: "default", Stdout: out, Stderr: out, APIs: []commands.API{{
		Type: configmapsync.Type, Run: configmapsync.Run, Composes: configmapsync.Composes, Compare: configmapsync.Compare,
		ClusterScoped: true, Reads: []string{"ConfigMap", "Namespace"},
		Backends: []commands.Backend{{Composition: "configmapsync", SettingsKind: v1beta1.ConfigMapSyncKind, SettingsName: "configmapsync"}},
	}}}
}

func fileOf(t *testing.T, objects ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "objects.yaml")
	if err := os.WriteFile(path, []byte("---\n"+strings.Join(objects, "\n---\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func sourceYAML(fields string) string {
	return `{apiVersion: v1, kind: ConfigMap, metadata: {namespace: default, name: app}, ` + fields + `}`
}

const tenantYAML = `{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {tenant: "true"}}}`

func TestPreview(t *testing.T) {
	for name, tc := range map[string]struct {
		objects []string
		want    string
	}{
		"OnlyTheOrder": {[]string{orderYAML("sync", `targetNamespaces: [b, a]`)}, `
  The ConfigMap default/app is copied to a, b.
  Note: The ConfigMap default/app is not among the files, so its data is not shown and its size is not checked.`},
		"WithSourceAndNamespaces": {[]string{orderYAML("sync", selector), sourceYAML(""), tenantYAML}, `
  The ConfigMap default/app is copied to shop.
  Each namespace with tenant=true gets a copy of default/app.
  Note: The selector is matched only against the Namespaces among the files. A cluster may have more.`},
		"NameTaken": {[]string{orderYAML("sync", `targetNamespaces: [a, b]`), sourceYAML(""), strings.Replace(sourceYAML(""), "default", "a", 1)}, `
  The ConfigMap default/app is copied to b.
  Note: Skipped a: someone else's ConfigMap has the name, so delete or rename that one to get a copy.`},
	} {
		var out bytes.Buffer
		err := commands.Preview(options(&out), []string{fileOf(t, tc.objects...)}, "summary", false)
		if diff := cmp.Diff("ConfigMapSync sync"+tc.want+"\n", out.String()); diff != "" || err != nil {
			t.Errorf("%s: %v: -want, +got:\n%s", name, err, diff)
		}
	}
}

func TestCheck(t *testing.T) {
	order := orderYAML("sync", `targetNamespaces: [a, b, c]`)
	for want, other := range map[string]string{
		"spec.targetNamespaces[1]: the order sync has the copy b/app too": orderYAML("second", `targetNamespaces: [d, b]`),
		`the key "port" of the ConfigMap default/app is not valid`:        sourceYAML(`data: {port: 8080}`),
		`the key "logo" of the ConfigMap default/app is not valid`:        sourceYAML(`binaryData: {logo: "?"}`),
		`the key "both" of the ConfigMap default/app is not valid`:        sourceYAML(`data: {both: a}, binaryData: {both: AP8=}`),
		`the key "a b" of the ConfigMap default/app is not valid`:         sourceYAML(`data: {a b: c}`),
		"3 × 402 KiB of copies need":                                      sourceYAML(textOf(400)),
	} {
		var out bytes.Buffer
		if err := commands.Preview(options(&out), []string{fileOf(t, order, other)}, "summary", false); err == nil || !strings.Contains(out.String(), want) {
			t.Errorf("got %v and %.300q, want %q", err, out.String(), want)
		}
	}
}

func TestSelectorIsCheckedForOneTargetAtLeast(t *testing.T) {
	var out bytes.Buffer
	if err := commands.Preview(options(&out),
		[]string{fileOf(t, orderYAML("sync", selector), sourceYAML(textOf(900)))}, "summary", false); err == nil ||
		!strings.Contains(out.String(), "spec.targetSelector: 1 × 902 KiB") {
		t.Errorf("got %v and %.300q", err, out.String())
	}
}

func TestDiff(t *testing.T) {
	order := func(spec string) string { return orderYAML("sync", spec) }
	listed, retained := order(`targetNamespaces: [a, b]`), order(`targetNamespaces: [a, b], retainOnDelete: true`)
	narrow := order(`targetSelector: {matchLabels: {tenant: "true", tier: small}}`)
	for name, tc := range map[string]struct{ old, now, want []string }{
		"Nothing": {[]string{listed}, []string{order(`targetNamespaces: [b, a]`)}, nil},
		"List": {
			[]string{listed},
			[]string{order(`targetNamespaces: [b, c]`)},
			[]string{"Deletes data: The copy of app is deleted in a.", "Widens access: The ConfigMap default/app is copied to c."},
		},
		"Wider": {[]string{narrow}, []string{order(selector)}, []string{"Widens access: Each namespace with tenant=true gets a copy"}},
		"Narrower": {
			[]string{order(selector), tenantYAML},
			[]string{narrow, tenantYAML},
			[]string{"Deletes data: The copy of app is deleted in shop.", "Deletes data: A namespace with tenant=true loses its copy"},
		},
		"ToLabels": {
			[]string{listed},
			[]string{order(selector)},
			[]string{"Deletes data: The copy of app is deleted in a, b.", "Widens access: Each namespace with"},
		},
		"Source": {
			[]string{listed},
			[]string{strings.Replace(listed, "default", "shared", 1)},
			[]string{"Cannot be judged: The copies follow shared/app instead of default/app."},
		},
		"Retention": {[]string{retained}, []string{listed}, []string{"Ends a protection: The copies are no longer kept"}},
		"Keys": {
			[]string{listed, sourceYAML(`data: {gone: "", edited: a, same: a}`)},
			[]string{listed, sourceYAML(`data: {new: "", edited: b, same: a}`)},
			[]string{
				"Deletes data: Keys removed from the copies: gone.",
				"Other changes: Keys changed in the copies: edited.", "Other changes: Keys added to the copies: new.",
			},
		},
		"KeysForASelector": {
			[]string{order(selector), sourceYAML(`data: {gone: a, same: a}`)},
			[]string{order(selector), sourceYAML(`data: {same: a}`)},
			[]string{"Deletes data: Keys removed from the copies: gone."},
		},
		"SourceLeavesTheFiles": {[]string{listed, sourceYAML(`data: {a: b}`)}, []string{listed}, nil},
		"Deleted": {
			[]string{order(`targetNamespaces: [a], ` + selector)},
			nil,
			[]string{"Deletes data: The copy of app is deleted in a and each namespace with tenant=true."},
		},
		"DeletedButRetained": {[]string{retained}, nil, []string{"Other changes: The copy stays in a, b. It no longer follows default/app."}},
	} {
		var out bytes.Buffer
		err := commands.Diff(options(&out), commands.DiffOptions{Old: fileOf(t, tc.old...), New: fileOf(t, tc.now...)})
		if got := changesIn(out.String()); !slices.EqualFunc(got, tc.want, strings.HasPrefix) || (err == nil) != (tc.want == nil) {
			t.Errorf("%s: got %v and %q, want %q", name, err, got, tc.want)
		}
	}
}

// The old side is what kubectl get prints. The files do not say which labels the namespace has.
func TestDiffAgainstACluster(t *testing.T) {
	w := newWorld(t)
	w.tenants(1)
	w.order(selector)
	var fleet []string
	for _, id := range w.IDs("ConfigMap") {
		text, _ := w.Objects[id].MarshalJSON()
		fleet = append(fleet, string(text))
	}
	for source, want := range map[string][]string{
		"":                                 nil,
		sourceYAML(`data: {colour: blue}`): {"Deletes data: Keys removed from the copies: logo."},
	} {
		var out bytes.Buffer
		err := commands.Diff(options(&out), commands.DiffOptions{Old: fileOf(t, fleet...), New: fileOf(t, orderYAML("sync", selector), source)})
		if got := changesIn(out.String()); !slices.Equal(got, want) || (err == nil) != (want == nil) {
			t.Errorf("got %v and %q, want %q", err, out.String(), want)
		}
	}
}

// changesIn returns each change in diff's output, after its heading.
func changesIn(output string) (changes []string) {
	heading := ""
	for line := range strings.Lines(output) {
		if text := strings.TrimSpace(line); strings.HasPrefix(line, "    ") {
			changes = append(changes, heading+": "+text)
		} else if line[0] != ' ' {
			heading = text
		}
	}
	return changes
}
