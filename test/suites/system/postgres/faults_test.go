package postgres

import (
	"fmt"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/test/harness/system"
)

func badInput(d database) {
	before := d.State()
	for spec, words := range map[string]string{
		"storageGi: 1":      "spec.storageGi: Invalid value",
		"version: 17":       "spec.version: Invalid value",
		"version: 19":       "spec.version: Invalid value",
		"region: eu-west-1": "spec.region",
	} {
		refused(d.T, d.TryEdit(spec), words)
	}

	// This leaves 1 GiB of the quota. The claim gets no volume, because no pod uses it.
	d.Create("---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: other}, " +
		"spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 47Gi}}}}")
	for _, tc := range []struct{ spec, field, fix string }{
		{"size: large", "spec.size", "write small or medium"},
		{"storageGi: 3", "spec.storageGi", "allowVolumeExpansion"},
		{"highAvailability: true", "spec.highAvailability", "ask the platform team for a larger quota"},
	} {
		d.Edit(tc.spec).Await("InvalidOrder", tc.field, tc.fix, "on hold").StillIs(before)
		d.Edit("size: small, storageGi: null, highAvailability: false").Await("Available")
	}
	for i, tc := range []struct{ spec, field, fix string }{
		{"storageGi: 2", "spec.storageGi", "ask the platform team for a larger quota"},
		{"storageGi: 1, version: 19", "spec.version", "is not offered here"},
	} {
		second := d.Order(fmt.Sprint("second-", i), tc.spec).Await("InvalidOrder", tc.field, tc.fix)
		if _, err := d.Site.Get(second.Cluster()); !apierrors.IsNotFound(err) {
			d.T.Errorf("an order with %s has a Cluster: %v", tc.spec, err)
		}
		second.Delete()
	}
	_, err := d.TryKubectl("delete", "persistentvolumeclaim", "other")
	check(d.T, err)
	d.HasRows().StillIs(before)
}

func (s *site) backendErrors(t *testing.T) {
	m := s.Team(t, "unlucky", "medium")
	// No volume of the cluster is that large.
	homeless := m.Order("homeless", "storageGi: 150, retainOnDelete: false").Await("Creating", "has no node yet", "persistent volumes")

	const missing = "ghcr.io/cloudnative-pg/postgresql:17-missing"
	check(t, s.Patch(settings, fmt.Sprintf(`data: {images: {"17": %q, "18": %q}}`, missing, system.PostgresImage())))
	imageless := m.Order("imageless", "version: 17, retainOnDelete: false").Await("ProviderError", missing, "cannot be pulled")
	check(t, s.Patch(settings, `data: {images: null}`))

	for _, d := range []database{homeless, imageless} {
		if _, err := s.Get(d.Secret()); !apierrors.IsNotFound(err) || d.Get(d.Self()).Condition("Ready").Status == "True" {
			t.Errorf("%s has never run, but is Ready or has a Secret: %v", d, err)
		}
		d.Delete()
		awaitNothingLeft(d)
	}
}

func (s *site) onHold(t *testing.T) {
	all, before := s.databases(t), map[database]string{}
	for _, d := range all {
		before[d] = d.State()
	}
	awaitAll := func(reason string, words ...string) {
		for _, d := range all {
			d.Await(reason, words...).StillIs(before[d])
		}
	}

	// The sound part of these settings would restart every server.
	check(t, s.Patch(settings, `data: {sizes: {small: {cpu: 30m, memory: lots}, medium: {cpu: 30m}}}`))
	awaitAll("InvalidSettings", "sizes", "memory", "on hold")
	check(t, s.Delete(settings))
	awaitAll("InvalidSettings", settings.Name, "missing", "on hold")

	// Protection gets through, and ends only after the hold.
	guarded := all[0].Edit(`deletionProtection: true`)
	system.AwaitRefusal(t, "set spec.deletionProtection to false", func() error { return guarded.TryDelete("--dry-run=server") })
	guarded.Edit(`deletionProtection: false`)

	check(t, s.Create(settings, `data: {`+sizes+`}`))
	awaitAll("Available")
}

func (s *site) operatorIsDown(t *testing.T) {
	d := database{Team: s.TeamNamed(t, "team-a"), Name: "shop"}
	const scale = "kubectl -n cnpg-system scale deployment/cnpg-controller-manager --replicas="
	s.Follow(t, scale+"0; kubectl -n cnpg-system wait --for=delete --timeout=2m pods --all")
	check(t, s.Client.Delete(t.Context(), &d.Servers("primary")[0], client.GracePeriodSeconds(1)))
	d.Await("ProviderError", "The database is down", "operator")
	check(t, s.AwaitCondition(d.Self(), "Ready", "False"))

	s.Follow(t, scale+"1")
	d.Await("Available").HasRows()
}
