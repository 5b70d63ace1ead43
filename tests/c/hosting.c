// The library inside someone else's process: threads, fork, little memory and little stack.
//
//   hosting astronaut.pgm CASCADE...
#include "fixtures.h"

#include <stdatomic.h>
#include <sys/resource.h>

static haarboost_image photo;
static char **cascades;
static haarboost_model *face;
static results expected;
static atomic_bool done;

static haarboost_trainer *new_trainer(const char *options) {
    haarboost_dataset *dataset = discs(&photo);
    haarboost_trainer *trainer;
    OK(haarboost_trainer_new(dataset, options, &trainer));
    haarboost_dataset_free(dataset);
    return trainer;
}

static void *detect_with_the_shared_model(void *threads) {
    for (int round = 0; round < 10; ++round) {
        haarboost_detector *detector = new_detector(face, (uint32_t)(uintptr_t)threads);
        CHECK(same(detect(detector, crop(photo, HEAD)), expected));
        CHECK(haarboost_last_error()[0] == 0);
        haarboost_detector_free(detector);
    }
    return NULL;
}

static void eight_threads_share_one_model(void) {
    FAILS(haarboost_detector_reset(NULL), HAARBOOST_ERROR_INVALID_ARGUMENT, "null");
    pthread_t threads[8];
    for (uintptr_t i = 0; i < LENGTH(threads); ++i)
        threads[i] = start_thread(detect_with_the_shared_model, (void *)(i % 4));
    for (size_t i = 0; i < LENGTH(threads); ++i) join_thread(threads[i]);
    CHECK(has_threads(1));
}

static void handles_share_their_threads(void) {
    haarboost_detector *detectors[] = {new_detector(face, 1), new_detector(face, 3), new_detector(face, 3)};
    detect(detectors[0], photo);
    CHECK(has_threads(1));
    detect(detectors[1], photo);
    detect(detectors[2], photo);
    CHECK(has_threads(3));
    haarboost_detector_free(detectors[1]);
    CHECK(has_threads(3));
    OK(haarboost_detector_release_memory(detectors[2]));
    CHECK(has_threads(1));
}

static void *detect_until_done(void *detector) {
    while (!done) {
        const haarboost_detection *detections;
        size_t count;
        const haarboost_status status = haarboost_detector_detect(detector, &photo, &detections, &count);
        CHECK(status == HAARBOOST_OK || status == HAARBOOST_ERROR_BUSY);
    }
    return NULL;
}

static void an_overlapping_call_is_busy(void) {
    haarboost_detector *detector = new_detector(face, 1);
    const pthread_t other = start_thread(detect_until_done, detector);
    const haarboost_image dot = crop(photo, (haarboost_rect){0, 0, 1, 1});
    const haarboost_detection *detections;
    size_t count;
    haarboost_status status;
    do {
        count = 7;
        status = haarboost_detector_detect(detector, &dot, &detections, &count);
    } while (status == HAARBOOST_OK && usleep(100) == 0);
    FAILS(status, HAARBOOST_ERROR_BUSY, "busy");
    CHECK(count == 7);
    done = true;
    join_thread(other);
    CHECK(same(detect(detector, crop(photo, HEAD)), expected));
}

static void *train_until_cancelled(void *trainer) {
    haarboost_model *model;
    haarboost_status status;
    while ((status = haarboost_trainer_run(trainer, &model)) == HAARBOOST_ERROR_BUSY) {
    }
    FAILS(status, HAARBOOST_ERROR_CANCELLED, "cancel");
    return NULL;
}

static void a_busy_trainer_can_be_cancelled(void) {
    haarboost_trainer *trainer = new_trainer("{\"rounds\": 5000, \"target_error\": null, \"threads\": 2}");
    const pthread_t other = start_thread(train_until_cancelled, trainer);
    haarboost_progress before, after;
    while (haarboost_trainer_get_progress(trainer, &before) != HAARBOOST_ERROR_BUSY) usleep(100);
    OK(haarboost_trainer_cancel(trainer));
    join_thread(other);
    OK(haarboost_trainer_get_progress(trainer, &before));
    OK(haarboost_trainer_step(trainer, &after));
    CHECK(after.steps == before.steps + 1);
}

