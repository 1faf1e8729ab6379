// Package recoveryspeed times a restore to a second, in turns with a Cluster that is written by hand. No time fails it.
package recoveryspeed

import (
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/platform/function-objectbucket/test/harness/cluster"
	"example.com/platform/function-objectbucket/test/harness/project"
	"example.com/platform/function-objectbucket/test/harness/scenario"
	"example.com/platform/function-objectbucket/test/harness/system"
	"example.com/platform/function-objectbucket/test/harness/teams"
)

var (
	megabytes = flag.String("megabytes", "100,1000", "The sizes of the databases.")
	rounds    = flag.Int("rounds", 3, "How often each way restores each size.")
	check     = scenario.Check
)

func TestMain(m *testing.M) {
	cluster.IsolateOnDisk()
	m.Run()
}

// byHand is the plugin's own recipe. Like an order, it has the same resources, and archives afterwards.
const byHand = `---
{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: NAME}, spec: {
  instances: 1, imageName: "IMAGE", storage: {size: 10Gi}, resources: {requests: {cpu: 10m, memory: 256Mi}, limits: {memory: 256Mi}},
  bootstrap: {recovery: {source: old, database: app, owner: app, recoveryTarget: {targetTime: "TIME"}}},
  plugins: [{name: barman-cloud.cloudnative-pg.io, isWALArchiver: true, parameters: {barmanObjectName: source-pg-archive, serverName: NAME}}],
  externalClusters: [{name: old, plugin: {name: barman-cloud.cloudnative-pg.io, parameters: {barmanObjectName: source-pg-archive, serverName: LIFE}}}]}}
---
{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: NAME}, spec: {podSelector: {matchLabels: {cnpg.io/cluster: NAME}}, ingress: [{}]}}`

func TestRecoverySpeed(t *testing.T) {
	s := teams.StartWithArchives(t, "system-recoveryspeed")
	for size := range strings.SplitSeq(*megabytes, ",") {
		source := s.Team(t, "size-"+size, "large").Order("source", "storageGi: 10, retainOnDelete: false")
		at, rows := fill(source, project.Must(strconv.Atoi(size)))
		var ours, theirs []time.Duration
		for round := range *rounds {
			ours = append(ours, restoreByOrder(source, fmt.Sprint("order-", round), at, rows))
			theirs = append(theirs, restoreByHand(source, fmt.Sprint("hand-", round), at, rows))
		}
		t.Logf("%s MB: by order %s, by hand %s. The ratio of the medians is %.2f.", size, ours, theirs, median(ours)/median(theirs))
		source.Delete()
	}
}

func median(all []time.Duration) float64 {
	return slices.Sorted(slices.Values(all))[len(all)/2].Seconds()
}

// fill puts nine tenths of the rows into a base backup, and the rest into the log after it. They compress to about half.
func fill(d teams.Database, megabytes int) (at, rows string) {
	insert := func(count int) {
		_, err := d.App().Run(`psql -qc "$1"`, fmt.Sprintf(`create table if not exists items (raw text);
			insert into items select (select string_agg(md5(random()::text || n || i), '') from generate_series(1, 30) i)
			from generate_series(1, %d) n`, count))
		check(d.T, err)
	}
	d.Fill()
	insert(megabytes * 900)
	check(d.T, d.Site.Admin.Apply(`{apiVersion: postgresql.cnpg.io/v1, kind: Backup, metadata: {name: full},
		spec: {cluster: {name: source-pg}, method: plugin, pluginConfiguration: {name: barman-cloud.cloudnative-pg.io}}}`, "--namespace", d.Team.Name))
	d.Must("wait", "backups.postgresql.cnpg.io/full", "--for=jsonpath={.status.phase}=completed", "--timeout=10m")
	insert(megabytes * 100)
	second := time.Now().Add(time.Second).Truncate(time.Second)
	time.Sleep(time.Until(second))
	d.App().SQL("delete from items where ctid = '(0,1)'")
	last := sql(d.Team, "source-pg", "select pg_walfile_name(pg_switch_wal())")
	teams.Await(d.T, func() error {
		if sent := sql(d.Team, "source-pg", "select last_archived_wal from pg_stat_archiver"); sent < last {
			return fmt.Errorf("the archive has %s, and not yet %s", sent, last)
		}
		return nil
	})
	return second.UTC().Format(time.RFC3339), strconv.Itoa(megabytes * 1000)
}

func sql(m *teams.Team, cluster, query string) string {
	return strings.TrimSpace(m.Must("exec", cluster+"-1", "--container=postgres", "--", "psql", "app", "-Atc", query))
}

func timeUntilReady(m *teams.Team, object, manifest, cluster, rows string) time.Duration {
	began := time.Now()
	check(m.T, m.Site.Admin.Apply(manifest, "--namespace", m.Name))
	m.Must("wait", object, "--for=condition=Ready", "--timeout=15m")
	took := time.Since(began).Round(100 * time.Millisecond)
	if got := sql(m, cluster, "select count(*) from items"); got != rows {
		m.T.Errorf("%s has %s rows, want %s", object, got, rows)
	}
	project.Must(m.Site.Admin.Kubectl("", "--namespace", m.Name, "delete", object))
	m.Must("wait", "pod/"+cluster+"-1", "--for=delete", "--timeout=5m")
	return took
}

func restoreByOrder(source teams.Database, name, at, rows string) time.Duration {
	manifest := fmt.Sprintf(`---
{apiVersion: %s, kind: %s, metadata: {name: %s}, spec: {costCenter: "4711", retainOnDelete: false, restoreFrom: {database: source, time: %q}}}`,
		source.Self().APIVersion, teams.Kind, name, at)
	return timeUntilReady(source.Team, "postgresdatabase/"+name, manifest, name+"-pg", rows)
}

func restoreByHand(source teams.Database, name, at, rows string) time.Duration {
	manifest := strings.NewReplacer("NAME", name, "IMAGE", system.PostgresImage(), "TIME", at, "LIFE", source.Life()).Replace(byHand)
	return timeUntilReady(source.Team, "cluster/"+name, manifest, name, rows)
}
