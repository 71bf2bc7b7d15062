#!/bin/sh
# Adds KAOS to this user's applications menu. Run it again after moving the folder.
set -eu
here=$(dirname "$(readlink -f "$0")")
menu=${XDG_DATA_HOME:-$HOME/.local/share}/applications
# An entry's command is unescaped twice: as a value, and then as a quoted word.
program=$(printf '%s/kaosgui' "$here" | sed -e 's/["`$\\]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
mkdir -p "$menu"
{
    grep -v -e '^Exec=' -e '^Icon=' "$here/kaosgui.desktop"
    printf 'Exec="%s" %%f\nIcon=%s/kaosgui.png\n' "$program" "$here"
} > "$menu/kaosgui.desktop"
echo "KAOS is in the applications menu. To take it out, delete $menu/kaosgui.desktop"