static void handles_are_freed_in_any_order(void) {
    for (int order = 0; order < 4 * 3 * 2; ++order) {
        haarboost_dataset *dataset = discs(&photo);
        haarboost_trainer *trainer;
        haarboost_model *model;
        haarboost_progress progress;
        OK(haarboost_trainer_new(
            dataset, "{\"rounds\": 9, \"positives\": 100, \"negatives\": 100, \"threads\": 2}", &trainer));
        OK(haarboost_trainer_step(trainer, &progress));
        OK(haarboost_trainer_make_model(trainer, &model));
        haarboost_detector *detector = new_detector(model, 2);
        const haarboost_image corner = crop(photo, (haarboost_rect){200, 100, 18, 18});
        const results first = detect(detector, corner);

        int left[] = {0, 1, 2, 3};
        for (int count = 4, digits = order; count > 0; digits /= count--) {
            const int next = left[digits % count];
            left[digits % count] = left[count - 1];
            if (next == 0) haarboost_dataset_free(dataset), dataset = NULL;
            if (next == 1) haarboost_trainer_free(trainer), trainer = NULL;
            if (next == 2) haarboost_model_free(model), model = NULL;
            if (next == 3) haarboost_detector_free(detector), detector = NULL;

            if (dataset) OK(haarboost_dataset_add_negative(dataset, &corner));
            if (trainer) OK(haarboost_trainer_step(trainer, &progress));
            if (model) haarboost_detector_free(new_detector(model, 2));
            if (detector) CHECK(same(detect(detector, corner), first));
        }
        CHECK(!dataset && !trainer && !model && !detector && has_threads(1));
    }
}

static void *start_and_stop_threads(void *unused) {
    while (!done) detect_with_the_shared_model((void *)4);
    return unused;
}

// The forks land at random points in the other threads' calls.
static void a_forked_child_can_detect_and_train(void) {
    haarboost_detector *idle = new_detector(face, 3), *working = new_detector(face, 3);
    haarboost_trainer *trainer =
        new_trainer("{\"rounds\": 9, \"positives\": 100, \"negatives\": 100, \"threads\": 3}");
    const haarboost_image head = crop(photo, HEAD);
    haarboost_progress progress;
    detect(idle, head);
    OK(haarboost_trainer_step(trainer, &progress));
    const pthread_t others[] = {start_thread(detect_until_done, working),
                                start_thread(start_and_stop_threads, NULL)};

    for (int round = 0; round < 50; ++round) {
        const pid_t child = fork();
        if (child == 0) {
            alarm(30);
            CHECK(same(detect(idle, head), expected));
            haarboost_detector *fresh = new_detector(face, round % 2 ? 3 : 4);
            CHECK(same(detect(fresh, head), expected));
            const haarboost_status status = haarboost_detector_reset(working);
            CHECK(status == HAARBOOST_OK || status == HAARBOOST_ERROR_BUSY);
            OK(haarboost_trainer_step(trainer, &progress));
            haarboost_trainer_free(trainer);
            haarboost_detector_free(idle);
            haarboost_detector_free(fresh);
            CHECK(progress.steps == 2 && has_threads(1));
            exit(EXIT_SUCCESS);
        }
        CHECK(succeeds(child));
    }
    done = true;
    for (size_t i = 0; i < LENGTH(others); ++i) join_thread(others[i]);
    CHECK(same(detect(idle, head), expected));
}

static void allow_only(size_t more_bytes) {
    CHECK(setrlimit(RLIMIT_AS, &(struct rlimit){bytes_in_use().mapped + more_bytes, RLIM_INFINITY}) == 0);
}

static void lift_the_cap(void) {
    CHECK(setrlimit(RLIMIT_AS, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY}) == 0);
}

static haarboost_image huge_frame(void) {
    const uint32_t side = 16384;
    haarboost_image image = gray_image(calloc(side, side), side, side);
    image.orientation = HAARBOOST_ROTATE_90; // So that it must be copied.
    CHECK(image.data);
    return image;
}

static void a_large_frame_runs_out_of_memory(void) {
    const haarboost_image huge = huge_frame();
    haarboost_detector *detector = new_detector(face, 2);
    haarboost_dataset *dataset = discs(&photo);
    const haarboost_detection *detections;
    size_t count;
    allow_only(32 << 20);
    FAILS(haarboost_detector_detect(detector, &huge, &detections, &count), HAARBOOST_ERROR_OUT_OF_MEMORY,
          "memory");
    FAILS(haarboost_dataset_add_background(dataset, &huge), HAARBOOST_ERROR_OUT_OF_MEMORY, "memory");
    CHECK(same(detect(detector, crop(photo, HEAD)), expected));
    OK(haarboost_dataset_add_background(dataset, &photo));
}

