// Package postgres dumps a database, and restores one. It knows nothing of where a dump is kept.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/platform/function-objectbucket/internal/backup/process"
	"example.com/platform/function-objectbucket/internal/backup/report"
)

// A User can log in.
type User struct{ Name, Password string }

// A Server has the database that a Job is about.
type Server struct {
	Host, Port, Database string
	// CAFile has the certificates for an SSLMode that checks the server's.
	SSLMode, CAFile string
	// App is the user of applications. Admin can read every row, and make roles and databases. They may be the same.
	App, Admin User
	// Patience is how long the server may be out of reach.
	Patience time.Duration
}

// A login is one user's way into one database.
type login struct {
	*Server

	user     User
	database string
}

func (s *Server) as(user User, database string) login { return login{s, user, database} }

// isSuperuser is false for the application's user, which may have its rights only through the setting role.
func (l login) isSuperuser() bool { return l.user != l.App }

type parameter struct{ keyword, variable, value string }

func (l login) parameters() []parameter {
	return []parameter{
		{"host", "PGHOST", l.Host},
		{"port", "PGPORT", cmp.Or(l.Port, "5432")},
		{"dbname", "PGDATABASE", l.database},
		{"user", "PGUSER", l.user.Name},
		{"password", "PGPASSWORD", l.user.Password},
		{"sslmode", "PGSSLMODE", cmp.Or(l.SSLMode, "prefer")},
		{"sslrootcert", "PGSSLROOTCERT", l.CAFile},
		{"connect_timeout", "PGCONNECT_TIMEOUT", "20"},
	}
}

// command returns one of PostgreSQL's clients. Its messages are in English, since a restore reads them.
func (l login) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	variables := []string{"LC_ALL=C"}
	for _, p := range l.parameters() {
		variables = append(variables, p.variable+"="+p.value)
	}
	return process.Command(ctx, variables, program, append([]string{"--no-password"}, args...)...)
}

// A database's owner decides its settings, so none of them may shape our session. A pooler refuses them at the start.
const prepareSession = `set search_path = pg_catalog, pg_temp;
	select set_config(name, value, false) from pg_settings join (values
		('statement_timeout', '0'), ('lock_timeout', '0'), ('transaction_timeout', '0'), ('idle_in_transaction_session_timeout', '0'),
		('idle_session_timeout', '0'), ('row_security', 'off'), ('default_transaction_read_only', 'off'), ('max_parallel_workers_per_gather', '0'),
		('jit', 'off'), ('DateStyle', 'ISO'), ('extra_float_digits', '3'),
		('client_encoding', case getdatabaseencoding() when 'SQL_ASCII' then 'SQL_ASCII' else 'UTF8' end)
	) wanted (name, value) using (name)`

// A session is a connection.
type session struct{ *pgx.Conn }

func (l login) connect(ctx context.Context) (session, error) {
	var text strings.Builder
	for _, p := range l.parameters() {
		text.WriteString(p.keyword + "='" + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(p.value) + "' ")
	}
	config, err := pgx.ParseConfig(text.String() + "application_name=backupschedule default_query_exec_mode=exec")
	if err != nil {
		// The error could quote the password.
		return session{}, report.Finalf(nil, "the database's Secret has a PGPORT, a PGSSLMODE or a CA that is not valid")
	}
	prepare := prepareSession
	if l.isSuperuser() {
		prepare = "set role none;" + prepare
	}
	var s session
	// A new pod can be ahead of its NetworkPolicies, and a new password ahead of its server.
	err = process.Retry(ctx, l.Patience, func(ctx context.Context) (err error) {
		if s.Conn, err = pgx.ConnectConfig(ctx, config); err == nil {
			err = s.exec(ctx, prepare)
		}
		return err
	})
	const invalidLogin = "28"
	switch {
	case err == nil:
		return s, nil
	case strings.HasPrefix(sqlState(err), invalidLogin):
		return s, report.Finalf(err, "the database refuses the password")
	case strings.Contains(err.Error(), "x509: "):
		return s, report.Finalf(err, "the database's certificate is not trusted. Put its CA into the Secret, as DATABASE_CA")
	default:
		return s, report.Passingf(err, "the database cannot be reached")
	}
}

// close can be called on a session that has never connected.
func (s session) close() {
	if s.Conn != nil {
		_ = s.Close(context.Background())
	}
}

func (s session) exec(ctx context.Context, statements string) error {
	_, err := s.Exec(ctx, statements)
	return err
}

func (s session) version() int32 { return majorIn(s.PgConn().ParameterStatus("server_version")) }

// all returns a query's rows as structs, whose fields are in the order of the columns.
func all[T any](ctx context.Context, s session, query string, args ...any) ([]T, error) {
	rows, _ := s.Query(ctx, query, args...) // The rows have the error too.
	return pgx.CollectRows(rows, pgx.RowToStructByPos[T])
}

func texts(ctx context.Context, s session, query string, args ...any) ([]string, error) {
	rows, _ := s.Query(ctx, query, args...)
	return pgx.CollectRows(rows, pgx.RowTo[string])
}

func sqlState(err error) string {
	if refusal, isRefusal := errors.AsType[*pgconn.PgError](err); isRefusal {
		return refusal.Code
	}
	return ""
}

func identifier(name string) string { return pgx.Identifier{name}.Sanitize() }

// literal is the same under every setting of standard_conforming_strings.
func literal(text string) string {
	return "E'" + strings.NewReplacer(`\`, `\\`, `'`, `''`).Replace(text) + "'"
}

var number = regexp.MustCompile(`\d+`)

func majorIn(version string) int32 {
	major, _ := strconv.ParseInt(number.FindString(version), 10, 32)
	return int32(major)
}

// Version waits for the server, and returns its major version.
func (s *Server) Version(ctx context.Context) (int32, error) {
	admin, err := s.as(s.Admin, s.Database).connect(ctx)
	if err != nil {
		return 0, err
	}
	defer admin.close()
	return admin.version(), nil
}

// ClientVersion returns the major version of the image's clients.
func ClientVersion(ctx context.Context) (int32, error) {
	out, err := process.Command(ctx, nil, "pg_dump", "--version").Output()
	if err != nil {
		return 0, report.Finalf(err, "its image has no pg_dump. The platform team must correct the setting postgresImages")
	}
	return majorIn(string(out)), nil
}
