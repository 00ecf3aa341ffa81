# The real services that the integration tests need. Sourced by .ci/run, and usable from any Bash script.

ci_folder=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
ci_cache=${XDG_CACHE_HOME:-$HOME/.cache}/lectern-ci

# once FOLDER COMMAND…: runs the command unless it has already filled the folder to the end.
once() {
  local folder=$1
  shift
  [ -e "$folder/.complete" ] && return
  rm -rf "$folder"
  "$@"
  touch "$folder/.complete"
}

pip_environment() {
  python3 -m venv "$1"
  "$1/bin/pip" install --quiet "$2"
}

# Links one program into a folder on PATH, without the rest of its environment.
expose() {
  mkdir -p "$ci_cache/bin"
  ln -sf "$1" "$ci_cache/bin/"
  export PATH=$ci_cache/bin:$PATH
}

# Lectern starts Chroma itself. The server in the npm package needs glibc 2.39, and this one does not.
install_chroma() {
  local version=1.5.9
  local folder=$ci_cache/chroma-$version
  once "$folder" pip_environment "$folder" "chromadb==$version"
  expose "$folder/bin/chroma"
}

# Serves smollm2-360m and all-minilm on a free port, named by OLLAMA_HOST, until the script ends.
start_ollama() {
  local version=0.24.0
  local folder=$ci_cache/ollama-$version
  once "$folder" micromamba create --yes --quiet --prefix "$folder" --channel conda-forge "ollama=$version=cpu*"
  expose "$folder/bin/ollama"

  OLLAMA_HOST=127.0.0.1:$(node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(String(s.address().port)); s.close(); })')
  export OLLAMA_HOST OLLAMA_MODELS=$ci_cache/ollama-models OLLAMA_NO_CLOUD=1
  ollama serve >"$ci_cache/ollama.log" 2>&1 &
  ollama_pid=$!
  trap 'kill "$ollama_pid" || true' EXIT
  node "$ci_folder/import-models.js" || { tail "$ci_cache/ollama.log" >&2; return 1; }
}
