package backups

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/google/go-cmp/cmp"

	"example.com/platform/function-objectbucket/test/harness/project"
)

// Both users' password. It needs quoting everywhere.
const password = `p'w \$x`

func binOf(version int) string {
	if version == latest {
		return project.Path("_output/conda/postgres/bin")
	}
	return project.Path(fmt.Sprintf("_output/conda/postgres-%d/bin", version))
}

// A server is like a new order's: it has the empty database app, which the user app owns.
type server struct {
	t       tester
	version int
	port    string
	data    string
	stop    func()
	// database is the one that the Jobs and the methods are about, and user its owner.
	database, user string
}

var templates sync.Map

// template returns the files of a new server, which take a second to make.
func template(version int) string {
	made, _ := templates.LoadOrStore(version, sync.OnceValue(func() string {
		data := filepath.Join(newFolder(), "data")
		run := func(input, program string, args ...string) {
			cmd := exec.CommandContext(context.Background(), filepath.Join(binOf(version), program), args...)
			cmd.SysProcAttr, cmd.Stdin = asNobody(), strings.NewReader(input)
			if out, err := cmd.CombinedOutput(); err != nil {
				panic(fmt.Sprint(err, string(out)))
			}
		}
		run("", "initdb", "--pgdata", data, "--username=postgres", "--auth-local=trust",
			"--auth-host=password", "--encoding=UTF8", "--locale=C", "--lc-ctype=C.UTF-8", "--no-sync")
		quoted := "$p$" + password + "$p$"
		run("alter role postgres password "+quoted+"\ncreate role app login password "+quoted+"\ncreate database app owner app\n",
			"postgres", "--single", "-D", data, "postgres")
		return data
	}))
	return made.(func() string)()
}

// newServer starts one with more settings. Unless they say otherwise, it never waits for the disk.
func newServer(t tester, version int, settings ...string) *server {
	s := &server{t: t, version: version, data: filepath.Join(newFolder(), "data"), database: "app", user: "app"}
	project.Must(project.Run("", "cp", "-a", template(version), s.data))
	_, s.port, _ = net.SplitHostPort(project.FreeAddress())
	args := []string{"-D", s.data, "-p", s.port, "-k", "", "-c", "fsync=off"}
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	cmd := exec.CommandContext(context.Background(), filepath.Join(binOf(version), "postgres"), args...)
	cmd.SysProcAttr = asNobody()
	project.Check(cmd.Start())
	s.stop = sync.OnceFunc(func() {
		_ = cmd.Process.Signal(syscall.SIGQUIT)
		_ = cmd.Wait()
		_ = os.RemoveAll(s.data)
	})
	t.Cleanup(s.stop)
	project.Check(project.Await(func() error { return s.command("postgres", "pg_isready").Run() }))
	return s
}

func (s *server) variables(user string) []string {
	return []string{"PGHOST=127.0.0.1", "PGPORT=" + s.port, "PGDATABASE=" + s.database, "PGUSER=" + user, "PGPASSWORD=" + password}
}

func (s *server) command(user, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), filepath.Join(binOf(s.version), program), args...)
	cmd.Env = append(s.variables(user), "PGCLIENTENCODING=UTF8")
	if user == "postgres" {
		cmd.Env = append(cmd.Env, "PGOPTIONS=-c role=none")
	}
	return cmd
}

func (s *server) psql(user string) *exec.Cmd {
	return s.command(user, "psql", "--no-psqlrc", "--quiet", "--no-align", "--tuples-only", "--set=ON_ERROR_STOP=1")
}

func (s *server) try(user, script string) (string, error) {
	cmd := s.psql(user)
	cmd.Stdin = strings.NewReader("set client_min_messages = error;\n" + script)
	out, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(out)), err
}

func (s *server) as(user, script string) string {
	s.t.Helper()
	out, err := s.try(user, script)
	if err != nil {
		s.t.Fatalf("%v: %s\n%s", err, out, script)
	}
	return out
}

func (s *server) sql(script string) string   { s.t.Helper(); return s.as(s.user, script) }
func (s *server) admin(script string) string { s.t.Helper(); return s.as("postgres", script) }

func (s *server) wants(query, want string) {
	s.t.Helper()
	if got := s.sql(query); got != want {
		s.t.Errorf("%s gives %q, want %q", query, got, want)
	}
}

// await waits until a query has a row.
func (s *server) await(query string) {
	s.t.Helper()
	if err := project.Await(func() error {
		if out, _ := s.try("postgres", "select exists (select from "+query+")"); out != "t" {
			return fmt.Errorf("no row in %s: %s", query, out)
		}
		return nil
	}); err != nil {
		s.t.Fatalf("%v", err)
	}
}

// session returns a function that sends statements to an open session, and does not wait for them.
func (s *server) session() func(string) {
	cmd := s.psql(s.user)
	input := project.Must(cmd.StdinPipe())
	project.Check(cmd.Start())
	s.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	return func(statements string) { fmt.Fprintln(input, statements+";") }
}

const checksums = `set search_path = pg_catalog; set timezone = 'UTC'; set datestyle = iso; set statement_timeout = 0;
select format($$select %L, count(*), md5(string_agg(md5(convert_to(t.*::text, 'UTF8')), '' order by md5(convert_to(t.*::text, 'UTF8')))) from %s %s t$$,
		c.oid::regclass, case relkind when 'p' then '' else 'only' end, c.oid::regclass)
	from pg_class c join pg_namespace n on n.oid = relnamespace
	where relkind in ('r', 'p', 'm') and relispopulated and not relispartition and nspname !~ '^(pg_|information_schema)' \gexec
select schemaname, sequencename, last_value from pg_sequences;
select 'large object', oid, md5(lo_get(oid)) from pg_largeobject_metadata;`

// rows has a checksum of each table, sequence and large object.
func (s *server) rows() []string {
	s.t.Helper()
	return slices.Sorted(strings.SplitSeq(s.admin(checksums), "\n"))
}

// These lines are comments, random keys, and the restore's own role.
var incidental = regexp.MustCompile(`(?m)^(--.*|\\(un)?restrict .*|.*ROLE objectbucket_restore.*)$`)

// state has the rows, and each statement of the schema, the owners, the rights, the roles and the settings.
func (s *server) state() []string {
	s.t.Helper()
	lines := s.rows()
	for _, command := range [][]string{{"pg_dump", "--schema-only", "--create"}, {"pg_dumpall", "--roles-only", "--no-role-passwords"}} {
		cmd := s.command("postgres", command[0], command[1:]...)
		cmd.Path = filepath.Join(binOf(latest), command[0])
		cmd.Args[0] = cmd.Path
		out, err := cmd.CombinedOutput()
		if err != nil {
			s.t.Fatalf("%v: %s", err, out)
		}
		for statement := range strings.SplitSeq(incidental.ReplaceAllString(string(out), ""), ";\n") {
			lines = append(lines, strings.TrimSpace(statement))
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

func same(t tester, source, restored []string) {
	t.Helper()
	if diff := cmp.Diff(source, restored); diff != "" {
		t.Errorf("-source, +restored:\n%s", diff)
	}
}

func (s *server) isEmpty() bool {
	s.t.Helper()
	return s.admin("select count(*) from pg_class where oid >= 16384") == "0"
}

// randomRows makes a table that restic can neither compress much nor find again.
func randomRows(table string, megabytes int) string {
	return fmt.Sprintf(`create table %s as select n, (select string_agg(sha512((random() + n + i)::text::bytea), '') from generate_series(1, 16) i) as raw
		from generate_series(1, %d) n;`, table, megabytes*1000)
}
