// What the C tests share.
#ifndef SUPPORT_H
#define SUPPORT_H

#include "../../examples/c/pgm.h"

#include <dirent.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition, "is false"))

// The call returns `status`, with a message that contains `text`.
#define FAILS(call, status, text)                                                                            \
    ((call) == (status) && strstr(haarboost_last_error(), text)                                              \
         ? (void)0                                                                                           \
         : fail(__FILE__, __LINE__, #call, haarboost_last_error()))

#define OK(call) FAILS(call, HAARBOOST_OK, "")

#define RUN(test) run_alone(#test, test)

static inline void fail(const char *file, int line, const char *code, const char *detail) {
    fprintf(stderr, "%s:%d: %s: %s\n", file, line, code, detail);
    _exit(EXIT_FAILURE);
}

static inline bool succeeds(pid_t child) {
    int status;
    CHECK(child > 0 && waitpid(child, &status, 0) == child);
    if (WIFSIGNALED(status)) fprintf(stderr, "%s\n", strsignal(WTERMSIG(status)));
    return status == 0;
}

static int failed_tests;

// Gives the test a process of its own, in which a hang is a failure.
static inline void run_alone(const char *name, void (*test)(void)) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(120);
        test();
        exit(EXIT_SUCCESS);
    }
    if (succeeds(child)) return;
    fprintf(stderr, "%s failed\n", name);
    ++failed_tests;
}

static inline pthread_t start_thread(void *(*work)(void *), void *argument) {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, work, argument) == 0);
    return thread;
}

static inline void join_thread(pthread_t thread) { CHECK(pthread_join(thread, NULL) == 0); }

// The kernel lists a thread for a moment after it was joined, hence the retries.
static inline bool has_threads(int expected) {
    for (int attempt = 0; attempt < 1000; ++attempt, usleep(1000)) {
        int count = 0;
        DIR *tasks = opendir("/proc/self/task");
        CHECK(tasks);
        for (struct dirent *task; (task = readdir(tasks));) count += task->d_name[0] != '.';
        closedir(tasks);
        if (count == expected) return true;
    }
    return false;
}

typedef struct {
    size_t mapped, resident;
} memory_use;

static inline memory_use bytes_in_use(void) {
    size_t mapped, resident;
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    FILE *file = fopen("/proc/self/statm", "r");
    CHECK(file && fscanf(file, "%zu %zu", &mapped, &resident) == 2);
    fclose(file);
    return (memory_use){mapped * page, resident * page};
}

static inline uint32_t next_random(uint32_t *state) {
    *state = *state * 1664525u + 1013904223u;
    return *state >> 16;
}

static inline haarboost_image crop(haarboost_image gray, haarboost_rect rect) {
    gray.data += rect.y * gray.stride + rect.x;
    gray.length = (rect.height - 1) * gray.stride + rect.width;
    gray.width = rect.width;
    gray.height = rect.height;
    return gray;
}

// The part of examples/astronaut.jpg around the face.
static const haarboost_rect HEAD = {150, 40, 151, 157};

// A copy of a call's results.
typedef struct {
    size_t count;
    haarboost_detection detections[16];
} results;

static inline results detect(haarboost_detector *detector, haarboost_image image) {
    results found = {0};
    const haarboost_detection *detections;
    OK(haarboost_detector_detect(detector, &image, &detections, &found.count));
    CHECK(found.count <= LENGTH(found.detections));
    memcpy(found.detections, detections, found.count * sizeof *detections);
    return found;
}

static inline bool same(results a, results b) {
    return a.count == b.count && memcmp(a.detections, b.detections, sizeof a.detections) == 0;
}

static inline haarboost_model *load_model(const char *path) {
    haarboost_model *model;
    OK(haarboost_model_load(path, &model));
    return model;
}

static inline haarboost_detector *new_detector(const haarboost_model *model, uint32_t threads) {
    haarboost_detector *detector;
    OK(haarboost_detector_new(model, &detector));
    OK(haarboost_detector_set_threads(detector, threads));
    return detector;
}

#endif
