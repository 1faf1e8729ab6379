package postgres

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"example.com/platform/function-objectbucket/test/harness/controlplane"
	"example.com/platform/function-objectbucket/test/harness/scenario"
)

// oneServer is the life of the three-field order, in the tenant that the manual has made.
func (s *site) oneServer(t *testing.T) {
	s.team(t, "team-a", "small").order("shop", "size: small").fill()
	step := func(name string, run func(database)) {
		t.Run(name, func(t *testing.T) { run(database{team: s.teamNamed(t, "team-a"), name: "shop"}) })
	}
	step("OnlyTLS", onlyTLS)
	step("CheckedCertificate", checkedCertificate)
	step("LettersBeyondASCII", lettersBeyondASCII)
	step("MarkedVolumes", markedVolumes)
	step("AnotherTenant", anotherTenant)
	step("BadInput", badInput)
	step("LargerSize", largerSize)
	step("NewPassword", newPassword)
}

func onlyTLS(d database) {
	const write = `insert into precious values (0) returning (select ssl from pg_stat_ssl where pid = pg_backend_pid()), ` +
		`current_user, current_setting('server_version_num')::int / 10000`
	for _, psql := range []string{`psql`, `unset PGHOST PGPORT PGDATABASE PGUSER PGPASSWORD PGSSLMODE; psql "$DATABASE_URL"`} {
		if got, err := d.app().run(psql+` -qAtc "$1"`, write); got != "t|app|18" {
			d.t.Errorf("%s writes with TLS, user and version %q: %v", psql, got, err)
		}
	}
	_, err := d.app().run(`PGSSLMODE=disable psql -c ""`)
	refused(d.t, err, "pg_hba.conf rejects connection")
	_, err = d.app().run(`PGPASSWORD=wrong psql -c ""`)
	refused(d.t, err, "password authentication failed")

	d.app().wants(`\echo :HOST`, d.status("host"))
	if name := d.status("secretName"); name != d.secret().Name {
		d.t.Errorf("status.secretName is %q", name)
	}
}

func checkedCertificate(d database) {
	const connect = `printf %s "$DATABASE_CA" >/dev/shm/ca.crt; PGSSLMODE=verify-full PGSSLROOTCERT=/dev/shm/ca.crt psql -c ""`
	_, err := d.app().run(connect)
	check(d.t, err)
	_, err = d.app().run("export PGHOST=" + d.servers("primary")[0].Status.PodIP + "; " + connect)
	refused(d.t, err, "does not match host name")
}

// Text is sorted by code point, which no upgrade of the system's libraries changes.
func lettersBeyondASCII(d database) {
	d.app().wants(`select 'MÜLLER' ilike 'müller', lower('ÄΩЖ'), 'Z' < 'a', (select datcollate from pg_database where datname = 'app')`, "t|äωж|t|C")
}

// An order goes by these marks when it finds a volume and a password that have no Cluster.
func markedVolumes(d database) {
	const domain = "objectbucket.fn.crossplane.io/"
	for _, ref := range []controlplane.Ref{d.ref("v1", "PersistentVolumeClaim", d.cluster().Name+"-1"), d.ref("v1", "Secret", d.cluster().Name+"-app")} {
		if m := d.get(ref).Metadata; m.Annotations[domain+"database"] != d.String() || m.Labels[domain+"postgres-version"] != "18" {
			d.t.Errorf("%s does not name its order and version: %v, %v", ref, m.Annotations, m.Labels)
		}
	}
}

