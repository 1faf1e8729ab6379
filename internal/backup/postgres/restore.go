package postgres

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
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
	// Note has sentences about the backup, and about what now differs from its source.
	Note string `json:"note"`
	// Missing names what could not be restored, and NeedPasswords the roles that cannot log in yet.
	Missing       []string `json:"missing"`
	NeedPasswords []string `json:"needPasswords"`
}

// Notef adds a sentence to the note.
func (r *Receipt) Notef(format string, args ...any) {
	r.Note = strings.TrimSpace(r.Note + " " + fmt.Sprintf(format, args...))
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

// Earlier returns the receipt if an order's restore has already ended,
// or report.ErrHasData if the database is not empty.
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

// errServerLacks is in the error of a restore that may have failed for want of an extension or a locale.
var errServerLacks = errors.New("an extension or a locale is missing")

// Restore fills the database, and completes the receipt. The contents are nil if the backup has no record.
// The folder is for temporary files. Afterwards, the Restorer can only be closed.
func (r *Restorer) Restore(
	ctx context.Context, receipt *Receipt, dump io.Reader, contents *Contents, folder string,
) error {
	suffix := strings.ToLower(rand.Text()[:8])
	err := r.fill(ctx, receipt, dump, contents, folder, unfinishedPrefix+suffix)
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
	return empty, r.alone(ctx,
		"create database "+identifier(name)+" template "+identifier(s.Database)+" owner "+identifier(s.App.Name), s.Database)
}

func (r *Restorer) fill(
	ctx context.Context, receipt *Receipt, dump io.Reader, contents *Contents, folder, name string,
) error {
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
	l := &load{archive: a, contents: contents, appLogin: s.as(s.App, name), adminLogin: s.as(s.Admin, name)}
	l.noteDifferences(receipt, empty)
	if l.admin, err = l.adminLogin.connect(ctx); err != nil {
		return err
	}
	defer l.admin.close()
	if err = l.run(ctx); err == nil {
		err = l.restoreSettings(ctx, empty)
	}
	if err != nil && l.serverLacks {
		err = errors.Join(errServerLacks, err)
	}
	if err != nil {
		return report.Passingf(err, "the server has broken off the restore")
	}
	receipt.Backup.Rows, receipt.Missing, receipt.NeedPasswords = l.rows, l.missing, l.needPasswords()
	return nil
}

// noteDifferences also makes up the contents of a backup that has none.
func (l *load) noteDifferences(receipt *Receipt, empty Database) {
	app := l.appLogin.user.Name
	if l.contents == nil {
		l.contents = &Contents{User: app, Database: empty}
		receipt.Notef("The backup has no record of roles and owners, so %s owns everything.", app)
		if slices.ContainsFunc(l.archive.entries, func(e entry) bool { return e.is("DATABASE PROPERTIES") }) {
			l.missing = append(l.missing, "the database's settings")
		}
	}
	source := l.contents.Database
	if l.isForeign() {
		receipt.Notef("The source's owner was %s. Now %s owns everything, so only forced row security binds it.", source.Owner, app)
	}
	if source.Locale != empty.Locale {
		receipt.Notef("The locale was %s and is now %s, so text may sort and compare differently.", source.Locale, empty.Locale)
	}
	for _, table := range l.contents.Unsaved {
		l.missing = append(l.missing, "the rows of the standby's unlogged table "+table)
	}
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
		"; drop role if exists "+receiptRole+"; create role "+receiptRole+"; comment on role "+receiptRole+" is "+
		literal(string(text)),
		s.Database, filled); err != nil {
		return report.Passingf(err, "the restored database could not take the empty one's place")
	}
	// The restore is complete, whatever happens here.
	if hasData, err := s.as(s.Admin, replaced).hasData(ctx); hasData {
		receipt.Notef("A table was made just as the restore ended. It is in the database %s.", replaced)
	} else if err == nil {
		// This waits for a checkpoint of all that was restored. The server ends it by itself, so nobody reads the answer.
		r.admin.PgConn().Exec(ctx, dropStatement(replaced))
	}
	return nil
}
