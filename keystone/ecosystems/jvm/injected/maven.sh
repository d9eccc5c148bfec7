# shellcheck shell=sh disable=SC2154
# Records a Maven build that may run tests, and keeps a copy of the reports that it wrote.

ks_tests=''
for ks_word; do
  case $ks_word in
    test | package | integration-test | verify | install | deploy) ks_tests=yes ;;
    -*) ;;
    *surefire*:test* | *failsafe*:integration-test*) ks_tests=yes ;;
  esac
done
[ -n "$ks_tests" ] || exec "$ks_program" "$@"

# A quiet build never says that it reached its end.
for ks_word; do
  shift
  case $ks_word in -q | --quiet) ;; *) set -- "$@" "$ks_word" ;; esac
done

ks_begin maven
ks_watch "$ks_program" "$@" -Dmaven.build.cache.enabled=false

# Older reports are stale, and a later build in the same command may overwrite or clean these.
mkdir "$ks_record/reports"
cd "$KEYSTONE_RUN_ROOT" &&
  find . -type d \( -name .git -o -name node_modules -o -name classes -o -name test-classes \
    -o -name junitreports -o -path '*/target/*/target' \) -prune \
    -o -type f -name 'TEST-*.xml' -newer "$ks_record/folder" -print 2>/dev/null >"$ks_record/fresh"
if [ -s "$ks_record/fresh" ]; then
  COPYFILE_DISABLE=1 tar -cf - -T "$ks_record/fresh" | tar -xf - -C "$ks_record/reports"
fi
ks_end
