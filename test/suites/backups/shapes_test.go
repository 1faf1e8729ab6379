package backups

import (
	"fmt"
	"testing"

	"example.com/platform/function-objectbucket/internal/backup/report"
)

// A shape is a database that must come back as it was. The admin's script runs first, and the last one is the admin's again.
type shape struct{ admin, app, last string }

// These share a database, on each version. Each has a schema of its own.
var shapes = map[string]shape{
	"FunctionsThatNameNoSchema": {app: `
		create function trimmed(t text) returns text language sql immutable as 'select btrim(t)';
		create function is_trim(t text) returns bool language plpgsql immutable as 'begin return t = trimmed(t); end';
		create function key_of(t text) returns text language sql immutable as 'select upper(trimmed(t))';
		create table people (name text check (is_trim(name)), key text generated always as (key_of(name)) stored);
		create index on people (is_trim(name));
		insert into people values ('Ada'), ('Grace');
		create schema customer; set search_path = customer;
		create function half(n int) returns int language sql immutable as 'select n / 2';
		create function is_big(n int) returns bool language plpgsql immutable as 'begin return half(n) > 1; end';
		create table sizes (n int check (is_big(n))); insert into sizes values (9);`},
	"UntrustedExtension": {admin: `create schema tools authorization app; create extension pg_buffercache schema tools;`},
	"OperatorOfAnExtension": {app: `
		create extension hstore; create extension citext;
		create table labels (l hstore, email citext unique); insert into labels values ('a=>1', 'A@example.com');
		create function noted() returns trigger language plpgsql as 'begin return new; end';
		create trigger changed before update on labels for each row when (old.l is distinct from new.l) execute function noted();`},
	"ForcedRowSecurity": {app: `
		create schema guarded; set search_path = guarded;
		create table teams (id int primary key); create table memos (team int references teams, body text);
		insert into teams values (1), (2); insert into memos values (1, 'one'), (2, 'two');
		alter table memos enable row level security, force row level security;
		alter table teams enable row level security, force row level security;
		create policy mine on memos using (team = current_setting('my.team', true)::int);`},
	"SettingsAndRights": {
		admin: `create role analyst; create role "Jo O'Neil" login connection limit 3 valid until '2040-01-01' in role analyst;
			create role etl noinherit bypassrls createdb; grant analyst to etl with admin option; grant pg_monitor to etl;
			alter role etl set work_mem = '8MB'; alter role analyst in database app set search_path = "Odd, One", store;`,
		app: `create schema store; create table store.goods as select 1 id, 2 price;
			alter database app set search_path = store, public; alter database app set timezone = 'Asia/Tokyo';
			alter role app set statement_timeout = '50s'; comment on database app is E'it''s \\ ours';
			revoke temporary on database app from public; grant create on database app to etl with grant option;
			grant usage on schema store to analyst; grant select (id) on store.goods to analyst;
			alter default privileges in schema store grant select on tables to analyst;
			create function store.clear() returns void security definer language sql as 'truncate store.goods';
			revoke execute on function store.clear from public;`,
		last: `alter database app set "my.secret" = E'a''; drop table x; -- \\'; alter database app connection limit 50;`,
	},
	"OtherOwners": {admin: `create role builder; create schema built authorization builder; set role builder; set search_path = built;
		create type mood as enum ('up'); create type pair as (a int, b int);
		create domain small as int check (value < 9); create type span as range (subtype = float8);
		create table runs (id serial primary key, n int generated always as identity, m mood); insert into runs (m) values ('up');
		create view latest as select * from runs; create sequence loose; create statistics both_of on id, n from runs;
		create procedure tidy() language sql as 'select 1'; create aggregate total(int) (sfunc = int4pl, stype = int);
		select lo_from_bytea(0, 'builder''s'); grant select on runs to app;`},
	"Partitions": {app: `
		create schema parts; set search_path = parts; create type colour as enum ('r', 'g', 'b', 'y', 'k');
		create table paint (c colour, n int, primary key (c, n)) partition by hash (c);
		create table paint0 partition of paint for values with (modulus 2, remainder 0);
		create table paint1 partition of paint for values with (modulus 2, remainder 1);
		insert into paint select c, generate_series(1, array_position(enum_range(null::colour), c) * 7) from unnest(enum_range(null::colour)) c;
		create table parent (n int); create table child () inherits (parent); insert into parent values (1); insert into child values (2), (3);
		create unlogged table cache as select 1 n; create table nothing (); insert into nothing default values;`},
	"ViewsThatNeedAKey": {app: `
		create schema views; set search_path = views; create table sales (id int primary key, what text); insert into sales values (1, 'x');
		create materialized view sums as select id, what, count(*) from sales group by id; create unique index on sums (id);
		create view plain as select id, what from sales group by id; create materialized view later as select 1 with no data;`},
	"OddNamesAndValues": {app: `
		create schema "a ""b""; --"; create table "a ""b""; --".U&"new\000Aline 日本" (U&"col\005C" text, raw bytea);
		insert into "a ""b""; --".U&"new\000Aline 日本" values (E'\\.\n\ttab', '\x00ff'), (null, null);
		select lo_from_bytea(0, repeat('x', 100000)::bytea);`},
	"ChecksThatReadOtherTables": {app: `
		create table zones (code text); insert into zones values ('DE');
		create function is_zone(c text) returns bool language sql as 'select exists (select from zones where code = c)';
		create table addresses (zone text constraint known check (is_zone(zone))) partition by list (zone);
		create table addresses_rest partition of addresses default; insert into addresses values ('DE');
		comment on constraint known on addresses is 'See zones.';`},
	"ValuesThatDependOnSettings": {
		admin: `alter database app set timezone = 'Asia/Tokyo'; alter database app set default_text_search_config = german; alter database app set "shop.most" = 10;`,
		app: `create function day_of(timestamptz) returns date language sql immutable as 'select $1::date';
			create table visits (at timestamptz, n int check (n <= current_setting('shop.most')::int), day date generated always as (day_of(at)) stored);
			insert into visits values ('2026-01-01 02:00+09', 3);
			create materialized view words as select at::date, to_tsvector('Häuser') from visits;`,
	},
	"SettingsThatWouldShapeTheDump": {
		app:  `create table prices as select '¥100 or 5 €' as text;`,
		last: `create role visitor; alter database app set client_encoding = 'SJIS'; alter database app set role visitor;`,
	},
	"FunctionsThatNeedARight": {
		admin: `create function public.joined(text, variadic text[]) returns text language internal immutable as 'text_concat_ws';`,
		app: `create table names (a text, whole text generated always as (joined(' ', a, a)) stored); insert into names values ('x');
			create extension pg_trgm; select similarity('a', 'b');
			create function alike(t text) returns bool language sql set pg_trgm.similarity_threshold = 0.2 as $$select t % 'word'$$;`,
	},
	"GrantsThatWerePassedOn": {
		admin: `create role staff; create role lead in role staff; create role intern;`,
		app: `create schema vault; grant usage on schema vault to staff; create function vault.open() returns int security definer return 1;
			revoke all on function vault.open from public; grant execute on function vault.open to lead with grant option;`,
		last: `set role lead; grant execute on function vault.open to intern;`,
	},
	"ForeignTable": {
		admin: `create extension postgres_fdw; grant usage on foreign data wrapper postgres_fdw to app;`,
		app: `create server other foreign data wrapper postgres_fdw options (host '/nowhere'); create user mapping for app server other;
			create foreign table public.remote (n int) server other; create view public.near as select * from public.remote;`,
	},
}

