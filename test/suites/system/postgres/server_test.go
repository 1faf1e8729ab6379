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
	s.Team(t, "team-a", "small").Order("shop", "size: small").Fill()
	step := func(name string, run func(database)) {
		t.Run(name, func(t *testing.T) { run(database{Team: s.TeamNamed(t, "team-a"), Name: "shop"}) })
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
		if got, err := d.App().Run(psql+` -qAtc "$1"`, write); got != "t|app|18" {
			d.T.Errorf("%s writes with TLS, user and version %q: %v", psql, got, err)
		}
	}
	_, err := d.App().Run(`PGSSLMODE=disable psql -c ""`)
	refused(d.T, err, "pg_hba.conf rejects connection")
	_, err = d.App().Run(`PGPASSWORD=wrong psql -c ""`)
	refused(d.T, err, "password authentication failed")

	d.App().Wants(`\echo :HOST`, d.Status("host"))
	if name := d.Status("secretName"); name != d.Secret().Name {
		d.T.Errorf("status.secretName is %q", name)
	}
}

func checkedCertificate(d database) {
	const connect = `printf %s "$DATABASE_CA" >/dev/shm/ca.crt; PGSSLMODE=verify-full PGSSLROOTCERT=/dev/shm/ca.crt psql -c ""`
	_, err := d.App().Run(connect)
	check(d.T, err)
	_, err = d.App().Run("export PGHOST=" + d.Servers("primary")[0].Status.PodIP + "; " + connect)
	refused(d.T, err, "does not match host name")
}

// Text is sorted by code point, which no upgrade of the system's libraries changes.
func lettersBeyondASCII(d database) {
	d.App().Wants(`select 'MÜLLER' ilike 'müller', lower('ÄΩЖ'), 'Z' < 'a', (select datcollate from pg_database where datname = 'app')`, "t|äωж|t|C")
}

// An order goes by these marks when it finds a volume and a password that have no Cluster.
func markedVolumes(d database) {
	const domain = "objectbucket.fn.crossplane.io/"
	for _, ref := range []controlplane.Ref{d.Ref("v1", "PersistentVolumeClaim", d.Cluster().Name+"-1"), d.Ref("v1", "Secret", d.Cluster().Name+"-app")} {
		if m := d.Get(ref).Metadata; m.Annotations[domain+"database"] != d.String() || m.Labels[domain+"postgres-version"] != "18" {
			d.T.Errorf("%s does not name its order and version: %v, %v", ref, m.Annotations, m.Labels)
		}
	}
}

func anotherTenant(d database) {
	rival := d.Site.Team(d.T, "rival", "small")
	stranger, host := rival.StartPod("stranger", ""), d.Status("host")
	awaitAnswer := func(want string) {
		await(d.T, func() error {
			// A failure of kubectl itself must not pass for a closed door.
			got, err := stranger.Run(`pg_isready --username app --host "$1" || true`, host)
			if err == nil && !strings.HasSuffix(got, want) {
				err = fmt.Errorf("another tenant gets %q, want %q", got, want)
			}
			return err
		})
	}
	awaitAnswer("no response")
	// The same probe works once the platform lets that tenant in.
	check(d.T, d.Site.Patch(d.Tenant(), `spec: {allowIngressFrom: [rival]}`))
	awaitAnswer("accepting connections")
	check(d.T, d.Site.Patch(d.Tenant(), `spec: {allowIngressFrom: null}`))
	awaitAnswer("no response")
	d.HasRows()

	for _, object := range []string{"secret/" + d.Secret().Name, "postgresdatabase/" + d.Name} {
		_, err := d.TryKubectl("get", object)
		check(d.T, err)
		_, err = rival.Kubectl("", "--namespace", d.Team.Name, "get", object)
		refused(d.T, err, "forbidden")
	}
}

// largerSize watches the order, because a poll could miss a short, false Available.
func largerSize(d database) {
	orders := &unstructured.UnstructuredList{}
	orders.SetGroupVersionKind(d.Self().With("").GroupVersionKind())
	// A watch for the newest state times out while the cache of a quiet kind is behind etcd.
	fromCache := &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}}
	changes, err := d.Site.Client.Watch(d.T.Context(), orders, client.InNamespace(d.Team.Name), client.MatchingFields{"metadata.name": d.Name}, fromCache)
	check(d.T, err)
	defer changes.Stop()
	before := d.Get(d.Self()).Metadata.Generation
	d.Edit(`size: medium`)

	await(d.T, func() error {
		for {
			select {
			case change := <-changes.ResultChan():
				u, ok := change.Object.(*unstructured.Unstructured)
				if !ok {
					d.T.Fatal("the watch has ended: ", change.Object)
				}
				if o := controlplane.Read(u); o.Metadata.Generation > before && scenario.IsAvailable(o) {
					return nil
				}
			default:
				return fmt.Errorf("%s is not Available with the new size", d)
			}
		}
	})
	servers := d.Servers("primary")
	if len(servers) != 1 {
		d.T.Fatalf("the order is Available with %d servers", len(servers))
	}
	has := servers[0].Spec.Containers[0].Resources
	if got := fmt.Sprint(has.Requests.Cpu(), has.Requests.Memory(), has.Limits.Memory()); got != "20m 384Mi 384Mi" {
		d.T.Errorf("the order is Available, and its server has %s", got)
	}
	d.HasRows().App().Wants("show shared_buffers", "96MB")
	d.Await("Available", "The disk stays at 2 GiB")
}

func newPassword(d database) {
	setPassword(d, d.Password()+"\n")
	d.Await("InvalidOrder", d.Cluster().Name+"-app", "line break")
	changePassword(d)
	d.Await("Available")

	// The server takes a password whatever the order says.
	d.Edit("size: large").Await("InvalidOrder", "spec.size", "on hold")
	changePassword(d)
	d.Edit("size: medium").Await("Available")
}

func setPassword(d database, password string) {
	d.T.Helper()
	d.Must("patch", "secret", d.Cluster().Name+"-app", "--type=merge", "--patch", fmt.Sprintf(`{"stringData": {"password": %q}}`, password))
}

// changePassword follows the manual. The password has characters that a URL must escape.
func changePassword(d database) {
	d.T.Helper()
	password := rand.Text() + "@/:?#% x"
	d.Site.Passwords.Store(password, true)
	setPassword(d, password)
	scenario.Await(d.T, "the order's Secret has the new password", func() bool { return d.Password() == password })
	scenario.Await(d.T, "the old password is refused", func() bool {
		_, err := d.App().Run(`psql -c ""`)
		return err != nil && strings.Contains(err.Error(), "password authentication failed")
	})
	d.Must("delete", "pod", d.App().Name)
	d.StartPod(d.App().Name, d.EnvFrom())
	_, err := d.HasRows().App().Run(`unset PGPASSWORD; psql "$DATABASE_URL" -c ""`)
	check(d.T, err)
}
