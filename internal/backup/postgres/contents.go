package postgres

import (
	"context"
	"errors"
)

// Contents are what a dump should hold, and what it lacks of its server.
// They are kept beside it, so never rename a field.
type Contents struct {
	// User is the role that applications log in as.
	User     string   `json:"user"`
	Database Database `json:"database"`
	Tables   []Table  `json:"tables"`
	// Unsaved are the unlogged tables of a standby, which has none of their rows.
	Unsaved []string `json:"unsaved"`
	// Defaults are the source's values of the settings that shape values, wherever they were set.
	Defaults []Setting `json:"defaults"`
	// Extensions and Collations must be on a server that restores the dump.
	Extensions []string `json:"extensions"`
	Collations []string `json:"collations"`

	Roles       []Role       `json:"roles"`
	Memberships []Membership `json:"memberships"`
	// Owners lists the objects of other roles than the database's owner.
	Owners []Ownership `json:"owners"`
	// SuperusersObjects are the schemas, tables, views and functions that a superuser owns.
	SuperusersObjects []string `json:"superusersObjects"`
}

// Rows returns the number of rows that were counted.
func (c *Contents) Rows() (total int64) {
	for _, t := range c.Tables {
		if t.Rows != nil {
			total += *t.Rows
		}
	}
	return total
}

// A Database is what a server knows of one from the outside.
type Database struct {
	Owner           string `json:"owner"`
	Bytes           int64  `json:"bytes"`
	Locale          string `json:"locale"`
	Comment         string `json:"comment"`
	ConnectionLimit int32  `json:"connectionLimit"`
	// A later setting overrides an earlier one.
	Settings []Setting `json:"settings"`
	Grants   []Grant   `json:"grants"`
}

// A Setting is a parameter of a role, of the database, or of a role in the database.
type Setting struct {
	// Role is "" for every role.
	Role       string `json:"role"`
	InDatabase bool   `json:"inDatabase"`
	Name       string `json:"name"`
	Value      string `json:"value"`
}

// A Grant is a right to the database itself. The role "" is everybody.
type Grant struct {
	Role        string `json:"role"`
	Privilege   string `json:"privilege"`
	IsGrantable bool   `json:"isGrantable"`
}

// A Role has no password.
type Role struct {
	Name string `json:"name"`
	// Attributes are those that a new role does not have, as in ALTER ROLE.
	Attributes []string `json:"attributes"`
}

// A Membership makes one role a member of another.
type Membership struct {
	Role     string `json:"role"`
	Member   string `json:"member"`
	IsAdmin  bool   `json:"isAdmin"`
	Inherits bool   `json:"inherits"`
	CanSet   bool   `json:"canSet"`
}

// An Ownership has an object as in ALTER … OWNER TO.
type Ownership struct {
	Object string `json:"object"`
	Role   string `json:"role"`
}

// isOrdinary is about a role r. It leaves out those of PostgreSQL, CloudNativePG and RDS, and our own.
const isOrdinary = `(r.oid <> 10 and r.rolname !~ '^(pg_|cnpg_|rds_|(streaming_replica|rdsadmin|rdsrepladmin|rdstopmgr|` + receiptRole + `)$)')`

const thisDatabase = `(select oid from pg_database where datname = current_database())`

func readDatabase(ctx context.Context, s session) (d Database, err error) {
	var errs [3]error
	errs[0] = s.QueryRow(ctx, `select pg_get_userbyid(datdba)::text, pg_database_size(oid), coalesce(shobj_description(oid, 'pg_database'), ''), datconnlimit,
			coalesce(to_jsonb(d) ->> 'datlocale', to_jsonb(d) ->> 'daticulocale', datcollate) || '/' || datctype
		from pg_database d where oid = `+thisDatabase).Scan(&d.Owner, &d.Bytes, &d.Comment, &d.ConnectionLimit, &d.Locale)
	d.Settings, errs[1] = all[Setting](ctx, s, `select coalesce(r.rolname::text, ''), setdatabase <> 0, split_part(item, '=', 1), substr(item, strpos(item, '=') + 1)
		from pg_db_role_setting left join pg_roles r on r.oid = setrole, unnest(setconfig) with ordinality items (item, place)
		where setdatabase in (0, `+thisDatabase+`) and (setrole = 0 or `+isOrdinary+`) order by setrole <> 0, setdatabase <> 0, setrole, place`)
	d.Grants, errs[2] = all[Grant](ctx, s, `select case grantee when 0 then '' else pg_get_userbyid(grantee)::text end, privilege_type, is_grantable
		from pg_database, aclexplode(coalesce(datacl, acldefault('d', datdba))) where oid = `+thisDatabase+` and grantee <> datdba`)
	return d, errors.Join(errs[:]...)
}