func (sh shape) make(s *server) {
	s.t.Helper()
	s.admin("set search_path = public;" + sh.admin)
	s.sql("set search_path = public;" + sh.app)
	s.admin(sh.last)
}

func comesBack(t *testing.T, version int, all ...shape) {
	t.Helper()
	source, b := newServer(t, version), newBucket(t)
	for _, sh := range all {
		sh.make(source)
	}
	b.save(source).verified(report.ByRestore).notes()
	b.restoresTo(source)
}

func TestShapes(t *testing.T) {
	all := map[string]func(*testing.T){}
	var together []shape
	for name, sh := range shapes {
		// After this one, no other could be made.
		if name != "SettingsThatWouldShapeTheDump" {
			together = append(together, sh)
		}
		all[name] = func(t *testing.T) { comesBack(t, latest, sh) }
	}
	for _, version := range versions {
		all[fmt.Sprint("AllOn", version)] = func(t *testing.T) { comesBack(t, version, together...) }
	}
	cases(t, all)
}

func TestThousandsOfTables(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, 16), newBucket(t)
	source.sql(`select format('create table t%s (id bigserial primary key, name text unique); insert into t%1$s default values', n)
		from generate_series(1, 2500) n \gexec`)
	b.save(source).verified(report.ByRestore)
	b.restoresTo(source)
}

