# shellcheck shell=sh
set -u
export PATH="$HOME:$PATH" TZ=UTC PGCONNECT_TIMEOUT=20

# On EKS, AWS_REGION is the cluster's.
if [ -n "${AWS_ENDPOINT_URL_S3:-}" ]; then
  server=${AWS_ENDPOINT_URL_S3%/} region=$AWS_REGION
else
  server=s3.$BUCKET_REGION.amazonaws.com region=$BUCKET_REGION
  case $region in cn-*) server=$server.cn ;; esac
fi
export RESTIC_REPOSITORY="s3:$server/$BUCKET_NAME/$REPOSITORY_PATH" AWS_DEFAULT_REGION="$region"
echo "The repository is $RESTIC_REPOSITORY"

restic() { command restic --no-cache "--insecure-no-password=$NO_PASSWORD" "$@"; }

# A new pod can be ahead of its NetworkPolicies.
ask_database() {
  for _ in 1 2 3 4 5 6 7 8 9 10; do
    pg_isready --quiet && break
    sleep 3
  done
  psql --no-psqlrc --no-password -qAtc "$1"
}

# Fails only if there is no repository yet. By itself, restic would try for 15 minutes.
open_repository() {
  timeout 30 restic --no-cache "--insecure-no-password=$NO_PASSWORD" cat config --no-lock >/dev/null
  case $? in
    0) ;;
    10) return 1 ;;
    12) exit 12 ;;
    *) exit 11 ;;
  esac
}

# Prints the time and the ID of each of our snapshots, the oldest first.
# restic only warns of one that it cannot read, and that might be the last good one.
snapshots() {
  restic snapshots --no-lock --json --host backupschedule "$@" >"$HOME/snapshots" 2>"$HOME/warnings"
  status=$?
  cat "$HOME/warnings" >&2
  [ "$status" = 0 ] && ! grep -qE 'Ignoring|could not load' "$HOME/warnings" || return
  grep -oE '"(time|id)":"[^"]*"' "$HOME/snapshots" | cut -d '"' -f 4 | paste -d ' ' - - | sort
}

# A log is where a team finds the ID of an older backup.
show_backups() {
  echo 'The repository has these backups:'
  restic snapshots --no-lock --compact --host backupschedule || true
}
