# shellcheck shell=sh disable=SC2154
# Records `cargo test` with every test named, and has `cargo nextest run` write JUnit XML.

ks_words='' ks_previous='' ks_manifest=''
for ks_word; do
  case $ks_previous in
    --manifest-path) ks_manifest=$ks_word ;;
    --color | --config | -C | -Z) ;;
    *)
      case $ks_word in
        --no-run | --list | -h | --help) exec "$ks_program" "$@" ;;
        --manifest-path=*) ks_manifest=${ks_word#*=} ;;
        [+-]*) ;;
        *) ks_words="$ks_words$ks_word " ;;
      esac
      ;;
  esac
  ks_previous=$ks_word
done

ks_cargo_test() {
  # Quiet output has a dot for each test, and no names.
  ks_previous=''
  for ks_word; do
    shift
    case "$ks_previous $ks_word" in
      *" -q" | *" --quiet" | *" --format=terse") ;;
      "--format terse") set -- "$@" pretty ;;
      *) set -- "$@" "$ks_word" ;;
    esac
    ks_previous=$ks_word
  done
  ks_begin cargo
  export CARGO_TERM_QUIET=false
  ks_watch ks_with_stderr "$ks_program" "$@"
}

ks_nextest() {
  ks_begin nextest
  # A tool's settings rank below the project's own, so a project that asks for XML keeps its path.
  printf "[profile.default.junit]\npath = '''%s'''\n" "$ks_record/junit.xml" >"$ks_record/tool.toml"
  ks_previous=''
  for ks_word; do
    shift
    set -- "$@" "$ks_word"
    [ "$ks_word" = nextest ] && [ -z "$ks_previous" ] || continue
    set -- "$@" --tool-config-file "keystone:$ks_record/tool.toml"
    ks_previous=nextest
  done
  ks_watch ks_stderr_only "$ks_program" "$@" 3>&1 >&2
  "$ks_program" metadata --no-deps --offline --format-version 1 \
    ${ks_manifest:+"--manifest-path=$ks_manifest"} >"$ks_record/metadata.json" 2>/dev/null
}

case $ks_words in
  "test "* | "t "*) ks_cargo_test "$@" ;;
  "nextest run "* | "nextest r "*) ks_nextest "$@" ;;
  *) exec "$ks_program" "$@" ;;
esac
ks_end
