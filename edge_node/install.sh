#!/bin/sh
# Installs a Knobnet board on a Raspberry Pi, to start at boot. Run it as yourself: it calls sudo where it must.
#
#   --everything   also the broker, service and dashboard, for a Pi 4 or 5 with a 64-bit system
#   --stage DIR    only make the virtual environment and the systemd units, in DIR
set -eu

here=$(cd "$(dirname "$0")" && pwd)
repo=$(dirname "$here")
target="$repo/.board"
user=${SUDO_USER:-$(id -un)}
units=knobnet-board
everything=false
on_pi=false
grep -qs "Raspberry Pi" /proc/device-tree/model && on_pi=true

fail() {
    echo "install.sh: $1" >&2
    exit 1
}

while [ $# -gt 0 ]; do
    case $1 in
    --everything) everything=true units="knobnet-host knobnet-board" ;;
    --stage)
        [ $# -gt 1 ] || fail "--stage needs a folder."
        mkdir -p "$2"
        target=$(cd "$2" && pwd) on_pi=false
        shift
        ;;
    *) fail "there is no option $1. Use --everything or --stage DIR." ;;
    esac
    shift
done
knobnet="$target/venv/bin/knobnet"

prepare_pi() {
    [ "$user" = "$(id -un)" ] || fail "run this without sudo."
    packages="python3-venv python3-lgpio python3-spidev iw"
    if $everything; then
        [ "$(getconf LONG_BIT)" = 64 ] || fail "--everything needs the 64-bit Raspberry Pi OS."
        packages="$packages mosquitto"
    fi
    for package in $packages; do
        if ! dpkg -s "$package" 2>/dev/null | grep -q "ok installed"; then
            sudo apt-get update
            # shellcheck disable=SC2086
            sudo apt-get install -y --no-install-recommends $packages
            break
        fi
    done
    if command -v raspi-config >/dev/null; then sudo raspi-config nonint do_i2c 0; fi
    for group in gpio i2c spi audio; do
        if getent group $group >/dev/null; then sudo usermod -aG $group "$user"; fi
    done
    # Wi-Fi power saving adds about a tenth of a second to every turn.
    if [ -d /etc/NetworkManager/conf.d ]; then
        printf '[connection]\nwifi.powersave = 2\n' | sudo tee /etc/NetworkManager/conf.d/knobnet-wifi.conf >/dev/null
    fi
    if [ -e /sys/class/net/wlan0 ]; then sudo iw dev wlan0 set power_save off || true; fi
}

# Each library gets the lock file's version, also where apt has put another on the system.
install_locked() {
    "$target/venv/bin/python" -m pip install --quiet --constraint "$repo/requirements.lock" "$@"
}

stage() {
    python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
        fail "Python 3.11 or later is needed: use Raspberry Pi OS Bookworm or newer."
    if $on_pi; then
        python3 -m venv --system-site-packages "$target/venv" # for apt's lgpio
    else
        python3 -m venv "$target/venv"
    fi
    if $everything; then
        install_locked "$repo"
    else
        export SKIP_CYTHON=1 # where zeroconf has no wheel, as on 32 bits, this builds it as plain Python
        install_locked -r "$here/requirements.txt"
        install_locked --no-deps "$repo"
    fi
    program=$(printf %s "$knobnet" | sed 's/%/%%/g; s/[&|]/\\&/g')
    for unit in $units; do
        sed "1d; s|@USER@|$user|; s|@KNOBNET@|$program|" "$here/$unit.service" >"$target/$unit.service"
    done
}

start() {
    sudo cp "$target/$1.service" /etc/systemd/system/
    sudo systemctl daemon-reload
    sudo systemctl enable "$1"
    sudo systemctl restart "$1"
}

add_own_board() {
    board_file="${XDG_DATA_HOME:-$HOME/.local/share}/knobnet/board.toml"
    tries=0
    until "$knobnet" status >/dev/null 2>&1; do
        tries=$((tries + 1))
        [ $tries -lt 90 ] || fail "Knobnet did not start. See: journalctl -u knobnet-host"
        sleep 1
    done
    "$knobnet" board add pi --out "$board_file" >/dev/null # wiring from an earlier setup is kept
    sed -i 's/^host = .*/host = "127.0.0.1"/' "$board_file" # the one address that never changes
    "$knobnet" status
}

if ! $on_pi; then
    stage
    echo "Installed $knobnet, with the systemd units in $target."
    echo "Nothing was started and the system is unchanged: that happens only on a Raspberry Pi, without --stage."
    exit
fi
prepare_pi
stage
sudo ln -sf "$knobnet" /usr/local/bin/knobnet
if $everything; then
    start knobnet-host
    add_own_board
fi
start knobnet-board
echo "The board is running, and will start at boot. With the classic wiring, follow its LCD."
echo "With any other: sudo systemctl stop knobnet-board && knobnet board setup"
