# shellcheck shell=sh
# A new, empty database must not count as the last good backup.
tag=$(ask_database "select case when exists (select from pg_class c join pg_namespace n on n.oid = relnamespace
  where relkind = 'r' and nspname !~ '^(pg_|information_schema)' and pg_relation_size(c.oid) > 0) then 'data' else 'empty' end") || exit 10
open_repository || restic init || exit 11

# restic saves nothing if the dump fails. A killed run's lock is stale after 30 minutes.
while :; do
  restic unlock || exit 11
  restic backup --host backupschedule --tag "$tag" --stdin-filename database.dump --stdin-from-command -- \
    pg_dump --no-password --format=custom --compress=0
  case $? in
    0) break ;;
    11) sleep 30 ;;
    *) exit 13 ;;
  esac
done

all=$(snapshots) && with_data=$(snapshots --tag data) || exit 14
limit=$(date -d "@$(($(date +%s) - RETENTION_DAYS * 86400))" +%Y-%m-%dT%H:%M:%S) || exit 14
expired=$(echo "$all" | awk -v limit="$limit" -v last="${with_data##* }" '$1 < limit && $2 != last "" { print $2 }') || exit 14
# shellcheck disable=SC2086 # Each ID is an argument.
[ -z "$expired" ] || restic forget --prune $expired
case $? in
  0) ;;
  11) echo 'The repository is locked, so a later run removes the old backups.' ;;
  *) exit 14 ;;
esac
show_backups
