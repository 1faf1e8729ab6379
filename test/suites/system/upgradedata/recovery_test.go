package upgradedata

import (
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/system"
	"example.com/platform/function-objectbucket/test/harness/teams"
)

// gainRecovery installs the plugin, and changes no order.
func (s site) gainRecovery() {
	t := s.t
	s.order("PostgresDatabase", "plain").Await("Available", "no recovery", "barman-cloud plugin")
	credentials := func() map[string]string {
		all := s.data()
		maps.DeleteFunc(all, func(key, _ string) bool { return strings.HasPrefix(key, "rows of") })
		return all
	}
	before := credentials()

	s.PublishBarmanCloud()
	s.Follow(t, system.InstallThePlugin().Blocks("sh")...)
	for _, name := range []string{"plain", "store"} {
		o := s.order("PostgresDatabase", name)
		teams.Await(t, func() error {
			if now := o.Get(); pbstruct.Text(now.Raw, "status", "recovery", "lastTestTime") == "" {
				return fmt.Errorf("%s has no tested archive: %+v", name, now.Status.Conditions)
			}
			return nil
		})
		o.Await("Available")
	}
	if diff := cmp.Diff(before, credentials()); diff != "" {
		t.Errorf("-without the plugin, +with it:\n%s", diff)
	}

	from := `restoreFrom: {database: plain, time: "` + time.Now().Format(time.RFC3339) + `"}`
	check(t, s.Create(orderRef("PostgresDatabase", "past"), `spec: {costCenter: "4711", retainOnDelete: false, `+from+`}`))
	teams.Await(t, func() error { return s.AwaitCondition(orderRef("PostgresDatabase", "past"), "Provisioned", "True") })
	s.startClient("past")
	for _, name := range []string{"plain", "past"} {
		if s.sql(name, "select sum(n) from precious") != "500500" {
			t.Errorf("%s lacks release 2's rows", name)
		}
	}
	s.remove("past")
}

// remove makes room in the tenant's quota.
func (s site) remove(database string) {
	o := s.order("PostgresDatabase", database).Edit("retainOnDelete: false")
	scenario.Await(s.t, database+" can be deleted", func() bool { return o.Status("onDelete") == "Delete" })
	s.Kubectl(s.t, "-n team-a delete --cascade=foreground pod/"+database+" postgresdatabase/"+database)
}
