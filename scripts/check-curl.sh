#!/usr/bin/env bash
# Runs the manual's curl example against a loopback server: a 503 is retried, and a 404 is not.
set -euo pipefail
cd "$(dirname "$0")/.."
export PATH=$PWD/build/bin:$PATH
example=$(sed -n '/^body=/,/URL")$/p' docs/command.md)
[ -n "$example" ]

coproc server {
    exec python3 -u -c '
import http.server
statuses: list[int] = [503, 503, 200, 404, 200]
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        status = statuses.pop(0)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(b"%d" % status)
    def log_message(self, *_: object) -> None:
        pass
httpd = http.server.HTTPServer(("127.0.0.1", 0), Handler)
print(httpd.server_port)
httpd.serve_forever()'
}
# shellcheck disable=SC2154,SC2064 # coproc sets it, and unsets it when the server ends
trap "kill $server_PID" EXIT
read -r port <&"${server[0]}"
export URL=http://127.0.0.1:$port/ no_proxy=127.0.0.1

[ "$(bash -ec "$example; echo \"\$body\"")" = 200 ]
status=0
bash -ec "$example" || status=$?
[ "$status" = 22 ]
