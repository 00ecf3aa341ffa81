"""Runs a command on a terminal. Its first argument lists [text to wait for, keys to type] pairs, as JSON."""
import json, os, pty, sys

steps = json.loads(sys.argv[1])
pid, terminal = pty.fork()
if not pid:
    os.execv(sys.argv[2], sys.argv[2:])
seen = b""
while True:
    try:
        output = os.read(terminal, 4096)
    except OSError:
        break
    if not output:
        break
    sys.stdout.buffer.write(output)
    seen += output
    while steps and steps[0][0].encode() in seen:
        cue, keys = steps.pop(0)
        seen = seen.split(cue.encode(), 1)[1]
        os.write(terminal, keys.encode())
sys.exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
