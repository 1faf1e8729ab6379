package postgres

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/backup/report"
)

// A restore fills a second database, and then swaps the names in one transaction. So the
// application's database is untouched or complete, wherever the restore is killed.
const (
	unfinishedPrefix = "objectbucket_restoring_"
	replacedPrefix   = "objectbucket_replaced_"
	// receiptRole cannot log in. The swap writes the Receipt into its comment.
	receiptRole = "objectbucket_restore"
)

// A Receipt says what a restore has done. A pod that is killed before it reports leaves it for the next.
type Receipt struct {
	// Order tells this restore from any other.
	Order  string        `json:"order"`
	Backup report.Backup `json:"backup"`
	// Note has sentences about the choice of the backup.
	Note string `json:"note"`
	// Missing names what could not be restored, and NeedPasswords the roles that cannot log in yet.
	Missing       []string `json:"missing"`
	NeedPasswords []string `json:"needPasswords"`
}

// A Restorer is the admin's session outside the database to restore.
type Restorer struct {
	server *Server
	admin  session
}

// NewRestorer connects to the server.
func (s *Server) NewRestorer(ctx context.Context) (*Restorer, error) {
	admin, err := s.as(s.Admin, "postgres").connect(ctx)
	return &Restorer{server: s, admin: admin}, err
}

// Close ends the session.
func (r *Restorer) Close() { r.admin.close() }

// Earlier returns the receipt if an order's restore has already ended, or report.ErrHasData if the database is not empty.
func (r *Restorer) Earlier(ctx context.Context, order string) (*Receipt, error) {
	// This comes first, since another pod's swap can fall between the two questions.
	hasData, err := r.server.as(r.server.Admin, r.server.Database).hasData(ctx)
	if err != nil {
		return nil, err
	}
	comments, err := texts(ctx, r.admin, `select coalesce(shobj_description(oid, 'pg_authid'), '') from pg_roles where rolname = $1`, receiptRole)
	var receipt Receipt
	switch {
	case err != nil:
		return nil, err
	case len(comments) == 1 && json.Unmarshal([]byte(comments[0]), &receipt) == nil && receipt.Order == order:
		return &receipt, nil
	case hasData:
		return nil, report.ErrHasData
	default:
		return nil, nil
	}
}

// ErrLacksExtension is in the error of a restore for which the server could not create an extension.
var ErrLacksExtension = errors.New("an extension is missing")

// A Record waits for a backup's contents. They are nil if the backup has none.
type Record func() (*Contents, error)

// Restore fills the database, and completes the receipt. The folder is for temporary files.
// After it, the Restorer can only be closed.
func (r *Restorer) Restore(ctx context.Context, receipt *Receipt, dump io.Reader, record Record, folder string) error {
	suffix := strings.ToLower(rand.Text()[:8])
	err := r.fill(ctx, receipt, dump, record, folder, unfinishedPrefix+suffix)
	if err == nil {
		err = r.swap(ctx, receipt, unfinishedPrefix+suffix, replacedPrefix+suffix)
	}
	if err != nil && ctx.Err() == nil {
		_ = r.drop(ctx, unfinishedPrefix+suffix) // The next try drops it too.
	}
	return err
}

func dropStatement(database string) string {
	return "drop database if exists " + identifier(database) + " with (force)"
}

func (r *Restorer) drop(ctx context.Context, database string) error {
	return r.admin.exec(ctx, dropStatement(database))
}

// alone runs statements that need databases to themselves. The operator's monitoring connects to each.
func (r *Restorer) alone(ctx context.Context, statements string, databases ...string) error {
	const inUse, tries = "55006", 10
	var err error
	for range tries {
		// The statements wait five seconds for a session that only a superuser may end.
		_, _ = r.admin.Exec(ctx, `select pg_terminate_backend(pid) from pg_stat_activity where datname = any($1) and backend_type = 'client backend'`, databases)
		if err = r.admin.exec(ctx, statements); sqlState(err) != inUse {
			break
		}
	}
	return err
}

