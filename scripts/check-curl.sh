#!/usr/bin/env bash
# Runs the manual's curl example against a loopback server: a 503 and a cut download are retried,
# and leave no trace; a 404 is not retried.
set -euo pipefail
cd "$(dirname "$0")/.."
export PATH=$PWD/build/bin:$PATH
example=$(sed -n '/^body=/,/URL")$/p' docs/command.md)
[ -n "$example" ]

coproc server {
    exec python3 -u -c '
import http.server
LENGTH = 120000
replies: list[tuple[int, int]] = [(503, 0), (200, 50000), (200, LENGTH), (404, 0), (200, LENGTH)]
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        status, sent = replies.pop(0)
        self.send_response(status)
        self.send_header("Content-Length", str(LENGTH))
        self.end_headers()
        self.wfile.write(b"x" * sent)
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

[ "$(bash -ec "$example; echo \${#body}")" = 120000 ]
status=0
bash -ec "$example" || status=$?
[ "$status" = 22 ]
