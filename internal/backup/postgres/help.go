package postgres

import (
	"context"
	"slices"
	"strings"
)

// These steps let the application's user restore what pg_restore alone would not. Each is undone afterwards.

// lendRights lets the application's user make foreign servers, and fill the tables of extensions.
func (l *load) lendRights(ctx context.Context) error {
	rights, err := texts(ctx, l.admin, `select format('usage on foreign data wrapper %I', fdwname) from pg_foreign_data_wrapper
			where not has_foreign_data_wrapper_privilege($1, oid, 'usage')
		union all select format('%s on table %s', needed, c.oid::regclass)
			from pg_class c, lateral (select case relkind when 'S' then 'update' else 'insert' end needed) n
			where c.oid in (select unnest(extconfig) from pg_extension) and not has_table_privilege($1, c.oid, needed)`, l.appLogin.user.Name)
	if err != nil {
		return err
	}
	for _, right := range rights {
		if err := l.lend(ctx, right); err != nil {
			return err
		}
	}
	return nil
}

// What needs a refused right is named when it fails.
func (l *load) lend(ctx context.Context, right string) error {
	l.lent = append(l.lent, right)
	return unlessRefused(l.admin.exec(ctx, "grant "+right+" to "+identifier(l.appLogin.user.Name)))
}

// pinFunctions gives each function its application's search path. A restore has none, and neither has a new index.
func (l *load) pinFunctions(ctx context.Context) error {
	functions, err := all[struct{ Name, Schema string }](ctx, l.app, `select p.oid::regprocedure::text, nspname::text
		from pg_proc p join pg_namespace n on n.oid = pronamespace join pg_language on pg_language.oid = prolang
		where pg_get_userbyid(proowner) = current_user and prokind = 'f' and lanname not in ('c', 'internal')
		and not exists (select from unnest(proconfig) item where item ^@ 'search_path=')
		and not `+isDependentFunction)
	if err != nil || len(functions) == 0 {
		return err
	}
	usual := l.contents.searchPath()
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

// A check is a constraint that can read other tables, or the clock.
type check struct{ Table, Name, Definition, Comment string }

// liftChecks removes those for the load. A dump has them before the rows, whose order it does not choose for them.
func (l *load) liftChecks(ctx context.Context) (err error) {
	if l.lifted, err = all[check](ctx, l.app, `select conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(c.oid), coalesce(obj_description(c.oid, 'pg_constraint'), '')
		from pg_constraint c join pg_class t on t.oid = conrelid
		where contype = 'c' and coninhcount = 0 and pg_get_userbyid(relowner) = current_user and (pg_get_constraintdef(c.oid) ~ 'now\(\)|CURRENT_'
			or exists (select from pg_depend where classid = 'pg_constraint'::regclass and objid = c.oid and refclassid = 'pg_proc'::regclass))
		order by c.oid`); err != nil {
		return err
	}
	for _, c := range l.lifted {
		if err := l.app.exec(ctx, "alter table "+c.Table+" drop constraint "+c.Name); err != nil {
			return err
		}
	}
	return nil
}

func (l *load) restoreChecks(ctx context.Context) error {
	for _, c := range l.lifted {
		add := "alter table " + c.Table + " add constraint " + c.Name + " " + c.Definition
		comment := "; comment on constraint " + c.Name + " on " + c.Table + " is " + literal(c.Comment)
		err := l.app.exec(ctx, add+comment)
		if isRefusal(err) {
			// New rows are still checked.
			l.missing = append(l.missing, "the validity of the check "+c.Name+" on "+c.Table)
			err = l.app.exec(ctx, add+" not valid"+comment)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
