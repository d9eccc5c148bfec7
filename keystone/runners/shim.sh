# The body of the scripts that shims.py writes, after the lines that set the shim_ variables.

eval "shim_value=\${$shim_name-}"
case $shim_value in
*"$shim_entry"*) ;;
*) export "$shim_name=$shim_entry${shim_value:+$shim_separator$shim_value}" ;;
esac

# Leave PATH before looking further, or a version manager's own shim could lead back here.
shim_path=:$PATH:
while [ "${shim_path#*":$shim_folder:"}" != "$shim_path" ]; do
    shim_path=${shim_path%%":$shim_folder:"*}:${shim_path#*":$shim_folder:"}
done
shim_path=${shim_path#:}
PATH=${shim_path%:}

# A caller that found this script on PATH may have started it with no PATH at all.
command -v "${0##*/}" >/dev/null || exec "$shim_found" "$@"
exec "${0##*/}" "$@"
