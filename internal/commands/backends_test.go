package commands

import (
	"errors"
	"os"
	"strings"
	"testing"
)

const (
	onAWS, onMinIO = " in eu-central-1.", " in MinIO."

	config       = "apiVersion: apiextensions.crossplane.io/v1beta1\nkind: EnvironmentConfig\n"
	choosesMinIO = "  crossplane: {compositionSelector: {matchLabels: {backend: minio}}}\n"
	choosesAWS   = "  crossplane: {compositionSelector: {matchLabels: {backend: aws}}}\n"
)

var backendFiles = map[string]string{
	"aws.yaml":     config + "metadata: {name: objectbucket}\ndata: {installation: a}\n",
	"minio.yaml":   config + "metadata: {name: objectbucket-minio}\ndata: {installation: a, quotaGi: 7}\n",
	"more.yaml":    config + "metadata: {name: objectbucket-minio}\ndata: {installation: a, quotaGi: 9}\n",
	"rebound.yaml": config + "metadata: {name: objectbucket-minio}\ndata: {installation: a, rebindProviderConfig: true, providerConfigRef: {kind: ProviderConfig, name: b}}\n",
	"wrong.yaml":   config + "metadata: {name: objectbucket-minio}\ndata:\n  kmsKeys: {}\n",
	"own.yaml":     config + "metadata: {name: own}\ndata: {quotaGi: 3}\n",
	"input.yaml":   "kind: MinIOSettings\nenvironmentConfig: own\n",
}

func TestTheBackendOfAnOrder(t *testing.T) {
	inFolder(t, backendFiles)
	for _, tc := range []struct {
		reason, spec string
		settings     []string
		want         []string
	}{
		{"Without settings, it is AWS.", "", nil, []string{onAWS}},
		{"MinIO's settings select it.", "", []string{"minio.yaml"}, []string{onMinIO, "hold 7 GiB"}},
		{"So does its input, which names the EnvironmentConfig.", "", []string{"input.yaml", "own.yaml"}, []string{onMinIO, "hold 3 GiB"}},
		{"With both, it is AWS.", "", []string{"minio.yaml", "aws.yaml"}, []string{onAWS}},
		{"The order's label wins.", choosesMinIO, []string{"aws.yaml", "minio.yaml"}, []string{onMinIO, "hold 7 GiB"}},
		{"The label needs no settings.", choosesMinIO, nil, []string{onMinIO}},
		{"A cluster's order has a reference.", "  crossplane: {compositionRef: {name: objectbucket-minio}}\n", []string{"aws.yaml", "minio.yaml"}, []string{onMinIO}},
		{"Another backend's settings do not count.", choosesMinIO, []string{"aws.yaml"}, []string{onMinIO, "selects minio, which has no settings here"}},
		{
			"A wrong label is named.", strings.Replace(choosesMinIO, "minio", "MinIO", 1), nil,
			[]string{onAWS, `"MinIO" is not a packaged backend`, "write aws or minio"},
		},
		{"So is a second label.", strings.Replace(choosesMinIO, "minio", "minio, a: b", 1), nil, []string{onMinIO, "remove the other labels"}},
		{"An option of AWS is refused at its line.", "  events: true\n", []string{"minio.yaml"}, []string{":11: team-a/reports: spec.events: is not available on MinIO", ErrFaults.Error()}},
		{"So is a setting.", "", []string{"wrong.yaml"}, []string{"wrong.yaml:5: data.kmsKeys: is not available on MinIO", ErrFaults.Error()}},
	} {
		got := run(clean+tc.spec, tc.settings, func(o Options) error { return Preview(o, []string{"-"}, "summary", false) })
		for _, want := range tc.want {
			if !strings.Contains(got.String(), want) {
				t.Errorf("%s\nThis lacks %q:\n%s", tc.reason, want, got)
			}
		}
	}
}

func TestTwoOrdersWithOneSecret(t *testing.T) {
	order := func(name, account string) string {
		return "---\n" + strings.Replace(clean, "reports", name, 1) + choosesMinIO + "  access: [{serviceAccount: " + account + ", level: Read}, {serviceAccount: " +
			account + ", level: Write, prefix: a}]\n"
	}
	if got := check(order("shop", "logs-app")+order("shop-logs", "app"), "-"); !strings.Contains(got.String(), `the order team-a/shop has the Secret "team-a/shop-logs-app-bucket" too`) {
		t.Errorf("got %s", got)
	}
	if got := check(order("shop", "app")+order("shop-logs", "app"), "-"); got.err != nil {
		t.Errorf("got %s", got)
	}
}

func TestDiffOnMinIO(t *testing.T) {
	inFolder(t, backendFiles)
	const reader = "  access: [{serviceAccount: a, level: Read, prefix: p/}]\n"
	for _, tc := range []struct {
		old, now, newSettings string
		want                  string
		err                   error
	}{
		{reader, reader, "minio.yaml", "", nil},
		{choosesMinIO, choosesMinIO, "minio.yaml", "", nil},
		{choosesMinIO, "", "minio.yaml", "cannot be added or removed", ErrFaults},
		{"", choosesMinIO, "minio.yaml", "cannot be added or removed", ErrFaults},
		{"", "", "rebound.yaml", "keys go on working on the old one", ErrChanges},
		{reader, "", "minio.yaml", `team-a/a loses its grant to read objects under "p/"`, ErrChanges},
		{reader, "  access: [{serviceAccount: a, level: ReadWrite}]\n", "minio.yaml", "Widens access", ErrChanges},
		{"", "  lifecycle: [{expireAfterDays: 2}]\n", "minio.yaml", "All objects are deleted after 2 days, also those that exist now", ErrChanges},
		{"", "  versioning: {enabled: false}\n", "minio.yaml", "Versioning is suspended", ErrChanges},
		{"  retainOnDelete: true\n", "", "minio.yaml", "Ends a protection", ErrChanges},
		{"", "", "more.yaml", "can hold 9 GiB instead of 7", ErrChanges},
		{
			"  objectLock: {mode: Governance, days: 9}\n", "  objectLock: {mode: Governance, days: 1}\n", "minio.yaml",
			"1 day in Governance mode instead of 9 days", ErrChanges,
		},
		{"", "  objectLock: {mode: Governance, days: 1}\n", "minio.yaml", "spec.objectLock: cannot be added", ErrFaults},
		{"", choosesAWS, "minio.yaml", "never changes its backend", ErrFaults},
	} {
		if err := os.WriteFile("old.yaml", []byte(clean+tc.old), 0o600); err != nil {
			t.Fatal(err)
		}
		got := run(clean+tc.now, []string{tc.newSettings}, func(o Options) error {
			return Diff(o, DiffOptions{Old: "old.yaml", New: "-", OldSettings: []string{"minio.yaml"}})
		})
		if !errors.Is(got.err, tc.err) || !strings.Contains(got.String(), tc.want) {
			t.Errorf("from %q to %q: want %q and the error %v, got:\n%s", tc.old, tc.now, tc.want, tc.err, got)
		}
	}
}
