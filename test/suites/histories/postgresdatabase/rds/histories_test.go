// Package rds checks the promises of PostgresDatabase on RDS over random histories, on stand-ins for the cluster,
// the provider and AWS. What it expects follows from the events and from AWS, and never from the function.
package rds

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/testkit/kube"
	"example.com/platform/function-objectbucket/internal/testkit/rds"
	"example.com/platform/function-objectbucket/internal/testkit/seeded"
	"example.com/platform/function-objectbucket/internal/testkit/subject"
)

const (
	order     = "PostgresDatabase/shop/db"
	config    = "EnvironmentConfig//postgresdatabase-aws"
	namespace = "Namespace//shop"
	instance  = "Instance/shop/db-pg"
	secret    = "Secret/shop/db-postgres"
	passwords = "Secret/shop/db-pg-password"
	usage     = "Usage/shop/db-postgres"
)

// A history is of one order's name, in the namespace shop.
type history struct {
	*kube.Cluster

	t        *rapid.T
	provider *rds.Provider
	aws      *rds.AWS
	spec     spec
	settings settings

	// isKept is true from when the order says Retain until someone writes one that does not retain.
	isKept bool
	// mayLoseData is true after a deletion of something that was not kept.
	mayLoseData bool
	// instances has those that AWS had after the last event, and hadDatabase says whether this order has offered one to its team.
	instances   map[string]rds.Resource
	hadDatabase bool
	// passwords has all that the provider has generated.
	passwords map[string]bool
	// isFailing is true while AWS refuses writes, and isDamaged after an accident that only a person can fix.
	isFailing, isDamaged bool
	// isBlind is true once the password has changed around a restart of the provider, which then takes it for the one in AWS.
	isBlind, hasRestarted bool

	// outcomes counts how the histories went, so that they cannot all go one way unnoticed.
	outcomes map[string]int
}

func TestHistories(t *testing.T) {
	outcomes := map[string]int{}
	if steps := flag.Lookup("rapid.steps"); steps.Value.String() == steps.DefValue {
		_ = steps.Value.Set("16")
	}
	seeded.Check(t, 200, func(t *rapid.T) {
		h := newHistory(t, outcomes)
		h.writeSettings(t)
		h.writeOrder(t)
		if seeded.Pick(t, "startsSettled", true, true, false) {
			h.settle(t)
		}
		t.Repeat(h.events())
		h.settle(t)
	})
	seeded.Covers(t, outcomes, "Available", "InvalidOrder", "InvalidSettings", "ProviderError", "deleted", "found again", "imported", "copied")
}

func newHistory(t *rapid.T, outcomes map[string]int) *history {
	h := &history{Cluster: subject.NewRDSCluster(), t: t, provider: rds.New(), outcomes: outcomes, passwords: map[string]bool{}}
	h.aws, h.KeepsUsages = h.provider.AWS, true
	h.Controllers = append(h.Controllers, h.provider.Run, kube.Usages)
	h.OnResponse = h.checkResponse
	h.Create(`{apiVersion: aws.m.upbound.io/v1beta1, kind: ClusterProviderConfig, metadata: {name: aws-platform}}`)
	h.Create(`{apiVersion: aws.m.upbound.io/v1beta1, kind: ClusterProviderConfig, metadata: {name: elsewhere},
		spec: {assumeRoleChain: [{roleARN: "arn:aws:iam::444455556666:role/databases"}]}}`)
	return h
}

func (h *history) status(field string) string {
	return pbstruct.Text(h.Objects[order], "status", field)
}

func (h *history) provisioned() kube.Condition {
	return kube.ConditionOf(h.Objects[order], "Provisioned")
}

// current returns the instance that the order's object manages, or nil.
func (h *history) current() *rds.Resource {
	return h.aws.Find(rds.Instance, rds.ExternalName(h.Objects[instance]))
}

// fail ends a history, and shows the order and its objects.
func (h *history) fail(format string, args ...any) {
	h.t.Helper()
	lines := []string{fmt.Sprintf(format, args...), fmt.Sprintf("%+v %+v", h.spec, h.settings)}
	for _, id := range slices.Sorted(maps.Keys(h.Objects)) {
		if o := h.Objects[id]; rds.IsManaged(o) || pbstruct.Text(o, "kind") == "PostgresDatabase" {
			lines = append(lines, fmt.Sprintf("%s %q live: %t %v", id, rds.ExternalName(o), kube.IsLive(o), kube.Conditions(o)))
		}
	}
	h.t.Fatal(strings.Join(lines, "\n"))
}
