package postgres

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"time"

	"example.com/platform/function-objectbucket/internal/backup/process"
	"example.com/platform/function-objectbucket/internal/backup/report"
)

// A Replay tries a recovery from an archive, in a scratch server.
type Replay struct {
	// Folder may have up to Limit bytes. The database has about Bytes.
	Folder       string
	Limit, Bytes int64
	// Unpack fills the folders data and wals, and returns where to stop.
	Unpack func(context.Context, *os.Root) (*report.Point, error)
}

// Run returns the number of rows in all tables. The server is gone when it returns.
func (r Replay) Run(ctx context.Context) (rows int64, err error) {
	folder, err := os.MkdirTemp(r.Folder, "trial")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(folder) //nolint:errcheck // The pod's end removes it too.
	s := scratch{folder: folder, limit: r.Limit}
	if err := s.checkRoom(0, r.Bytes+scratchBase); err != nil {
		return 0, err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return 0, err
	}
	defer root.Close() //nolint:errcheck // Nothing is written through it.
	trial, end := context.WithCancelCause(ctx)
	defer end(nil)
	go s.watch(trial, end)
	point, err := r.Unpack(trial, root)
	if err == nil {
		rows, err = s.replay(trial, root, point)
	}
	if cause := context.Cause(trial); cause != nil && ctx.Err() == nil {
		return 0, cause
	}
	return rows, err
}

func (s scratch) replay(ctx context.Context, root *os.Root, to *report.Point) (int64, error) {
	if err := s.configure(root, to); err != nil {
		return 0, err
	}
	cmd := s.command(ctx, "postgres", "-D", "data")
	cmd.Stderr = os.Stderr
	if err := cmd.Start(); err != nil {
		return 0, unfitf("the database's image cannot start a server")
	}
	running, stopped := context.WithCancelCause(ctx)
	go func() { stopped(process.Explain(ctx, cmd, errors.Join(cmd.Wait(), errors.New("it has stopped")))) }()
	defer func() {
		_ = cmd.Process.Signal(syscall.SIGQUIT)
		<-running.Done()
	}()
	for state := []byte{}; !strings.Contains(string(state), "\nready"); {
		if process.Sleep(running, 100*time.Millisecond) != nil {
			return 0, report.Finalf(context.Cause(running), "PostgreSQL cannot recover from the archive")
		}
		state, _ = root.ReadFile("data/postmaster.pid")
	}
	server := &Server{Host: s.folder, SSLMode: "disable", Admin: User{Name: "postgres"}, Patience: 30 * time.Second}
	rows, err := server.countAll(ctx)
	if err != nil {
		return 0, report.Finalf(err, "the recovered database cannot be read")
	}
	return rows, nil
}

var plainPath = regexp.MustCompile(`^[\w./-]+$`)

// The backup's own configuration would archive, and needs the operator's files.
func (s scratch) configure(root *os.Root, to *report.Point) error {
	self, err := os.Executable()
	if err != nil || !plainPath.MatchString(self+s.folder) {
		return unfitf("a shell could misread the path of the program or of its folder")
	}
	target := "recovery_target = immediate"
	if to.LSN != "" {
		target = "recovery_target_lsn = '" + to.LSN + "'"
	}
	configuration := fmt.Sprintf(`%s
recovery_target_timeline = %d
recovery_target_action = promote
restore_command = '%s unpack-log %s/%%f %%p'
unix_socket_directories = '%s'
listen_addresses = ''
port = 5432
hot_standby = off
fsync = off
autovacuum = off
jit = off
restart_after_crash = off
shared_buffers = 32MB
max_wal_size = 128MB
max_prepared_transactions = 1000
max_parallel_workers = 0
log_checkpoints = off
log_min_error_statement = panic
`, target, to.Timeline, self, filepath.Join(s.folder, "wals"), s.folder)
	err = errors.Join(root.MkdirAll("data/pg_wal", 0o700), root.RemoveAll("data/standby.signal"))
	for name, content := range map[string]string{
		"postgresql.conf": configuration, "pg_hba.conf": "local all postgres trust\n",
		"postgresql.auto.conf": "", "pg_ident.conf": "", "recovery.signal": "",
	} {
		err = errors.Join(err, root.WriteFile("data/"+name, []byte(content), 0o600))
	}
	return err
}

// countAll reads every page of every table, and so has its checksum compared.
func (s *Server) countAll(ctx context.Context) (total int64, err error) {
	databases := []string{"postgres"}
	for i := 0; i < len(databases) && err == nil; i++ {
		var in session
		if in, err = s.as(s.Admin, databases[i]).connect(ctx); err != nil {
			return 0, err
		}
		if i == 0 {
			databases, err = texts(ctx, in,
				"select datname::text from pg_database where datallowconn and datconnlimit <> -2 order by datname <> 'postgres'")
		}
		rows, countErr := countTables(ctx, in)
		total, err = total+rows, errors.Join(err, countErr)
		in.close()
	}
	return total, err
}

func countTables(ctx context.Context, in session) (total int64, err error) {
	if err := in.exec(ctx, "set enable_indexonlyscan = off; set enable_bitmapscan = off"); err != nil {
		return 0, err
	}
	const firstOfUsers = "16384"
	tables, err := texts(ctx, in,
		"select oid::regclass::text from pg_class where relkind = 'r' and relpersistence = 'p' and oid >= "+firstOfUsers)
	for i := 0; i < len(tables) && err == nil; i++ {
		var rows int64
		// PostgreSQL has quoted the name.
		err = in.QueryRow(ctx, "select count(*) from only "+tables[i]).Scan(&rows)
		total += rows
	}
	return total, err
}