// copyEmpty makes the second database. As a copy, it has the first one's locale and whatever was prepared by hand.
func (r *Restorer) copyEmpty(ctx context.Context, name string) (empty Database, err error) {
	s := r.server
	earlier, err := texts(ctx, r.admin, `select datname::text from pg_database where datname ^@ $1`, unfinishedPrefix)
	for _, database := range earlier {
		err = errors.Join(err, r.drop(ctx, database))
	}
	if err != nil {
		return empty, err
	}
	inside, err := s.as(s.Admin, s.Database).connect(ctx)
	if err != nil {
		return empty, err
	}
	empty, err = readDatabase(ctx, inside)
	if inside.close(); err != nil {
		return empty, err
	}
	return empty, r.alone(ctx, "create database "+identifier(name)+" template "+identifier(s.Database)+" owner "+identifier(s.App.Name), s.Database)
}

func (r *Restorer) fill(ctx context.Context, receipt *Receipt, dump io.Reader, record Record, folder, name string) error {
	s := r.server
	empty, err := r.copyEmpty(ctx, name)
	if err != nil {
		return report.Passingf(err, "the server has not made a database to restore into")
	}
	a, err := openArchive(ctx, dump, folder)
	if err != nil {
		return err
	}
	defer a.close()
	if version := r.admin.version(); a.version > version {
		return report.Finalf(nil, "the backup needs PostgreSQL %d or later, and the database has %d. Order a database of that version", a.version, version)
	}
	l := &load{archive: a, appLogin: s.as(s.App, name), adminLogin: s.as(s.Admin, name)}
	l.record = func() (*Contents, error) {
		contents, err := record()
		if contents != nil || err != nil {
			return contents, err
		}
		receipt.Note = strings.TrimSpace(receipt.Note + " The backup has no record of roles and owners, so " + s.App.Name + " owns everything.")
		if slices.ContainsFunc(a.entries, func(e entry) bool { return e.is("DATABASE PROPERTIES") }) {
			l.missing = append(l.missing, "the database's settings")
		}
		return &Contents{User: s.App.Name, Database: empty}, nil
	}
	if l.admin, err = l.adminLogin.connect(ctx); err != nil {
		return err
	}
	defer l.admin.close()
	if l.app, err = l.appLogin.connect(ctx); err != nil {
		return err
	}
	defer l.app.close()

	err = l.run(ctx)
	// The settings come last, since they would apply to the load.
	if err == nil {
		err = l.restoreDatabase(ctx, empty)
	}
	if err == nil {
		err = l.restoreDatabase(ctx, l.contents.Database)
	}
	if err != nil && l.lacksExtension {
		err = errors.Join(ErrLacksExtension, err)
	}
	if err != nil {
		return report.Passingf(err, "the server has broken off the restore")
	}
	receipt.Backup.Rows, receipt.Missing, receipt.NeedPasswords = l.rows, l.missing, l.needPasswords()
	return nil
}

func (r *Restorer) swap(ctx context.Context, receipt *Receipt, filled, replaced string) error {
	s := r.server
	switch earlier, err := r.Earlier(ctx, receipt.Order); {
	case err != nil:
		return err
	case earlier != nil:
		*receipt = *earlier
		return r.drop(ctx, filled)
	}
	text, err := json.Marshal(receipt)
	if err != nil {
		return err
	}
	// The statements of one message are one transaction. Its commit waits for the disk, and so for all earlier ones.
	if err := r.alone(ctx, "alter database "+identifier(s.Database)+" rename to "+identifier(replaced)+
		"; alter database "+identifier(filled)+" rename to "+identifier(s.Database)+
		"; drop role if exists "+receiptRole+"; create role "+receiptRole+"; comment on role "+receiptRole+" is "+literal(string(text)),
		s.Database, filled); err != nil {
		return report.Passingf(err, "the restored database could not take the empty one's place")
	}
	// The restore is complete, whatever happens here.
	if hasData, err := s.as(s.Admin, replaced).hasData(ctx); hasData {
		receipt.Note = strings.TrimSpace(receipt.Note + " A table was made just as the restore ended. It is in the database " + replaced + ".")
	} else if err == nil {
		// This waits for a checkpoint of all that was restored. The server ends it by itself, so nobody reads the answer.
		r.admin.PgConn().Exec(ctx, dropStatement(replaced))
	}
	return nil
}
