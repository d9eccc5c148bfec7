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
ks_file=${ks_theirs#json:}
if [ -f "$ks_file" ] && [ -z "$(find "$ks_record/folder" -newer "$ks_file")" ]; then
  cp "$ks_file" "$ks_record/events"
fi
ks_end
