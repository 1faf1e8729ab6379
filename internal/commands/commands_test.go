package commands

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/internal/apis/configmapsync"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket"
	"example.com/platform/function-objectbucket/internal/apis/tenantnamespace"
)

const (
	head  = "apiVersion: platform.example.com/v1alpha1\nkind: ObjectBucket\nmetadata:\n  name: reports\n  namespace: team-a\n"
	clean = head + "spec:\n  costCenter: \"4711\"\n  tags:\n    a: x/y\n    b: x/y\n"
)

// The further APIs are here to show that they change nothing for buckets. The root package tests them.
var apis = []API{
	{
		Type: objectbucket.Type, Run: objectbucket.Run, Composes: objectbucket.Composes, Compare: objectbucket.Compare,
		SignatureField: "costCenter", Fleet: "objectbuckets,managed,usages.protection.crossplane.io,configmaps",
		Backends: []Backend{
			{Label: "aws", Composition: "objectbucket-aws", SettingsKind: "Settings", SettingsName: "objectbucket"},
			{Label: "minio", Composition: "objectbucket-minio", SettingsKind: "MinIOSettings", SettingsName: "objectbucket-minio"},
		},
	},
	{
		Type: tenantnamespace.Type, Run: tenantnamespace.Run, ClusterScoped: true, SignatureField: "resourceTier", Reads: []string{"ObjectBucket"},
		Provides: []string{"Namespace"},
		Backends: []Backend{{SettingsKind: "TenantNamespaceSettings", SettingsName: "tenantnamespace"}},
	},
	{
		Type: configmapsync.Type, Run: configmapsync.Run, ClusterScoped: true, SignatureField: "sourceName", Reads: []string{"ConfigMap", "Namespace"},
		Backends: []Backend{{SettingsKind: "ConfigMapSyncSettings", SettingsName: "configmapsync"}},
	},
}

// seen has all that a user sees of a command.
type seen struct {
	stdout, stderr string
	err            error
}

func (s seen) String() string {
	if s.err != nil {
		return s.stdout + s.stderr + s.err.Error()
	}
	return s.stdout + s.stderr
}

func run(stdin string, settings []string, command func(Options) error) seen {
	var out, errs bytes.Buffer
	err := command(Options{
		APIs:     apis,
		Settings: settings, Namespace: "team-a", Stdin: strings.NewReader(stdin), Stdout: &out, Stderr: &errs,
	})
	return seen{out.String(), errs.String(), err}
}

func preview(stdin string, settings ...string) seen {
	return run(stdin, settings, func(o Options) error { return Preview(o, []string{"-"}, "yaml", false) })
}

func check(stdin string, paths ...string) seen {
	return run(stdin, nil, func(o Options) error { return Check(o, paths, false) })
}

// inFolder makes a new folder the current one, and fills it. A text that starts with -> makes a link.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		err := os.MkdirAll(filepath.Dir(name), 0o700)
		if target, isLink := strings.CutPrefix(text, "->"); err == nil && isLink {
			err = os.Symlink(target, name)
		} else if err == nil {
			err = os.WriteFile(name, []byte(text), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func named(name string) string { return strings.Replace(clean, "reports", name, 1) }

func indent(text string) string {
	return "- " + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n  ") + "\n"
}