func anotherTenant(d database) {
	rival := d.s.team(d.t, "rival", "small")
	stranger, host := rival.startPod("stranger", ""), d.status("host")
	awaitAnswer := func(want string) {
		await(d.t, func() error {
			// A failure of kubectl itself must not pass for a closed door.
			got, err := stranger.run(`pg_isready --username app --host "$1" || true`, host)
			if err == nil && !strings.HasSuffix(got, want) {
				err = fmt.Errorf("another tenant gets %q, want %q", got, want)
			}
			return err
		})
	}
	awaitAnswer("no response")
	// The same probe works once the platform lets that tenant in.
	check(d.t, d.s.Patch(d.tenant(), `spec: {allowIngressFrom: [rival]}`))
	awaitAnswer("accepting connections")
	check(d.t, d.s.Patch(d.tenant(), `spec: {allowIngressFrom: null}`))
	awaitAnswer("no response")
	d.hasRows()

	for _, object := range []string{"secret/" + d.secret().Name, "postgresdatabase/" + d.name} {
		_, err := d.kubectl("get", object)
		check(d.t, err)
		_, err = rival.Kubectl("", "--namespace", d.team.name, "get", object)
		refused(d.t, err, "forbidden")
	}
}

// largerSize watches the order, because a poll could miss a short, false Available.
func largerSize(d database) {
	orders := &unstructured.UnstructuredList{}
	orders.SetGroupVersionKind(d.self().With("").GroupVersionKind())
	// A watch for the newest state times out while the cache of a quiet kind is behind etcd.
	fromCache := &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}}
	changes, err := d.s.Client.Watch(d.t.Context(), orders, client.InNamespace(d.team.name), client.MatchingFields{"metadata.name": d.name}, fromCache)
	check(d.t, err)
	defer changes.Stop()
	before := d.get(d.self()).Metadata.Generation
	d.edit(`size: medium`)

	await(d.t, func() error {
		for {
			select {
			case change := <-changes.ResultChan():
				u, ok := change.Object.(*unstructured.Unstructured)
				if !ok {
					d.t.Fatal("the watch has ended: ", change.Object)
				}
				if o := controlplane.Read(u); o.Metadata.Generation > before && scenario.IsAvailable(o) {
					return nil
				}
			default:
				return fmt.Errorf("%s is not Available with the new size", d)
			}
		}
	})
	servers := d.servers("primary")
	if len(servers) != 1 {
		d.t.Fatalf("the order is Available with %d servers", len(servers))
	}
	has := servers[0].Spec.Containers[0].Resources
	if got := fmt.Sprint(has.Requests.Cpu(), has.Requests.Memory(), has.Limits.Memory()); got != "20m 384Mi 384Mi" {
		d.t.Errorf("the order is Available, and its server has %s", got)
	}
	d.hasRows().app().wants("show shared_buffers", "96MB")
	d.await("Available", "The disk stays at 2 GiB")
}

func newPassword(d database) {
	d.setPassword(d.password() + "\n")
	d.await("InvalidOrder", d.cluster().Name+"-app", "line break")
	d.changePassword()
	d.await("Available")

	// The server takes a password whatever the order says.
	d.edit("size: large").await("InvalidOrder", "spec.size", "on hold")
	d.changePassword()
	d.edit("size: medium").await("Available")
}

func (d database) setPassword(password string) {
	d.t.Helper()
	d.must("patch", "secret", d.cluster().Name+"-app", "--type=merge", "--patch", fmt.Sprintf(`{"stringData": {"password": %q}}`, password))
}

// changePassword follows the manual. The password has characters that a URL must escape.
func (d database) changePassword() {
	d.t.Helper()
	password := rand.Text() + "@/:?#% x"
	d.s.passwords.Store(password, true)
	d.setPassword(password)
	scenario.Await(d.t, "the order's Secret has the new password", func() bool { return d.password() == password })
	scenario.Await(d.t, "the old password is refused", func() bool {
		_, err := d.app().run(`psql -c ""`)
		return err != nil && strings.Contains(err.Error(), "password authentication failed")
	})
	d.must("delete", "pod", d.app().name)
	d.startPod(d.app().name, d.envFrom())
	_, err := d.hasRows().app().run(`unset PGPASSWORD; psql "$DATABASE_URL" -c ""`)
	check(d.t, err)
}
