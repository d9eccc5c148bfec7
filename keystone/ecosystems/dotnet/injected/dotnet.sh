# shellcheck shell=sh disable=SC2154
# Has `dotnet test` write TRX files, and keeps those that this run wrote.

[ "${1-}" = test ] || exec "$ks_program" "$@"
shift

ks_logs='' ks_keeps_results=''
for ks_word; do
  case $ks_word in
    -h | --help | -t | --list-tests) exec "$ks_program" test "$@" ;;
    trx | trx\;* | -*logger[:=]trx* | -l[:=]trx* | --report-trx) ks_logs=yes ;;
    --results-directory* | --collect* | --logger* | -l | -l[:=]* | --settings* | -s) ks_keeps_results=yes ;;
  esac
done
# Microsoft.Testing.Platform refuses these options, and writes TRX only if the project asks.
! grep -qs Microsoft.Testing.Platform global.json dotnet.config "$KEYSTONE_RUN_ROOT/global.json" || ks_logs=yes

ks_begin dotnet
mkdir "$ks_record/reports"
if [ -z "$ks_logs" ]; then
  [ -n "$ks_keeps_results" ] || set -- --results-directory "$ks_record/reports" "$@"
  set -- --logger trx "$@"
fi
ks_watch "$ks_program" test "$@"

find "$KEYSTONE_RUN_ROOT" -type d \( -name .git -o -name node_modules \) -prune \
  -o -type f -name '*.trx' -newer "$ks_record/folder" -print 2>/dev/null |
  while IFS= read -r ks_file; do
    cp "$ks_file" "$(mktemp -d "$ks_record/reports/XXXXXX")"
  done
ks_end
