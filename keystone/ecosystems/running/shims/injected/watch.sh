# shellcheck shell=sh disable=SC2034,SC2154
# What every watcher shares. Names start with ks_, so that no exported variable is overwritten.

# ks_find NAME FALLBACK: the program that PATH gives after our own folder. Looking only after it
# keeps two layers of shims from calling each other for ever.
ks_find() {
  ks_program=$2
  case ":$PATH:" in *":$ks_shims/bin:"*) ;; *) return ;; esac
  ks_rest=":$PATH:"
  ks_rest=${ks_rest##*":$ks_shims/bin:"}
  while [ -n "$ks_rest" ]; do
    ks_candidate=${ks_rest%%:*}/$1
    if [ -f "$ks_candidate" ] && [ -x "$ks_candidate" ]; then
      ks_program=$ks_candidate
      return
    fi
    ks_rest=${ks_rest#*:}
  done
}

# ks_take PROGRAM ARGUMENT...: one that cannot start must fail as it would have without us.
ks_take() {
  ks_program=$1
  [ -x "$(command -v "$1")" ] || exec "$@"
}

# A runner takes this variable away from its tests: what they start may well be meant to fail.
ks_is_wanted() {
  [ "${KEYSTONE_RUN_JOURNALS-}" = "${ks_shims%/*}/journals" ]
}

# ks_begin RUNNER: makes the folder $ks_record.
ks_begin() {
  mkdir -p "$ks_shims/records"
  ks_record=$(mktemp -d "$ks_shims/records/$1.XXXXXX") || exit
  pwd -P >"$ks_record/folder"
  ks_restore_environment
  unset KEYSTONE_RUN_JOURNALS KEYSTONE_RUN_ADDED
}

# Tests see the variables that they would have seen without us.
ks_restore_environment() {
  while IFS='|' read -r ks_name ks_between ks_ours && [ -n "$ks_name" ]; do
    ks_ours=$ks_between$ks_ours$ks_between
    eval "ks_value=\$ks_between\${$ks_name-}\$ks_between"
    while [ "${ks_value#*"$ks_ours"}" != "$ks_value" ]; do
      ks_value=${ks_value%%"$ks_ours"*}$ks_between${ks_value#*"$ks_ours"}
    done
    ks_value=${ks_value#"$ks_between"}
    ks_value=${ks_value%"$ks_between"}
    if [ -n "$ks_value" ]; then export "$ks_name=$ks_value"; else unset "$ks_name"; fi
  done <<END
${KEYSTONE_RUN_ADDED-}
END
}

# ks_watch COMMAND...: copies its standard output to the record, and stores its exit status.
ks_watch() {
  {
    "$@"
    printf '\000keystone-exit %s\n' $?
  } | "$ks_python" -I -S "$ks_relay" "$ks_record"
}

ks_with_stderr() {
  "$@" 2>&1
}

# For `ks_watch ks_stderr_only COMMAND... 3>&1 >&2`, which leaves both streams where they were.
ks_stderr_only() {
  { "$@" >&3 3>&-; } 2>&1
}

# Exits as the watched command did.
ks_end() {
  exit "$(cat "$ks_record/status" 2>/dev/null || echo 1)"
}
