# shellcheck shell=sh disable=SC2154
# Puts $ks_entry back in the variable $ks_name, and starts the real program.

eval "ks_value=\${$ks_name-}"
case $ks_value in
*"$ks_entry"*) ;;
*) export "$ks_name=$ks_entry${ks_value:+$ks_separator$ks_value}" ;;
esac

# Leave PATH before looking further, or a version manager's own shim could lead back here.
ks_path=:$PATH:
while [ "${ks_path#*":$ks_folder:"}" != "$ks_path" ]; do
    ks_path=${ks_path%%":$ks_folder:"*}:${ks_path#*":$ks_folder:"}
done
ks_path=${ks_path#:}
PATH=${ks_path%:}

# A caller that found this script on PATH may have started it with no PATH at all.
command -v "${0##*/}" >/dev/null || exec "$ks_found" "$@"
exec "${0##*/}" "$@"