func TestLatin1(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, 17), newBucket(t)
	source.admin(`\c postgres
		drop database app; create database app owner app template template0 encoding 'LATIN1' locale 'C'`)
	source.sql(`create table bücher as select 'Größe' as maß; create index on bücher (maß); create table plain as select 1 n`)
	b.save(source, "LANG=C.UTF-8").verified(report.ByRestore)
	restored, _ := b.restore(17, "LANG=C.UTF-8")
	same(t, source.rows(), restored.rows())
}

func TestAnotherLocale(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, 17), newBucket(t)
	source.admin(`\c postgres
		drop database app; create database app owner app template template0 locale_provider icu icu_locale 'en-US'`)
	source.sql(`create table names (n text) partition by range (n); create table early partition of names for values from (minvalue) to ('m');
		create table late partition of names for values from ('m') to (maxvalue); insert into names values ('ada'), ('Zoe')`)
	b.save(source).verified(report.ByRestore)
	restored, j := b.restore(17)
	j.notes("The locale was en-US")
	same(t, source.rows(), restored.rows())
}

func TestBytesThatAreNoText(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, 17), newBucket(t)
	source.admin(`\c postgres
		drop database app; create database app owner app template template0 encoding 'SQL_ASCII' locale 'C'`)
	source.sql(`create table people as select 'Müller' as name`)
	b.save(source).verified(report.ByRestore)
	source.sql(`insert into people values (E'M\xfcller')`)
	b.start("save", source).fails(report.ExitFinal, "TABLE DATA public people")
}

func TestRowsThatBreakARuleComeBack(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, latest), newBucket(t)
	source.sql(`create table parents (id int primary key); create table children (parent int references parents);
		create table offers (ends timestamptz check (ends > now())); insert into offers values (now() + '10ms')`)
	source.admin("set session_replication_role = replica; insert into children values (7)")
	b.save(source).verified(report.ByRestore).notes("FK CONSTRAINT public children", "validity of the check offers_ends_check")
	restored, j := b.restore(latest)
	j.notes("FK CONSTRAINT public children")
	same(t, source.rows(), restored.rows())
}

func TestIntoALaterVersion(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, 16), newBucket(t)
	shapes["FunctionsThatNameNoSchema"].make(source)
	// From version 17 on, a refresh has no search path.
	source.sql("create materialized view keys as select key_of(name) from people")
	b.save(source, readOnly)
	restored, j := b.restore(latest)
	j.notes()
	same(t, source.rows(), restored.rows())
}

func TestWhatNeedsASuperuserIsNamed(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, latest), newBucket(t)
	source.admin(`create table audit as select 1 n; create publication everything for all tables; create role boss superuser login`)
	b.save(source).verified(report.ByRestore).notes("A restore would lack", "PUBLICATION everything")
	restored, j := b.restore(latest)
	j.notes("not restored", "PUBLICATION everything", "owner of public.audit", "superuser of the role boss", "without their passwords: boss")
	same(t, source.rows(), restored.rows())
	restored.wants("select rolsuper from pg_roles where rolname = 'boss'", "f")
}

