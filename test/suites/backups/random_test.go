package backups

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/platform/function-objectbucket/internal/backup/report"
	"example.com/platform/function-objectbucket/internal/testkit/seeded"
)

// A column is a type, and a value of it for the row n.
type column struct{ sqlType, value string }

var columns = []column{
	{"bigint", "n * 10000000003"},
	{"numeric", "case n % 5 when 0 then 'NaN' else n / 7.0 end"},
	{"float8", "case n % 7 when 0 then '-Infinity' else random() end"},
	{"text", `repeat(E'ä\t\\.\n' || n, n % 900)`},
	{"bytea", "sha256(n::text::bytea) || '\\x00'::bytea"},
	{"jsonb", "jsonb_build_object('n', n, 'a\"b', array[n, null])"},
	{"timestamptz", "timestamptz '0044-03-15 BC' + n * interval '1000 days 1 microsecond'"},
	{"interval", "n * interval '-1 month 1 day'"},
	{"text[]", `array[n::text, null, '', 'NULL', '{"}']`},
	{"int4range", "int4range(n, n + n % 3)"},
	{"public.mood", "(enum_range(null::public.mood))[1 + n % 3]"},
	{"public.even", "n * 2"},
	{"uuid", "gen_random_uuid()"},
}

// A design draws the statements of a database.
type design struct {
	t      *rapid.T
	script strings.Builder
	names  int
	// keyed are the tables that a foreign key can refer to. Each has the row 1.
	keyed  []string
	counts map[string]int
}

func (d *design) add(format string, args ...any) { fmt.Fprintf(&d.script, format+";\n", args...) }

// name returns a new identifier, in quotes.
func (d *design) name() string {
	d.names++
	text := rapid.StringOfN(rapid.RuneFrom([]rune("aZ_ .;-\"'\\%$é語\n")), 0, 8, -1).Draw(d.t, "name")
	return fmt.Sprintf(`"%s%d"`, strings.ReplaceAll(text, `"`, `""`), d.names)
}

func (d *design) maybe(feature string) bool {
	has := rapid.IntRange(0, 2).Draw(d.t, feature) == 1
	if has {
		d.counts[feature]++
	}
	return has
}

func (d *design) table(schema string, roles []string) {
	table, definitions, values := schema+"."+d.name(), []string{"id int primary key check (public.is_positive(id))"}, []string{"n"}
	for _, c := range rapid.SliceOfN(rapid.SampledFrom(columns), 0, 5).Draw(d.t, "columns") {
		definitions, values = append(definitions, d.name()+" "+c.sqlType), append(values, "case when n % 11 <> 3 then "+c.value+" end")
	}
	if len(d.keyed) > 0 && d.maybe("foreign key") {
		definitions, values = append(definitions, "parent int references "+seeded.Pick(d.t, "parent", d.keyed...)), append(values, "1")
	}
	if d.maybe("sequence") {
		definitions = append(definitions, d.name()+" "+seeded.Pick(d.t, "counter", "serial", "bigint generated always as identity"))
	}
	if d.maybe("generated") {
		definitions = append(definitions, d.name()+" int generated always as (public.twice_of(id)) stored")
	}
	if d.maybe("partitions") {
		d.add("create table %s (%s) partition by hash (id)", table, strings.Join(definitions, ", "))
		for i := range 3 {
			d.add("create table %s.%s partition of %s for values with (modulus 3, remainder %d)", schema, d.name(), table, i)
		}
	} else {
		d.add("create table %s (%s)", table, strings.Join(definitions, ", "))
	}
	// From version 17 on, this works only while the table is empty.
	if d.maybe("index") {
		d.add("create index on %s (public.twice_of(id)) where id > 5", table)
	}
	rows := seeded.Pick(d.t, "rows", 0, 1, 17, 3000)
	d.add("insert into %s select %s from generate_series(1, %d) n", table, strings.Join(values, ", "), rows)
	if d.add("delete from %s where id %% 13 = 0", table); rows > 0 {
		d.keyed = append(d.keyed, table)
	}
	d.decorate(schema, table, seeded.Pick(d.t, "role", roles...))
}

func (d *design) decorate(schema, table, role string) {
	if d.maybe("view") {
		d.add("create view %s.%s as select * from %s group by id", schema, d.name(), table)
	}
	if d.maybe("grant") {
		d.add("grant %s on %s to %s", seeded.Pick(d.t, "right", "select", "all", "update (id)"), table, role)
	}
	switch {
	case d.maybe("row security"):
		d.add("create policy %s on %s to app, %s using (id < 3)", d.name(), table, role)
		d.add("alter table %s enable row level security, force row level security", table)
	case d.maybe("materialized view"):
		d.add("create materialized view %s.%s as select count(*) from %s", schema, d.name(), table)
	}
	if d.maybe("owner") {
		d.add("reset role; alter table %s owner to %s; grant all on %[1]s to app; set role app", table, role)
	}
}

func drawDatabase(t *rapid.T, counts map[string]int) string {
	d := &design{t: t, counts: counts}
	roles := []string{d.name(), d.name()}
	d.add("create role %s; create role %s in role %[1]s; set role app", roles[0], roles[1])
	d.add(`create type mood as enum ('', 'so so', 'üp'); create domain even as int check (value %% 2 = 0);
		create function twice(n int) returns int language sql immutable as 'select 2 * n';
		create function twice_of(n int) returns int language plpgsql immutable as 'begin return twice(n); end';
		create function is_positive(n int) returns bool language sql immutable as 'select twice(n) > 0'`)
	for range rapid.IntRange(1, 3).Draw(t, "schemas") {
		schema := d.name()
		d.add("create schema %s; grant usage on schema %[1]s to public", schema)
		for range rapid.IntRange(1, 6).Draw(t, "tables") {
			d.table(schema, roles)
		}
		if d.maybe("setting") {
			d.add("alter database app set search_path = %s, public; alter database app set datestyle = 'German'", schema)
		}
	}
	return d.script.String()
}

func TestRandomDatabases(t *testing.T) {
	counts := map[string]int{}
	seeded.Check(t, 10, func(t *rapid.T) {
		source, b := newServer(t, seeded.Pick(t, "version", versions...)), newBucket(t)
		source.admin(drawDatabase(t, counts))
		b.save(source).verified(report.ByRestore).notes()
		b.restoresTo(source).notes()
	})
	seeded.Covers(t, counts, "foreign key", "sequence", "generated", "partitions",
		"index", "view", "grant", "row security", "materialized view", "owner", "setting")
}