static void too_many_threads_run_out_of_memory(void) {
    haarboost_detector *detector = new_detector(face, 1000);
    const haarboost_detection *detections;
    size_t count;
    allow_only(32 << 20);
    FAILS(haarboost_detector_detect(detector, &photo, &detections, &count), HAARBOOST_ERROR_OUT_OF_MEMORY,
          "");
    CHECK(has_threads(1));
    OK(haarboost_detector_set_threads(detector, 1));
    CHECK(same(detect(detector, crop(photo, HEAD)), expected));
}

static haarboost_model *trained(haarboost_trainer *trainer) {
    haarboost_model *model;
    OK(haarboost_trainer_run(trainer, &model));
    return model;
}

// The cap rises until the step fits, so one large allocation after another is the one that fails.
static void training_runs_out_of_memory_and_goes_on(void) {
    const char *options = "{\"stages\": 2, \"positives\": 20000, \"negatives\": 20000, \"threads\": 1}";
    haarboost_trainer *trainer = new_trainer(options);
    haarboost_progress progress;
    haarboost_status status = HAARBOOST_ERROR_OUT_OF_MEMORY;
    int attempts = 0;
    for (size_t cap = 1 << 20; status == HAARBOOST_ERROR_OUT_OF_MEMORY; cap += cap / 4, ++attempts) {
        allow_only(cap);
        status = haarboost_trainer_step(trainer, &progress);
        lift_the_cap();
    }
    OK(status);
    CHECK(attempts > 1 && progress.steps == 1);
    CHECK(same_model(trained(trainer), trained(new_trainer(options))));
}

static void *use_every_part(void *unused) {
    for (char **path = cascades; *path; ++path) {
        haarboost_model *model = load_model(*path), *copy;
        haarboost_bytes *bytes;
        OK(haarboost_model_save_bytes(model, HAARBOOST_FORMAT_OPENCV_XML, &bytes));
        OK(haarboost_model_save_bytes(model, HAARBOOST_FORMAT_JSON, &bytes));
        OK(haarboost_model_load_bytes(haarboost_bytes_data(bytes), haarboost_bytes_length(bytes), &copy));
        haarboost_image turned = crop(photo, HEAD);
        turned.orientation = HAARBOOST_ROTATE_90;
        CHECK(same(detect(new_detector(model, 1), turned), detect(new_detector(copy, 2), turned)));
    }
    trained(new_trainer("{\"stages\": 3, \"features\": \"all\", \"threads\": 1}"));
    trained(new_trainer("{\"rounds\": 2, \"search\": \"exhaustive\", \"learner\": {\"cart\": 8}, "
                        "\"positives\": 100, \"negatives\": 100, \"threads\": 1}"));
    return unused;
}

static void calls_fit_a_stack_of_256_kb(void) {
    pthread_attr_t attributes;
    pthread_t thread;
    CHECK(pthread_attr_init(&attributes) == 0 && pthread_attr_setstacksize(&attributes, 256 << 10) == 0);
    CHECK(pthread_create(&thread, &attributes, use_every_part, NULL) == 0);
    join_thread(thread);
}

int main(int argc, char **argv) {
    CHECK(argc > 2);
    photo = read_pgm(argv[1]);
    cascades = argv + 2;
    OK(haarboost_model_load_face(&face));
    expected = detect(new_detector(face, 1), crop(photo, HEAD));
    CHECK(expected.count == 1);

    RUN(eight_threads_share_one_model);
    RUN(handles_share_their_threads);
    RUN(an_overlapping_call_is_busy);
    RUN(a_busy_trainer_can_be_cancelled);
    RUN(handles_are_freed_in_any_order);
    RUN(a_forked_child_can_detect_and_train);
    RUN(a_large_frame_runs_out_of_memory);
    RUN(too_many_threads_run_out_of_memory);
    RUN(training_runs_out_of_memory_and_goes_on);
    RUN(calls_fit_a_stack_of_256_kb);
    return failed_tests;
}
