package postgres

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/backup/report"
)

// These conditions are about a relation c in a schema n.
const (
	isUsers       = `n.nspname !~ '^pg_' and n.nspname <> 'information_schema'`
	isInExtension = `exists (select from pg_depend where classid = 'pg_class'::regclass and objid = c.oid and deptype = 'e')`
	relations     = `pg_class c join pg_namespace n on n.oid = c.relnamespace`
)

// isDependentFunction is about a function p that is part of an extension, or of another object such as a range type.
const isDependentFunction = `exists (select from pg_depend where classid = 'pg_proc'::regclass and objid = p.oid and deptype in ('e', 'i'))`

// A Table has rows of its own, which a partitioned table has not.
type Table struct {
	// Name is quoted. Root is the name of the partitioned table above it, or else its own.
	Name string `json:"name"`
	Root string `json:"root"`
	// Rows is nil if a migration has kept them from being counted.
	Rows *int64 `json:"rows"`
}

// largeObjects has a row for each large object.
const largeObjects = "pg_catalog.pg_largeobject_metadata"

// A standby has no rows of an unlogged table, and refuses to read it.
func listTables(ctx context.Context, s session) ([]Table, error) {
	tables, err := all[Table](ctx, s, `with recursive roots (member, root) as (select oid, oid from pg_class where not relispartition
			union all select inhrelid, root from roots join pg_inherits on inhparent = member join pg_class p on p.oid = inhrelid where p.relispartition)
		select c.oid::regclass::text, root::regclass::text, null::bigint
		from `+relations+` join roots on member = c.oid where c.relkind = 'r' and `+isUsers+` and not `+isInExtension+`
		and not (c.relpersistence = 'u' and pg_is_in_recovery()) order by c.relpages desc, c.oid`)
	return append(tables, Table{Name: largeObjects, Root: largeObjects}), err
}

// A layout has all about each table that a migration can change so that an older snapshot misreads it.
type layout map[string]string

func readLayout(ctx context.Context, s session) (layout, error) {
	rows, err := all[struct{ Name, Print string }](ctx, s, `select format('%I.%I', n.nspname, c.relname), concat_ws(' ', c.oid, c.relfilenode, c.relispartition,
			(select array_agg(attname order by attnum) from pg_attribute where attrelid = c.oid and attnum > 0))
		from `+relations+` where c.relkind = 'r' and `+isUsers+`
		and (not `+isInExtension+` or c.oid in (select unnest(extconfig) from pg_extension))`)
	l := layout{}
	for _, row := range rows {
		l[row.Name] = row.Print
	}
	return l, err
}

// changedIn returns the tables that are not the same in a later layout.
func (l layout) changedIn(later layout) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(l)) {
		if later[name] != l[name] {
			names = append(names, name)
		}
	}
	return names
}

// A counter counts rows in a transaction. It keeps no lock, since a server has too few for thousands of tables.
type counter struct{ session }

// A query that met a waiting migration would wait for the whole dump, and then read a table that has changed.
func newCounter(ctx context.Context, s session) (counter, error) {
	return counter{s}, s.exec(ctx, "set local lock_timeout = '200ms'; savepoint counting")
}

// count returns nil if a migration waits for the table, or has removed it.
func (c counter) count(ctx context.Context, from string) (*int64, error) {
	var rows int64
	err := c.QueryRow(ctx, "select count(*) from "+from).Scan(&rows)
	if err := c.exec(ctx, "rollback to counting"); err != nil {
		return nil, err
	}
	const lockTimeout, noTable = "55P03", "42P01"
	if state := sqlState(err); state == lockTimeout || state == noTable {
		return nil, nil
	}
	return &rows, err
}

// hasRows stops at the first row. A table that cannot be read now may have one.
func (c counter) hasRows(ctx context.Context, tables []Table) (bool, error) {
	for _, t := range tables {
		if rows, err := c.count(ctx, "(select from only "+t.Name+" limit 1) first"); rows == nil || *rows > 0 || err != nil {
			return true, err
		}
	}
	return false, nil
}

func (c counter) countAll(ctx context.Context, tables []Table) (err error) {
	for i := range tables {
		if tables[i].Rows, err = c.count(ctx, "only "+tables[i].Name); err != nil {
			return err
		}
	}
	return nil
}

// compareRows counts the restored rows, and returns their number. It compares the sums of partitions,
// because a hash of an enum can put a row into another one.
func compareRows(ctx context.Context, s session, source []Table) (total int64, err error) {
	surplus, isUnknown := map[string]int64{}, map[string]bool{}
	for _, t := range source {
		var rows int64
		if err := s.QueryRow(ctx, "select count(*) from only "+t.Name).Scan(&rows); err != nil {
			if strings.HasPrefix(sqlState(err), "42") {
				return 0, report.Finalf(err, "the restored database lacks the table %s", t.Name)
			}
			return 0, err
		}
		if total += rows; t.Rows == nil {
			isUnknown[t.Root] = true
		} else {
			surplus[t.Root] += rows - *t.Rows
		}
	}
	var different []string
	for _, root := range slices.Sorted(maps.Keys(surplus)) {
		if surplus[root] != 0 && !isUnknown[root] {
			different = append(different, fmt.Sprintf("%s (%+d)", root, surplus[root]))
		}
	}
	if len(different) > 0 {
		return 0, report.Finalf(nil, "the restored database has other numbers of rows than its source had, in %s", report.Some(different))
	}
	return total, nil
}

// hasData reports whether a database has anything that holds rows, even an empty table.
func (l login) hasData(ctx context.Context) (has bool, err error) {
	s, err := l.connect(ctx)
	if err != nil {
		return false, err
	}
	defer s.close()
	err = s.QueryRow(ctx, `select exists (select from `+largeObjects+`) or exists (select from `+relations+`
		where c.relkind in ('r', 'p', 'm', 'S') and `+isUsers+` and not `+isInExtension+`)`).Scan(&has)
	return has, err
}
