package postgres

import (
	"context"
	"errors"
	"io"
	"log"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"example.com/platform/function-objectbucket/internal/backup/report"
)

// A load fills a new database from an archive. A dump can run its application's functions, so the
// application's user restores it. The admin only does what runs no such code: roles, extensions, owners and rights.
type load struct {
	archive *archive
	// contents are nil until awaitContents has called record.
	contents *Contents
	record   Record
	// Each has a session and a login for pg_restore, in the new database.
	app, admin           session
	appLogin, adminLogin login

	// pinned are the functions that have a search path only for the load.
	pinned []string
	// lent are the rights that the application's user has only for the load.
	lent           []string
	lacksExtension bool

	rows int64
	// missing names what could not be restored.
	missing []string
}

// Two indexes at a time suit the smallest server's memory.
const jobs = 2

func isRight(e entry) bool { return e.is("ACL", "DEFAULT ACL") && !e.is("ACL - DATABASE") }

func isFoundation(e entry) bool { return e.is("SCHEMA", "EXTENSION") }

// Row security would hide rows from the count, and a materialized view gains from statistics.
func comesLast(e entry) bool { return e.is("ROW SECURITY", "MATERIALIZED VIEW DATA") }

func isOrdinaryEntry(e entry) bool {
	// An extension brings its own comment, which only its owner could set.
	isNeedless := e.is("DATABASE", "COMMENT - DATABASE", "SECURITY LABEL - DATABASE", "ACL - DATABASE", "COMMENT - EXTENSION")
	return !isNeedless && !isRight(e) && !isFoundation(e) && !comesLast(e)
}