// With SQL injection in an application, that would give a shell beside the bucket's key.
func TestNoFunctionOfTheApplicationRunsAsASuperuser(t *testing.T) {
	t.Parallel()
	source, b := newServer(t, latest), newBucket(t)
	source.sql(`create function who() returns text language sql immutable as 'select session_user::text';
		create table seen (n int, by text generated always as (who()) stored); insert into seen values (1);
		create materialized view refreshed as select who();
		create function format(text, name, name) returns text language sql as 'select (1 / 0)::text';
		alter database app set search_path = public, pg_catalog; alter database app set default_transaction_read_only = on`)
	b.save(source).verified(report.ByRestore)
	restored, _ := b.restore(latest)
	restored.wants("select by, who from seen, refreshed", "app|app")
}

// A Secret can name any server, and on RDS the owner is no superuser.
func TestWithoutASuperuser(t *testing.T) {
	noAdmin := []string{"ADMIN_USER=", "ADMIN_PASSWORD="}
	cases(t, map[string]func(*testing.T){
		"AnotherOwner": func(t *testing.T) {
			source, b := newServer(t, 17), newBucket(t)
			source.admin("create role shop login password $p$" + password + "$p$; create role clerk; create database shop owner shop")
			source.database, source.user = "shop", "shop"
			source.sql(`create schema shop; create table shop.items as select 1 id; create schema lib; alter role shop set search_path = lib, shop;
				grant select on shop.items to clerk; alter table shop.items enable row level security`)
			b.save(source, noAdmin...).verified(report.ByRestore)
			restored, _ := b.restore(17)
			restored.wants("select id, has_table_privilege('clerk', 'items', 'select') from items; drop table items", "1|t")
		},
		"AUserForBackups": func(t *testing.T) {
			source, b := newServer(t, 17), newBucket(t)
			source.admin("create role shop; create role reader login noinherit in role shop password $p$" + password + `$p$; create database shop owner shop;
				alter role reader set role shop; alter role reader set default_transaction_read_only = on; alter role shop set search_path = store`)
			source.database, source.user = "shop", "reader"
			source.admin("set role shop; create schema store; create table store.items as select 1 id")
			b.save(source, noAdmin...).verified(report.ByRestore)
			restored, j := b.restore(17)
			j.notes("The source's owner was shop")
			restored.wants("insert into items values (2); select count(*) from items", "2")
		},
		"RowSecurity": func(t *testing.T) {
			source, b := newServer(t, latest), newBucket(t)
			shapes["ForcedRowSecurity"].make(source)
			b.start("save", source, noAdmin...).fails(report.ExitFinal, "guarded.memos", `ALTER ROLE "app" BYPASSRLS`)
			b.start("save", source, "ADMIN_PASSWORD=").fails(report.ExitPassing, "has not yet given")
			source.admin("alter role app bypassrls")
			b.save(source, noAdmin...).verified(report.ByRestore)
			b.restoresTo(source)
		},
		"IntoAServerLikeRDS": func(t *testing.T) {
			source, b, target := newServer(t, 17), newBucket(t), newServer(t, 17)
			source.admin("create role analyst")
			source.sql("create table goods as select 1 id; grant select on goods to analyst; alter database app set timezone = 'Asia/Tokyo'")
			shapes["ForcedRowSecurity"].make(source)
			shapes["UntrustedExtension"].make(source)
			b.save(source, readOnly)
			target.admin("alter role app createdb createrole")
			b.start("restore", target, noAdmin...).succeeds().notes("not restored: EXTENSION pg_buffercache")
			same(t, source.rows(), target.rows())
			target.wants("select has_table_privilege('analyst', 'goods', 'select'), current_setting('timezone')", "t|Asia/Tokyo")
		},
	})
}
