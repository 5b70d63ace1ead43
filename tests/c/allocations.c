// No large allocation aborts the host. This program replaces glibc's allocator with one that refuses the
// first request of each large size, and repeats each call until it succeeds.
//
//   allocations astronaut.pgm SCRATCH_FOLDER CASCADE.xml
#include "fixtures.h"

#include <errno.h>
#include <malloc.h>

enum { LARGE = 64 << 10 };

static _Thread_local bool armed;
static size_t refused[4096], refusals;

static bool refuses(size_t size) {
    if (!armed || size < LARGE) return false;
    for (size_t i = 0; i < refusals; ++i) {
        if (refused[i] == size) return false;
    }
    CHECK(refusals < LENGTH(refused));
    refused[refusals++] = size;
    errno = ENOMEM;
    return true;
}

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);

void *malloc(size_t size) { return refuses(size) ? NULL : __libc_malloc(size); }
void *calloc(size_t count, size_t size) { return refuses(count * size) ? NULL : __libc_calloc(count, size); }
void *realloc(void *old, size_t size) {
    return size > malloc_usable_size(old) && refuses(size) ? NULL : __libc_realloc(old, size);
}

#define SURVIVES(call)                                                                                       \
    do {                                                                                                     \
        haarboost_status status;                                                                             \
        refusals = 0;                                                                                        \
        armed = true;                                                                                        \
        for (size_t before = 0; (status = (call)) == HAARBOOST_ERROR_OUT_OF_MEMORY; before = refusals)       \
            CHECK(refusals > before);                                                                        \
        armed = false;                                                                                       \
        OK(status);                                                                                          \
        total_refusals += refusals;                                                                          \
    } while (0)

static size_t total_refusals;
static haarboost_image photo;
static const char *cascade;

static void loading_and_saving(void) {
    haarboost_model *model, *copy;
    haarboost_bytes *bytes;
    SURVIVES(haarboost_model_load_face(&model));
    SURVIVES(haarboost_model_load(cascade, &model));
    SURVIVES(haarboost_model_with_min_contrast(model, 5, &copy));
    SURVIVES(haarboost_model_save(model, "model.xml", HAARBOOST_FORMAT_OPENCV_XML));
    SURVIVES(haarboost_model_save_bytes(model, HAARBOOST_FORMAT_JSON, &bytes));
    SURVIVES(haarboost_model_load_bytes(haarboost_bytes_data(bytes), haarboost_bytes_length(bytes), &copy));
    CHECK(same(detect(new_detector(copy, 1), photo), detect(new_detector(load_model(cascade), 1), photo)));
    CHECK(total_refusals > 0);
}

static haarboost_trainer *new_trainer(const char *options) {
    haarboost_trainer *trainer;
    haarboost_dataset *dataset = discs(&photo);
    SURVIVES(haarboost_dataset_add_scene(dataset, &photo, &HEAD, 1));
    SURVIVES(haarboost_dataset_add_positive(dataset, &photo));
    SURVIVES(haarboost_trainer_new(dataset, options, &trainer));
    return trainer;
}

static void detecting_a_crowd(void) {
    haarboost_model *weak;
    OK(haarboost_trainer_run(new_trainer("{\"rounds\": 1, \"threads\": 1}"), &weak));
    photo.orientation = HAARBOOST_ROTATE_90;
    const haarboost_detection *detections;
    size_t count, expected;
    OK(haarboost_detector_detect(new_detector(weak, 1), &photo, &detections, &expected));
    haarboost_detector *detector = new_detector(weak, 1);
    SURVIVES(haarboost_detector_detect(detector, &photo, &detections, &count));
    CHECK(count == expected && refusals > 0);

    OK(haarboost_detector_set_min_neighbors(detector, 0));
    OK(haarboost_detector_set_video_period(detector, 3));
    for (int frame = 0; frame < 2; ++frame)
        SURVIVES(haarboost_detector_detect(detector, &photo, &detections, &count));
    CHECK(count > LARGE / sizeof *detections);
    double margin;
    OK(haarboost_detector_release_memory(detector));
    SURVIVES(haarboost_detector_score(detector, &photo, &margin));
}

static void train_with(const char *options) {
    haarboost_trainer *trainer = new_trainer(options);
    haarboost_progress progress;
    haarboost_model *model, *unbroken;
    do SURVIVES(haarboost_trainer_step(trainer, &progress));
    while (!progress.stop);
    SURVIVES(haarboost_trainer_save_checkpoint(trainer, "checkpoint"));
    SURVIVES(haarboost_trainer_make_model(trainer, &model));
    OK(haarboost_trainer_run(new_trainer(options), &unbroken));
    CHECK(same_model(model, unbroken) && total_refusals > 0);
}

static void training_a_cascade(void) {
    train_with(
        "{\"stages\": 2, \"positives\": 20000, \"negatives\": 20000, \"max_trees\": 2, \"threads\": 1}");
}

static void training_exhaustively(void) {
    train_with("{\"rounds\": 2, \"search\": \"exhaustive\", \"learner\": \"three_node\", \"positives\": 100, "
               "\"negatives\": 100, \"threads\": 1}");
}

static void boosting_a_matrix(void) {
    enum { ROWS = 70000, COLUMNS = 2 };
    static double samples[ROWS * COLUMNS], margins[ROWS];
    static int32_t labels[ROWS];
    uint32_t random = 1;
    for (size_t i = 0; i < LENGTH(samples); ++i) samples[i] = next_random(&random);
    for (size_t i = 0; i < ROWS; ++i) labels[i] = samples[COLUMNS * i] > samples[COLUMNS * i + 1];
    const char *options = "{\"rounds\": 2, \"learner\": {\"cart\": 2}, \"validation_share\": 0.2, "
                          "\"weight_trim\": 0.9, \"threads\": 1}";
    haarboost_classifier *classifier;
    SURVIVES(haarboost_classifier_train(samples, ROWS, COLUMNS, labels, options, &classifier));
    SURVIVES(haarboost_classifier_predict(classifier, samples, ROWS, COLUMNS, margins));
    CHECK(total_refusals > 0);
}

int main(int argc, char **argv) {
    CHECK(argc == 4);
    photo = read_pgm(argv[1]);
    CHECK(chdir(argv[2]) == 0);
    cascade = argv[3];

    RUN(loading_and_saving);
    RUN(detecting_a_crowd);
    RUN(training_a_cascade);
    RUN(training_exhaustively);
    RUN(boosting_a_matrix);
    return failed_tests;
}