func readContents(ctx context.Context, s session, c *Contents) error {
	var errs [9]error
	c.Database, errs[0] = readDatabase(ctx, s)
	c.Extensions, errs[1] = texts(ctx, s, `select extname::text from pg_extension order by 1`)
	c.Collations, errs[2] = texts(ctx, s, `select distinct collname::text from pg_collation c join pg_depend on refobjid = c.oid
		where refclassid = 'pg_collation'::regclass and collnamespace = 'pg_catalog'::regnamespace
		union select collname::text from pg_collation c where collnamespace = 'pg_catalog'::regnamespace
		and c.oid in (select attcollation from pg_attribute) order by 1`)
	c.Roles, errs[3] = all[Role](ctx, s, `select rolname::text, array_remove(array[
			case when rolsuper then 'superuser' end, case when rolreplication then 'replication' end, case when rolcanlogin then 'login' end,
			case when not rolinherit then 'noinherit' end, case when rolcreaterole then 'createrole' end, case when rolcreatedb then 'createdb' end,
			case when rolbypassrls then 'bypassrls' end, 'connection limit ' || nullif(rolconnlimit, -1),
			'valid until ' || quote_literal(to_json(rolvaliduntil) #>> '{}')], null)
		from pg_roles r where `+isOrdinary+` order by 1`)
	// Version 16 has added two of the options. RDS makes its owner a member of roles that no other server has.
	c.Memberships, errs[4] = all[Membership](ctx, s, `select g.rolname::text, r.rolname::text, bool_or(admin_option),
			bool_or(coalesce((to_jsonb(m) ->> 'inherit_option')::bool, r.rolinherit)), bool_or(coalesce((to_jsonb(m) ->> 'set_option')::bool, true))
		from pg_auth_members m join pg_roles g on g.oid = roleid join pg_roles r on r.oid = member
		where `+isOrdinary+` and not (g.rolname ~ '^rds_' and r.rolname = $1) group by 1, 2 order by 1, 2`, c.Database.Owner)
	// A table takes its sequences along, so those come after it.
	c.Owners, errs[5] = all[Ownership](ctx, s, `select replace(replace(replace(o.type, 'statistics object', 'statistics'), 'foreign-data', 'foreign data'),
			'composite ', '') || ' ' || o.identity, r.rolname::text
		from pg_shdepend d join pg_roles r on r.oid = d.refobjid, pg_identify_object(d.classid, d.objid, 0) o
		where d.dbid = `+thisDatabase+` and d.deptype = 'o' and r.rolname <> $1 and not r.rolsuper and `+isOrdinary+`
		and o.identity is not null and o.type not in ('extension', 'default acl', 'user mapping') and coalesce(o.schema, '') !~ '^pg_'
		and not exists (select from pg_depend where classid = d.classid and objid = d.objid and deptype in ('e', 'i') and classid <> 'pg_class'::regclass)
		order by o.type <> 'schema', o.type = 'sequence', d.objid`, c.Database.Owner)
	c.SuperusersObjects, errs[6] = texts(ctx, s, `select c.oid::regclass::text from `+relations+`
			join pg_roles r on r.oid = c.relowner
			where r.rolsuper and r.rolname <> $1 and c.relkind in ('r', 'p', 'v', 'm', 'f') and `+isUsers+` and not `+isInExtension+`
		union all select p.oid::regproc::text from pg_proc p join pg_namespace n on n.oid = pronamespace join pg_roles r on r.oid = proowner
			where r.rolsuper and r.rolname <> $1 and `+isUsers+` and prolang in (select oid from pg_language where lanpltrusted)
			and not `+isDependentFunction+`
		union all select quote_ident(nspname) from pg_namespace n join pg_roles r on r.oid = nspowner
			where r.rolsuper and r.rolname <> $1 and `+isUsers+` and nspname <> 'public'
			and not exists (select from pg_depend where classid = 'pg_namespace'::regclass and objid = n.oid and deptype = 'e')
		order by 1`, c.Database.Owner)
	c.Defaults, errs[7] = all[Setting](ctx, s, `select '', true, name, reset_val from pg_settings where name = any($1)`, valueSettings)
	c.Unsaved, errs[8] = texts(ctx, s, `select c.oid::regclass::text from `+relations+` where c.relkind = 'r' and c.relpersistence = 'u' and pg_is_in_recovery() order by 1`)
	return errors.Join(errs[:]...)
}
