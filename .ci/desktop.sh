# What the tests of the window need. Sourced by .ci/run.

# A display, a browser, Chinese fonts, and strace to watch the packaged app's connections.
install_desktop_tools() {
  local packages=(xvfb xauth chromium fonts-noto-cjk fonts-dejavu-core strace)
  dpkg --status "${packages[@]}" >/dev/null 2>&1 && return
  local apt=(apt-get -qq)
  [ "$(id -u)" = 0 ] || apt=(sudo "${apt[@]}")
  "${apt[@]}" update
  "${apt[@]}" install --yes --no-install-recommends "${packages[@]}" >/dev/null
}

# Sets ELECTRON_OVERRIDE_DIST_PATH. Where Electron's own download is out of reach, a script beside the checkout gives one.
install_electron() {
  if [ -z "${ELECTRON_OVERRIDE_DIST_PATH:-}" ]; then
    if timeout 90 npx install-electron 2>/dev/null; then
      ELECTRON_OVERRIDE_DIST_PATH=$PWD/node_modules/electron/dist
    else
      ELECTRON_OVERRIDE_DIST_PATH=$(../shared/tools/electron-dist)
    fi
  fi
  export ELECTRON_OVERRIDE_DIST_PATH
}

on_display() {
  xvfb-run --auto-servernum --server-args="-screen 0 1600x1000x24" "$@"
}