func (l *load) run(ctx context.Context) error {
	ordinary := l.archive.where(isOrdinaryEntry)
	for _, step := range []func(context.Context) error{
		l.layFoundation,
		l.lendRights,
		l.passOf(pass{login: l.appLogin, entries: ordinary, section: "pre-data"}),
		l.pinFunctions,
		func(ctx context.Context) error { return l.loadRows(ctx, ordinary) },
		l.createRoles,
		l.passOf(pass{login: l.appLogin, entries: ordinary, section: "post-data", jobs: jobs}),
		l.checkRows,
		l.passOf(pass{login: l.appLogin, entries: l.archive.where(comesLast)}),
		l.undoHelp,
		l.restoreOwners,
		l.passOf(pass{login: l.adminLogin, entries: l.archive.where(isRight)}),
		l.restoreRoles,
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// layFoundation makes schemas and extensions. The dump has no other object yet that a superuser's script could run.
func (l *load) layFoundation(ctx context.Context) error {
	rejections, err := l.archive.run(ctx, pass{login: l.appLogin, entries: l.archive.where(isFoundation)})
	if err != nil {
		return err
	}
	// A schema that someone has made by hand will do.
	rejections = slices.DeleteFunc(rejections, func(r rejection) bool { return r.is("SCHEMA") && strings.Contains(r.message, "already exists") })
	if rejections, err = l.archive.run(ctx, pass{login: l.adminLogin, entries: entriesOf(rejections)}); err != nil {
		return err
	}
	l.lacksExtension = len(rejections) > 0
	return l.settle(rejections)
}

func entriesOf(rejections []rejection) []entry {
	entries := make([]entry, len(rejections))
	for i, r := range rejections {
		entries[i] = r.entry
	}
	return entries
}

// lendRights lets the application's user make foreign servers, and fill the tables of extensions.
func (l *load) lendRights(ctx context.Context) (err error) {
	if l.lent, err = texts(ctx, l.admin, `select format('usage on foreign data wrapper %I', fdwname) from pg_foreign_data_wrapper
			where not has_foreign_data_wrapper_privilege($1, oid, 'usage')
		union all select format('%s on table %s', needed, c.oid::regclass)
			from pg_class c, lateral (select case relkind when 'S' then 'update' else 'insert' end needed) n
			where c.oid in (select unnest(extconfig) from pg_extension) and not has_table_privilege($1, c.oid, needed)`, l.appLogin.user.Name); err != nil {
		return err
	}
	for _, right := range l.lent {
		// What needs a refused right is named when it fails.
		if err := unlessRefused(l.admin.exec(ctx, "grant "+right+" to "+identifier(l.appLogin.user.Name))); err != nil {
			return err
		}
	}
	return nil
}

// awaitContents is called as late as possible, so that the record is read beside the rows.
func (l *load) awaitContents() (err error) {
	if l.contents == nil {
		l.contents, err = l.record()
	}
	return err
}

func (l *load) searchPath() ([]string, error) {
	if err := l.awaitContents(); err != nil {
		return nil, err
	}
	return l.contents.searchPath(), nil
}

// pinFunctions gives each function its application's search path. A restore has none, and neither has a new index.
func (l *load) pinFunctions(ctx context.Context) error {
	functions, err := all[struct{ Name, Schema string }](ctx, l.app, `select p.oid::regprocedure::text, nspname::text
		from pg_proc p join pg_namespace n on n.oid = pronamespace join pg_language on pg_language.oid = prolang
		where pg_get_userbyid(proowner) = current_user and prokind = 'f' and lanname not in ('c', 'internal')
		and not exists (select from unnest(proconfig) item where item ^@ 'search_path=')
		and not exists (select from pg_depend where classid = 'pg_proc'::regclass and objid = p.oid and deptype in ('e', 'i'))`)
	if err != nil || len(functions) == 0 {
		return err
	}
	usual, err := l.searchPath()
	if err != nil {
		return err
	}
	var statements strings.Builder
	for _, f := range functions {
		path := usual
		// An application with a schema for each customer sets the path itself.
		if !slices.Contains(usual, f.Schema) {
			path = append([]string{f.Schema}, usual...)
		}
		statements.WriteString("alter function " + f.Name + " set search_path = " + joined(path, literal) + ";")
		l.pinned = append(l.pinned, f.Name)
	}
	return l.app.exec(ctx, statements.String())
}

func (l *load) undoHelp(ctx context.Context) error {
	var statements strings.Builder
	for _, function := range l.pinned {
		statements.WriteString("alter function " + function + " reset search_path;")
	}
	if err := l.app.exec(ctx, statements.String()); err != nil {
		return err
	}
	for _, right := range l.lent {
		if err := unlessRefused(l.admin.exec(ctx, "revoke "+right+" from "+identifier(l.appLogin.user.Name))); err != nil {
			return err
		}
	}
	return nil
}

// passOf returns a step that tries refused entries again, with some help, for as long as that gets further.
func (l *load) passOf(p pass) func(context.Context) error {
	return func(ctx context.Context) error {
		rejections, err := l.archive.run(ctx, p)
		for goesOn := true; err == nil && len(rejections) > 0 && goesOn; {
			hasNewRole := false
			for _, r := range rejections {
				hasNewRole = l.createMissingRole(ctx, r.message) || hasNewRole
			}
			// The messages of parallel jobs are mixed up, so the next try has only one.
			again := pass{login: p.login, entries: entriesOf(rejections)}
			if p.login == l.appLogin && !isRight(again.entries[0]) {
				// A dump cannot name the schema of the operator in IS DISTINCT FROM, NULLIF or USING.
				again.searchPath, err = l.searchPath()
				if err := errors.Join(err, l.pinFunctions(ctx)); err != nil {
					return err
				}
			}
			rejections, err = l.archive.run(ctx, again)
			goesOn = hasNewRole || len(rejections) < len(again.entries) || p.jobs > 1
			p.jobs = 1
		}
		if err != nil {
			return err
		}
		return l.settle(rejections)
	}
}

func (l *load) loadRows(ctx context.Context, entries []entry) error {
	rejections, err := l.archive.run(ctx, pass{login: l.appLogin, entries: entries, section: "data"})
	if err == nil {
		err = l.settle(rejections)
	}
	if err == nil {
		// Only the end of the dump says whether all of it could be read.
		_, err = io.Copy(io.Discard, l.archive.rest)
	}
	return err
}

func (l *load) checkRows(ctx context.Context) error {
	tables, err := texts(ctx, l.app, `select c.oid::regclass::text from `+relations+`
		where c.relkind in ('r', 'p') and not c.relispartition and `+isUsers+` and pg_get_userbyid(c.relowner) = current_user order by c.oid`)
	if err != nil {
		return err
	}
	queue := make(chan string, len(tables))
	for _, table := range tables {
		queue <- table
	}
	close(queue)
	var all errgroup.Group
	for range jobs {
		all.Go(func() error { return analyze(ctx, l.appLogin, queue) })
	}
	l.rows, err = compareRows(ctx, l.app, l.contents.Tables)
	return errors.Join(err, all.Wait())
}

// Without statistics, the first queries would be slow.
func analyze(ctx context.Context, l login, tables <-chan string) error {
	s, err := l.connect(ctx)
	if err != nil {
		return err
	}
	defer s.close()
	if err := s.exec(ctx, "set synchronous_commit = off"); err != nil {
		return err
	}
	for table := range tables {
		if err := unlessRefused(s.exec(ctx, "analyze "+table)); err != nil {
			return err
		}
	}
	return nil
}

var (
	// With these, the server lacks something, or only a superuser may make the object.
	outOfReach = regexp.MustCompile(`permission denied|must be (superuser|owner|able|member)|only (a )?superuser|only roles with|` +
		`does not exist|already exists|is not available|unrecognized|row-level security`)
	// These say nothing about the dump.
	accident = regexp.MustCompile(`no connection to the server|server closed the connection|terminating connection|SSL SYSCALL|` +
		`canceling statement|deadlock detected|out of (shared )?memory`)
)

// settle names the objects that a database can do without, and fails for any other.
func (l *load) settle(rejections []rejection) error {
	for _, r := range rejections {
		log.Printf("Cannot restore %s: %s", r.entry, r.message)
	}
	for _, r := range rejections {
		// A materialized view's rows can be made again.
		isOptional := r.is("EXTENSION", "MATERIALIZED VIEW DATA") || outOfReach.MatchString(r.message)
		switch {
		case strings.Contains(r.message, "No space left"):
			return report.Finalf(nil, "the database's disk is full")
		case accident.MatchString(r.message):
			return report.Passingf(nil, "the server has broken off the restore of %s", r.entry)
		case !isOptional || l.holdsRows(r.entry):
			return report.Finalf(nil, "the server has refused %s%s", r.entry, l.afterMissing())
		}
		l.missing = append(l.missing, r.String())
	}
	return nil
}

func (l *load) afterMissing() string {
	if len(l.missing) == 0 {
		return ""
	}
	return ", after it has refused " + report.Some(l.missing)
}

// holdsRows is false for the rows of an extension's own table, which the dump does not create.
func (l *load) holdsRows(e entry) bool {
	if table, isData := strings.CutPrefix(e.text, "TABLE DATA "); isData {
		return slices.ContainsFunc(l.archive.entries, func(other entry) bool { return other.text == "TABLE "+table })
	}
	return e.is("TABLE", "BLOB", "BLOBS", "ROW SECURITY")
}
