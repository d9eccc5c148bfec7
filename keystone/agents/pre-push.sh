#!/bin/sh
# keystone-pre-push: 1
# Written by `keystone install git`; `keystone uninstall git` undoes it.

refs=$(cat)
give_refs() { [ -z "$refs" ] || printf '%s\n' "$refs"; }

earlier=$0.before-keystone
if [ -x "$earlier" ]; then
    # Hook managers go by the name that they were started under, so a shell script keeps it,
    # unless it looks for its own file.
    shell=$(sed -nE '1s@^#!.*[/ ](sh|bash)$@\1@p' "$earlier")
    if [ -n "$shell" ] && ! grep -Eq 'BASH_SOURCE|readlink|realpath' "$earlier"; then
        give_refs | "$shell" -c '. "$0.before-keystone"' "$0" "$@" || exit
    else
        give_refs | "$earlier" "$@" || exit
    fi
fi

# Editors and desktop clients start git with a shorter PATH than the shell's.
python=@PYTHON@
if command -v keystone >/dev/null 2>&1; then
    set -- keystone
elif "$python" -P -c 'import keystone' >/dev/null 2>&1; then
    set -- "$python" -P -m keystone
else
    echo 'refused: the pre-push hook cannot find `keystone`.' >&2
    echo "fix: Install Keystone and put it on PATH, or delete $0." >&2
    exit 1
fi

for project in @PROJECTS@; do
    [ -d "$project" ] || project=.
    give_refs | KEYSTONE_PROJECT_ROOT=$PWD/$project "$@" hook git pre-push || exit
done
