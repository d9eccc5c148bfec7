# shellcheck shell=sh disable=SC2154
# Runs `go test` with -json and without its cache, and prints the text that was asked for.

ks_folder=.
case "${1-} ${2-} ${3-}" in
  "test -C "*) ks_folder=$3 && shift 3 ;;
  "test -C="*) ks_folder=${2#-C=} && shift 2 ;;
  "-C "*" test") ks_folder=$2 && shift 3 ;;
  "-C="*" test "*) ks_folder=${1#-C=} && shift 2 ;;
  "test "*) shift ;;
  *) exec "$ks_program" "$@" ;;
esac
[ "$ks_folder" = . ] || ks_change=-C=$ks_folder

ks_style=brief ks_coverage=${KEYSTONE_RUN_COVERAGE:+yes} ks_profile='' ks_previous=''
for ks_word; do
  case $ks_word in --?*) ks_word=${ks_word#-} ;; esac
  [ "$ks_previous" != -coverprofile ] || ks_profile=$ks_word
  case $ks_word in
    -args) break ;;
    -c | -n | -h | -help | -list | -list=*)
      exec "$ks_program" test ${ks_change+"$ks_change"} "$@"
      ;;
    -json | -json=true) ks_style=json ;;
    -v | -v=true | -test.v | -bench | -bench=*) [ $ks_style = json ] || ks_style=verbose ;;
    -failfast | -failfast=true) ks_failfast=yes ;;
    -fuzz | -fuzz=*) ks_coverage='' ;;
    -coverprofile=*) ks_profile=${ks_word#*=} ;;
  esac
  ks_previous=$ks_word
done

case " ${GOFLAGS-} " in *" -json "*) ks_style=json ;; esac

# Says why, if measuring coverage could make a passing run fail.
ks_coverage_risk() {
  if grep -rqE --include='*_test.go' --exclude-dir=vendor --exclude-dir=node_modules \
    'os\.Args\[0\]|os\.Executable\(' .; then
    echo "a test starts its own binary, whose output coverage would change"
    return
  fi
  ks_tools=$("$ks_program" env -json=false GOTOOLDIR)
  case $ks_tools in
    */golang.org/toolchain@*)
      [ -x "$ks_tools/covdata" ] || echo "this downloaded Go toolchain has no covdata tool"
      ;;
  esac
}

ks_begin go
[ -z "${ks_failfast-}" ] || : >"$ks_record/failfast"
(
  cd "$ks_folder" && pwd -P >"$ks_record/folder" || exit
  "$ks_program" list -m -json=false -f '{{.Path}} {{.Dir}}' >"$ks_record/modules"
  [ -z "$ks_coverage" ] || ks_coverage_risk >"$ks_record/risk"
) 2>/dev/null

# Ours come first, so that the project's own flags win.
case ${GOFLAGS-} in *-coverprofile*) ks_coverage='' ;; esac
if [ -n "$ks_coverage" ] && [ -z "$ks_profile" ] && [ ! -s "$ks_record/risk" ]; then
  set -- "-coverprofile=$ks_record/profile" "$@"
fi
ks_watch ks_with_stderr "$ks_program" test ${ks_change+"$ks_change"} -json -count=1 "$@" |
  "$ks_python" -I -S "$ks_injected/console.py" $ks_style

if [ -n "$ks_profile" ]; then
  (cd "$ks_folder" && cp "$ks_profile" "$ks_record/profile") 2>/dev/null
fi
ks_end
