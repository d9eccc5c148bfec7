# shellcheck shell=sh disable=SC2154
# Has `dart test` or `flutter test` write JSON events to a file, beside its usual output.

ks_words='' ks_previous='' ks_theirs=''
for ks_word; do
  [ "$ks_previous" != --file-reporter ] || ks_theirs=$ks_word
  case $ks_word in
    -h | --help | --version) exec "$ks_program" "$@" ;;
    --file-reporter=*) ks_theirs=${ks_word#*=} ;;
    -*) ;;
    *) ks_words="$ks_words$ks_word " ;;
  esac
  ks_previous=$ks_word
done
case $ks_words in
  "test "* | "run test "* | "pub run test "*) ;;
  *) exec "$ks_program" "$@" ;;
esac

ks_begin dart
if [ -z "$ks_theirs" ]; then
  ks_added=''
  for ks_word; do
    shift
    set -- "$@" "$ks_word"
    [ "$ks_word" = test ] && [ -z "$ks_added" ] || continue
    set -- "$@" "--file-reporter=json:$ks_record/events"
    ks_added=yes
  done
fi
ks_watch "$ks_program" "$@"

# There can be only one file reporter, so the project's own is read if this run wrote it.
case $ks_theirs in
  json:*)
    find "${ks_theirs#json:}" -newer "$ks_record/folder" -exec cp {} "$ks_record/events" \; 2>/dev/null
    ;;
esac
ks_end
