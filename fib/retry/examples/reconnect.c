/* A poll() loop that reconnects to a loopback server, which it starts half a second late.
 * The server first answers that it is busy, and says when to come back. */
#include <fibretry.h>

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static const char POLICY[] = "fibonacci:base=20ms,cap=1s,jitter=equal,deadline=30s";
static const char *const ANSWERS[] = {"300ms", "hello"}; /* a duration is a Retry-After */
enum { SERVER_DELAY_MS = 500 };

static struct sockaddr_in server = {.sin_family = AF_INET};
static int connection = -1; /* -1 between attempts, which poll() ignores */

/* The port is bound at once, so it stays ours, but it refuses calls until the child listens. */
static bool start_late_server(void)
{
    server.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof server;
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)&server, size) != 0 ||
        getsockname(listener, (struct sockaddr *)&server, &size) != 0)
        return false;
    const pid_t child = fork();
    if (child != 0)
        return close(listener) == 0 && child > 0;
    alarm(60);
    poll(NULL, 0, SERVER_DELAY_MS);
    listen(listener, 1);
    for (size_t i = 0; i < sizeof ANSWERS / sizeof *ANSWERS; i++)
        dprintf(accept(listener, NULL, NULL), "%s", ANSWERS[i]);
    _exit(EXIT_SUCCESS);
}

static void attempt_failed(fibretry_notifier *notifier, int cause)
{
    printf("  %s\n", strerror(cause));
    close(connection);
    connection = -1;
    fibretry_notifier_fail(notifier, fibretry_now());
}

static void begin_attempt(fibretry_notifier *notifier)
{
    connection = socket(AF_INET, SOCK_STREAM, 0);
    if (connection < 0 || fcntl(connection, F_SETFL, O_NONBLOCK) != 0 ||
        (connect(connection, (struct sockaddr *)&server, sizeof server) != 0 &&
         errno != EINPROGRESS))
        attempt_failed(notifier, errno);
}

static bool read_greeting(fibretry_notifier *notifier)
{
    char answer[32] = "";
    const ssize_t length = read(connection, answer, sizeof answer - 1);
    int64_t retry_after_ns = 0;
    if (length <= 0) {
        attempt_failed(notifier, length < 0 ? errno : ECONNRESET);
        return false;
    }
    if (fibretry_read_duration(answer, (size_t)length, &retry_after_ns) == NULL) {
        attempt_failed(notifier, EBUSY);
        fibretry_notifier_retry_after(notifier, fibretry_now(), retry_after_ns);
        return false;
    }
    printf("  connected; the server says %s\n", answer);
    fibretry_notifier_succeed(notifier);
    return true;
}

int main(void)
{
    fibretry_policy policy;
    if (fibretry_policy_parse(&policy, POLICY, NULL, 0, NULL) != FIBRETRY_OK ||
        !start_late_server()) {
        perror("reconnect");
        return EXIT_FAILURE;
    }
    fibretry_notifier notifier;
    fibretry_notifier_init(&notifier, &policy, NULL, NULL);

    puts("first call");
    fibretry_notifier_begin(&notifier, fibretry_now());
    begin_attempt(&notifier);
    while (connection >= 0 || fibretry_notifier_state(&notifier) != FIBRETRY_STOPPED) {
        struct pollfd watched = {.fd = connection, .events = POLLIN};
        const int timeout_ms = fibretry_notifier_timeout_ms(&notifier, fibretry_now());
        if (poll(&watched, 1, timeout_ms) > 0 && read_greeting(&notifier))
            return EXIT_SUCCESS;
        fibretry_event event;
        if (fibretry_notifier_tick(&notifier, fibretry_now(), &event) &&
            event.decision == FIBRETRY_RETRY) {
            printf("retry %d, after %.0f ms\n", (int)event.retry, (double)event.interval_ns / 1e6);
            fibretry_notifier_pause(&notifier, event.now_ns); /* no new retry during this one */
            begin_attempt(&notifier);
        }
    }
    puts("gave up");
    return EXIT_FAILURE;
}
