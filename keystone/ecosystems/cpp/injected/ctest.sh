# shellcheck shell=sh disable=SC2154
# Has CTest write JUnit XML. It builds first, since CTest would run yesterday's programs.

ks_previous='' ks_theirs='' ks_config='' ks_preset='' ks_place=''
for ks_word; do
  case $ks_previous in
    --output-junit) ks_theirs=$ks_word ;;
    -C | --build-config) ks_config=$ks_word ;;
    --preset) ks_preset=$ks_word ;;
    --test-dir) ks_place=$ks_word ;;
  esac
  case $ks_word in
    --preset=*) ks_preset=${ks_word#*=} ;;
    -N | --show-only* | -h | --help* | --version | --list-presets | --print-labels | \
      -S | -SP | --script* | -D | --dashboard | -T | --test-action | --build-and-test)
      exec "$ks_program" "$@"
      ;;
  esac
  ks_previous=$ks_word
done
# The option came with CMake 3.21.
"$ks_program" --help | grep -q -e --output-junit || exec "$ks_program" "$@"

# Sets $ks_tests to the folder that CTest would run in, and $ks_build to the build that holds it.
ks_locate() {
  for ks_word; do
    shift
    case $ks_word in -Q | --quiet) ;; *) set -- "$@" "$ks_word" ;; esac
  done
  ks_tests=$("$ks_program" "$@" -N 2>/dev/null | sed -n 's/^Test project //p')
  ks_build=$ks_tests
  while [ -n "$ks_build" ] && [ ! -f "$ks_build/CMakeCache.txt" ]; do ks_build=${ks_build%/*}; done
}

ks_begin ctest
ks_locate "$@"
# In a fresh checkout, the step that configures may have stood on an earlier line of a document.
if [ -z "$ks_build" ] && [ -f CMakeLists.txt ]; then
  if [ -n "$ks_preset" ]; then
    cmake --preset "$ks_preset"
  elif [ -n "$ks_place" ] && [ ! -e "$ks_place" ]; then
    cmake -S . -B "${ks_place%/test*}"
  fi
  ks_locate "$@"
fi
if [ -n "$ks_build" ]; then
  ks_cmake=$(sed -n 's/^CMAKE_COMMAND:INTERNAL=//p' "$ks_build/CMakeCache.txt")
  [ -x "$ks_cmake" ] || ks_cmake=cmake
  "$ks_cmake" --build "$ks_build" ${ks_config:+--config "$ks_config"} >"$ks_record/build" 2>&1 || {
    echo $? >"$ks_record/status"
    cat "$ks_record/build" >&2
    ks_end
  }
fi

ks_watch "$ks_program" "$@" --output-junit "$ks_record/report.xml"

# There can be only one report, so the project's own becomes a copy of ours.
if [ -n "$ks_theirs" ] && [ -f "$ks_record/report.xml" ]; then
  (cd "${ks_tests:-.}" && mkdir -p "$(dirname "$ks_theirs")" && cp "$ks_record/report.xml" "$ks_theirs")
fi
ks_end
