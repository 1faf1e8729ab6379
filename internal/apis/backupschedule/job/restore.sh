# shellcheck shell=sh
has_data=$(ask_database "select exists (select from pg_class c join pg_namespace n on n.oid = relnamespace
  where nspname !~ '^(pg_|information_schema)' and relkind in ('r', 'p', 'm', 'S')
  and not exists (select from pg_depend where classid = 'pg_class'::regclass and objid = c.oid and deptype = 'e'))") || exit 10
[ "$has_data" = f ] || exit 20
open_repository || exit 21

if [ -n "$SNAPSHOT" ]; then
  all=$(snapshots) || exit 11
  found=$(echo "$all" | grep " $SNAPSHOT")
else
  found=$(snapshots --tag data) || exit 11
  [ -n "$found" ] || found=$(snapshots) || exit 11
fi
if [ -z "$found" ]; then
  echo "There is no backup ${SNAPSHOT:-yet}."
  show_backups
  exit 21
fi
echo "Restoring the backup of $(echo "$found" | tail -n 1)"

# Only an extension's owner may comment on it, and that is not us if someone had to create it for us.
dump() { restic dump --no-lock "${found##* }" database.dump; }
dump 2>/dev/null | pg_restore --list >"$HOME/all" || exit 22
grep -v ' COMMENT - EXTENSION ' "$HOME/all" >"$HOME/list"

# A stream that ends early fails the transaction.
dump | pg_restore --no-password --dbname "$PGDATABASE" --use-list "$HOME/list" --single-transaction --no-owner --no-privileges --no-tablespaces || exit 22
psql --no-psqlrc --no-password -qc 'set client_min_messages = error' -c analyze || true
