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
static const char *const ANSWERS[] = {"retry after 300 ms", "hello"};
enum { SERVER_DELAY_MS = 500 };

typedef struct {
    struct sockaddr_in server;
    int socket; /* -1 between attempts, which poll() ignores */
    fibretry_notifier notifier;
} Client;

/* The port is bound at once, so it stays ours, but it refuses calls until the child listens. */
static bool start_late_server(struct sockaddr_in *address)
{
    *address = (struct sockaddr_in){.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof *address;
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)address, size) != 0 ||
        getsockname(listener, (struct sockaddr *)address, &size) != 0)
        return false;
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        poll(NULL, 0, SERVER_DELAY_MS);
        for (size_t i = 0; i < sizeof ANSWERS / sizeof *ANSWERS; i++) {
            const int caller = listen(listener, 1) == 0 ? accept(listener, NULL, NULL) : -1;
            if (caller < 0 || write(caller, ANSWERS[i], strlen(ANSWERS[i])) < 0)
                _exit(EXIT_FAILURE);
        }
        _exit(EXIT_SUCCESS);
    }
    close(listener);
    return child > 0;
}

static void attempt_failed(Client *client, int cause)
{
    printf("  %s\n", strerror(cause));
    close(client->socket);
    client->socket = -1;
    fibretry_notifier_fail(&client->notifier, fibretry_now());
}

static void begin_attempt(Client *client)
{
    client->socket = socket(AF_INET, SOCK_STREAM, 0);
    if (client->socket < 0 || fcntl(client->socket, F_SETFL, O_NONBLOCK) != 0 ||
        (connect(client->socket, (struct sockaddr *)&client->server, sizeof client->server) != 0 &&
         errno != EINPROGRESS))
        attempt_failed(client, errno);
}

static void on_notification(fibretry_notifier *notifier, const fibretry_event *event, void *client)
{
    if (event->decision != FIBRETRY_RETRY)
        return;
    printf("retry %d, after %.0f ms\n", (int)event->retry, (double)event->interval_ns / 1e6);
    fibretry_notifier_pause(notifier, event->now_ns); /* no new retry while this one is in flight */
    begin_attempt(client);
}

static bool read_greeting(Client *client)
{
    char greeting[32] = "";
    const ssize_t length = read(client->socket, greeting, sizeof greeting - 1);
    if (length <= 0) {
        attempt_failed(client, length < 0 ? errno : ECONNRESET);
        return false;
    }
    static const char busy[] = "retry after ";
    if (strncmp(greeting, busy, strlen(busy)) == 0) {
        const long ms = strtol(greeting + strlen(busy), NULL, 10);
        attempt_failed(client, EBUSY);
        fibretry_notifier_retry_after(&client->notifier, fibretry_now(),
                                      (ms < 0 || ms > INT32_MAX ? 0 : ms) * FIBRETRY_MILLISECOND);
        return false;
    }
    printf("  connected; the server says %s\n", greeting);
    fibretry_notifier_succeed(&client->notifier);
    return true;
}

int main(void)
{
    Client client;
    fibretry_policy policy;
    if (fibretry_policy_parse(&policy, POLICY, NULL, 0, NULL) != FIBRETRY_OK ||
        !start_late_server(&client.server)) {
        perror("reconnect");
        return EXIT_FAILURE;
    }
    fibretry_notifier_init(&client.notifier, &policy, on_notification, &client);

    puts("first call");
    fibretry_notifier_begin(&client.notifier, fibretry_now());
    begin_attempt(&client);
    while (client.socket >= 0 || fibretry_notifier_state(&client.notifier) != FIBRETRY_STOPPED) {
        struct pollfd watched = {.fd = client.socket, .events = POLLIN};
        const int timeout_ms = fibretry_notifier_timeout_ms(&client.notifier, fibretry_now());
        if (poll(&watched, 1, timeout_ms) > 0 && read_greeting(&client))
            return EXIT_SUCCESS;
        fibretry_notifier_tick(&client.notifier, fibretry_now(), NULL);
    }
    puts("gave up");
    return EXIT_FAILURE;
}
