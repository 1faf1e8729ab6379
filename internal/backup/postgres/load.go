package postgres

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// A load fills a new database from an archive. A dump can run its application's functions, so the
// application's user restores it. The admin only does what runs no such code: roles, extensions, owners and rights.
type load struct {
	archive  *archive
	contents *Contents
	// Each has a session and a login for pg_restore, in the new database.
	app, admin           session
	appLogin, adminLogin login

	// pinned are the functions that have a search path only for the load.
	pinned []string
	// lent are the rights that the application's user has only for the load.
	lent []string
	// lifted are the checks that wait for all rows.
	lifted []check
	// serverLacks is set if an extension or a locale is missing.
	serverLacks bool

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
	isNeedless := e.is("DATABASE", "COMMENT - DATABASE", "SECURITY LABEL - DATABASE", "ACL - DATABASE",
		"COMMENT - EXTENSION")
	return !isNeedless && !isRight(e) && !isFoundation(e) && !comesLast(e)
}

func (l *load) run(ctx context.Context) error {
	defer func() { l.app.close() }()
	ordinary := l.archive.where(isOrdinaryEntry)
	for _, step := range []func(context.Context) error{
		l.createRoles,
		l.lendSettings,
		l.connectApp,
		l.layFoundation,
		l.lendRights,
		l.passOf(pass{login: l.appLogin, entries: ordinary, section: "pre-data"}),
		l.pinFunctions,
		l.liftChecks,
		func(ctx context.Context) error { return l.loadRows(ctx, ordinary) },
		l.restoreChecks,
		l.passOf(pass{login: l.appLogin, entries: ordinary, section: "post-data", jobs: jobs}),
		l.checkRows,
		l.passOf(pass{login: l.appLogin, entries: l.archive.where(comesLast)}),
		l.undoHelp,
		l.restoreOwners,
		// A role may have granted a right that it had through another.
		l.restoreRoles,
		l.passOf(pass{login: l.adminLogin, entries: l.archive.where(isRight)}),
	} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (l *load) connectApp(ctx context.Context) (err error) {
	if l.app, err = l.appLogin.connect(ctx); err != nil {
		return err
	}
	return l.app.exec(ctx, "set synchronous_commit = off")
}

// layFoundation makes schemas and extensions. The dump has no other object yet that a superuser's script could run.
func (l *load) layFoundation(ctx context.Context) error {
	rejections, err := l.archive.run(ctx, pass{login: l.appLogin, entries: l.archive.where(isFoundation)})
	if err != nil {
		return err
	}
	// A schema that someone has made by hand will do.
	rejections = slices.DeleteFunc(rejections,
		func(r rejection) bool { return r.is("SCHEMA") && strings.Contains(r.message, "already exists") })
	if rejections, err = l.archive.run(ctx, pass{login: l.adminLogin, entries: entriesOf(rejections)}); err != nil {
		return err
	}
	return l.settle(rejections)
}

func entriesOf(rejections []rejection) []entry {
	entries := make([]entry, len(rejections))
	for i, r := range rejections {
		entries[i] = r.entry
	}
	return entries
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
