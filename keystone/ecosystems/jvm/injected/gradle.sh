# shellcheck shell=sh disable=SC2154
# Runs Gradle with our init script, and with no daemon that would outlive the run.

for ks_word; do
  case $ks_word in
    --stop | --status | --version | -v | --help | -h) exec "$ks_program" "$@" ;;
  esac
done

ks_begin gradle
ks_watch ks_stderr_only "$ks_program" "$@" \
  --no-daemon --init-script "$ks_injected/keystone.gradle" "-Dkeystone.record=$ks_record" 3>&1 >&2
ks_end
