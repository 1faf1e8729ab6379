// Package demo runs what make demo runs.
package demo

import (
	"strings"
	"testing"

	"example.com/platform/function-objectbucket/test/harness/cluster"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/system"
)

func TestMain(m *testing.M) {
	cluster.Isolate()
	m.Run()
}

func TestDemo(t *testing.T) {
	p := system.New("system-demo")
	var told strings.Builder
	scenario.Check(t, p.TellDemo(&told))
	for _, words := range []string{"One chart installs", "Hello from s3://acme-team-a-reports-", "1000 rows are back."} {
		if !strings.Contains(told.String(), words) {
			t.Errorf("the demo does not say %q:\n%s", words, told.String())
		}
	}
	if webhooks := p.Kubectl(t, "get mutatingwebhookconfiguration cnpg-mutating-webhook-configuration -o yaml"); !strings.Contains(webhooks, "is-a-change") {
		t.Error("the chart has not changed the operator's webhooks")
	}
}
