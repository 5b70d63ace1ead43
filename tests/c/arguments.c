// Every call refuses bad arguments with a status and a message that names the cause, and writes no output.
//
//   arguments astronaut.pgm SCRATCH_FOLDER
#include "fixtures.h"

#include <math.h>

#define INVALID(call, text) (FAILS(call, HAARBOOST_ERROR_INVALID_ARGUMENT, text), CHECK(is_unwritten()))
#define NEEDS(name, call) INVALID(call, #name " is null")

static haarboost_image photo, head;
static haarboost_model *model;
static haarboost_detector *detector;
static haarboost_dataset *dataset;
static haarboost_trainer *trainer;
static haarboost_classifier *classifier;

static const char OPTIONS[] = "{\"rounds\": 9, \"positives\": 100, \"negatives\": 100, \"threads\": 1}";
static const double SAMPLES[] = {1, 5, 2, 6, 8, 5, 9, 6};
static const int32_t LABELS[] = {1, 1, 0, 0};
static const uint8_t TEXT[] = "hello";

// Where the outputs of every refused call would go.
static struct {
    haarboost_model *model;
    haarboost_detector *detector;
    haarboost_dataset *dataset;
    haarboost_trainer *trainer;
    haarboost_classifier *classifier;
    haarboost_bytes *bytes;
    const haarboost_detection *detections;
    const double *errors;
    haarboost_progress progress;
    haarboost_rect rect;
    double margins[4];
    size_t count;
    uint32_t number;
    float contrast;
} out, unwritten;

static bool is_unwritten(void) { return memcmp(&out, &unwritten, sizeof out) == 0; }

static void null_is_nothing_to_free_or_read(void) {
    haarboost_bytes_free(NULL);
    haarboost_model_free(NULL);
    haarboost_detector_free(NULL);
    haarboost_dataset_free(NULL);
    haarboost_trainer_free(NULL);
    haarboost_classifier_free(NULL);
    CHECK(!haarboost_bytes_data(NULL) && haarboost_bytes_length(NULL) == 0);
    CHECK(haarboost_abi_version() == HAARBOOST_ABI_VERSION && strchr(haarboost_version(), '.'));
}

static void rectangles(void) {
    NEEDS(rect, haarboost_rect_to_upright(NULL, 9, 9, 0, &out.rect));
    NEEDS(upright, haarboost_rect_to_upright(&HEAD, 9, 9, 0, NULL));
    NEEDS(upright, haarboost_rect_to_buffer(NULL, 9, 9, 0, &out.rect));
    NEEDS(rect, haarboost_rect_to_buffer(&HEAD, 9, 9, 0, NULL));
    INVALID(haarboost_rect_to_upright(&HEAD, 512, 512, 90, &out.rect), "orientation");
    INVALID(haarboost_rect_to_buffer(&HEAD, 512, 512, 90, &out.rect), "orientation");
}

static void models(void) {
    NEEDS(path, haarboost_model_load(NULL, &out.model));
    NEEDS(model, haarboost_model_load("a", NULL));
    INVALID(haarboost_model_load("caf\xe9.xml", &out.model), "UTF-8");
    FAILS(haarboost_model_load("missing.xml", &out.model), HAARBOOST_ERROR_IO, "missing.xml");
    NEEDS(data, haarboost_model_load_bytes(NULL, 5, &out.model));
    NEEDS(model, haarboost_model_load_bytes(TEXT, 5, NULL));
    INVALID(haarboost_model_load_bytes(TEXT, SIZE_MAX, &out.model), "length");
    FAILS(haarboost_model_load_bytes(NULL, 0, &out.model), HAARBOOST_ERROR_INVALID_MODEL, "empty");
    FAILS(haarboost_model_load_bytes(TEXT, 5, &out.model), HAARBOOST_ERROR_INVALID_MODEL, "not a model");
    NEEDS(model, haarboost_model_load_face(NULL));

    NEEDS(model, haarboost_model_save(NULL, "a", HAARBOOST_FORMAT_JSON));
    NEEDS(path, haarboost_model_save(model, NULL, HAARBOOST_FORMAT_JSON));
    INVALID(haarboost_model_save(model, "a", 3), "format");
    FAILS(haarboost_model_save(model, "missing/a", HAARBOOST_FORMAT_JSON), HAARBOOST_ERROR_IO, "missing/a");
    NEEDS(model, haarboost_model_save_bytes(NULL, HAARBOOST_FORMAT_JSON, &out.bytes));
    NEEDS(bytes, haarboost_model_save_bytes(model, HAARBOOST_FORMAT_JSON, NULL));
    INVALID(haarboost_model_save_bytes(model, HAARBOOST_FORMAT_FROM_PATH, &out.bytes), "format");

    NEEDS(model, haarboost_model_get_window(NULL, &out.number, &out.number));
    NEEDS(width, haarboost_model_get_window(model, NULL, &out.number));
    NEEDS(height, haarboost_model_get_window(model, &out.number, NULL));
    NEEDS(model, haarboost_model_get_stage_count(NULL, &out.number));
    NEEDS(count, haarboost_model_get_stage_count(model, NULL));
    NEEDS(model, haarboost_model_get_feature_kind(NULL, &out.number));
    NEEDS(feature_kind, haarboost_model_get_feature_kind(model, NULL));
    NEEDS(model, haarboost_model_get_min_contrast(NULL, &out.contrast));
    NEEDS(contrast, haarboost_model_get_min_contrast(model, NULL));
    NEEDS(model, haarboost_model_describe(NULL, &out.bytes));
    NEEDS(json, haarboost_model_describe(model, NULL));

    NEEDS(model, haarboost_model_with_min_contrast(NULL, 10, &out.model));
    NEEDS(copy, haarboost_model_with_min_contrast(model, 10, NULL));
    INVALID(haarboost_model_with_min_contrast(model, NAN, &out.model), "contrast");
    haarboost_model *dim;
    OK(haarboost_model_with_min_contrast(model, 3, &dim));
    FAILS(haarboost_model_save(dim, "a.xml", HAARBOOST_FORMAT_FROM_PATH), HAARBOOST_ERROR_UNSUPPORTED,
          "contrast");
    CHECK(access("a", F_OK) != 0 && access("a.xml", F_OK) != 0);
}

static void every_call_refuses(const haarboost_image *image, const char *text) {
    INVALID(haarboost_detector_detect(detector, image, &out.detections, &out.count), text);
    INVALID(haarboost_detector_score(detector, image, out.margins), text);
    INVALID(haarboost_dataset_add_positive(dataset, image), text);
    INVALID(haarboost_dataset_add_negative(dataset, image), text);
    INVALID(haarboost_dataset_add_background(dataset, image), text);
    INVALID(haarboost_dataset_add_scene(dataset, image, &HEAD, 1), text);
    INVALID(haarboost_dataset_add_objects(dataset, image, &HEAD, 1), text);
}

#define REFUSED_WITH(field, value, text)                                                                     \
    do {                                                                                                     \
        haarboost_image image = photo;                                                                       \
        image.field = value;                                                                                 \
        every_call_refuses(&image, text);                                                                    \
    } while (0)

static void images(void) {
    every_call_refuses(NULL, "image is null");
    REFUSED_WITH(data, NULL, "image.data is null");
    REFUSED_WITH(length, 0, "length");
    REFUSED_WITH(length, photo.length - 1, "length");
    REFUSED_WITH(length, SIZE_MAX, "length");
    REFUSED_WITH(width, 0, "empty");
    REFUSED_WITH(height, 0, "empty");
    REFUSED_WITH(width, UINT32_MAX, "limit");
    REFUSED_WITH(height, UINT32_MAX, "limit");
    REFUSED_WITH(stride, 0, "stride");
    REFUSED_WITH(stride, photo.width - 1, "stride");
    REFUSED_WITH(stride, (size_t)-512, "stride");
    REFUSED_WITH(stride, SIZE_MAX / 2 + 1, "stride");
    REFUSED_WITH(format, 0, "format");
    REFUSED_WITH(format, 6, "format");
    REFUSED_WITH(format, HAARBOOST_PIXEL_RGB, "stride");
    REFUSED_WITH(orientation, 90, "orientation");
}

static void detectors(void) {
    const results expected = detect(detector, head);
    NEEDS(model, haarboost_detector_new(NULL, &out.detector));
    NEEDS(detector, haarboost_detector_new(model, NULL));
    NEEDS(detector, haarboost_detector_detect(NULL, &head, &out.detections, &out.count));
    NEEDS(detections, haarboost_detector_detect(detector, &head, NULL, &out.count));
    NEEDS(count, haarboost_detector_detect(detector, &head, &out.detections, NULL));
    NEEDS(detector, haarboost_detector_score(NULL, &head, out.margins));
    NEEDS(margin, haarboost_detector_score(detector, &head, NULL));
    NEEDS(detector, haarboost_detector_set_scale_factor(NULL, 2));
    NEEDS(detector, haarboost_detector_set_min_neighbors(NULL, 2));
    NEEDS(detector, haarboost_detector_set_min_size(NULL, 2, 2));
    NEEDS(detector, haarboost_detector_set_max_size(NULL, 2, 2));
    NEEDS(detector, haarboost_detector_set_region(NULL, &HEAD));
    NEEDS(detector, haarboost_detector_set_threads(NULL, 2));
    NEEDS(detector, haarboost_detector_set_equalize(NULL, 1));
    NEEDS(detector, haarboost_detector_set_largest_only(NULL, 1));
    NEEDS(detector, haarboost_detector_set_video_period(NULL, 2));
    NEEDS(detector, haarboost_detector_reset(NULL));
    NEEDS(detector, haarboost_detector_release_memory(NULL));

    const double factors[] = {1, 0, -2, NAN, INFINITY};
    for (size_t i = 0; i < LENGTH(factors); ++i)
        INVALID(haarboost_detector_set_scale_factor(detector, factors[i]), "scale factor");
    INVALID(haarboost_detector_set_threads(detector, UINT32_MAX), "threads");
    INVALID(haarboost_detector_set_region(detector, &(haarboost_rect){5, 5, 0, 9}), "region");
    INVALID(haarboost_detector_set_region(detector, (const haarboost_rect *)((uintptr_t)&HEAD + 1)), "aligned");
    CHECK(expected.count == 1 && same(detect(detector, head), expected));

    OK(haarboost_detector_set_scale_factor(detector, 1 + 1e-12));
    INVALID(haarboost_detector_detect(detector, &head, &out.detections, &out.count), "scale factor");
}

// These are odd, but not errors.
static void extreme_options(void) {
    const uint32_t most = UINT32_MAX;
    CHECK(detect(detector, crop(photo, (haarboost_rect){0, 0, 5, 500})).count == 0);
    OK(haarboost_detector_set_region(detector, &(haarboost_rect){most, most, most, most}));
    CHECK(detect(detector, head).count == 0);
    OK(haarboost_detector_set_region(detector, &(haarboost_rect){1, 1, most, most}));
    OK(haarboost_detector_set_max_size(detector, most, most));
    OK(haarboost_detector_set_video_period(detector, most));
    CHECK(detect(detector, head).count == 1 && detect(detector, head).count == 1);
    OK(haarboost_detector_set_min_neighbors(detector, most));
    CHECK(detect(detector, head).count == 0);
    OK(haarboost_detector_set_min_size(detector, most, most));
    OK(haarboost_detector_set_scale_factor(detector, 1e308));
    CHECK(detect(detector, head).count == 0);

    static const uint8_t flat[24 * 24];
    const haarboost_image black = gray_image(flat, 24, 24);
    double margin;
    OK(haarboost_detector_score(detector, &black, &margin));
    CHECK(margin == -INFINITY);
}

static void datasets(void) {
    NEEDS(dataset, haarboost_dataset_new(24, 24, NULL));
    INVALID(haarboost_dataset_new(0, 24, &out.dataset), "window");
    INVALID(haarboost_dataset_new(24, UINT32_MAX, &out.dataset), "window");
    NEEDS(dataset, haarboost_dataset_add_positive(NULL, &head));
    NEEDS(dataset, haarboost_dataset_add_negative(NULL, &head));
    NEEDS(dataset, haarboost_dataset_add_background(NULL, &head));
    NEEDS(dataset, haarboost_dataset_add_scene(NULL, &photo, &HEAD, 1));
    NEEDS(dataset, haarboost_dataset_add_objects(NULL, &photo, &HEAD, 1));
    NEEDS(boxes, haarboost_dataset_add_scene(dataset, &photo, NULL, 1));
    NEEDS(boxes, haarboost_dataset_add_objects(dataset, &photo, NULL, 1));
    INVALID(haarboost_dataset_add_scene(dataset, &photo, &HEAD, SIZE_MAX / 2), "length");
    const haarboost_rect boxes[] = {HEAD, {UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX}};
    INVALID(haarboost_dataset_add_scene(dataset, &photo, boxes, 2), "box");
    NEEDS(dataset, haarboost_dataset_get_counts(NULL, &out.count, &out.count, &out.count));
    NEEDS(positives, haarboost_dataset_get_counts(dataset, NULL, &out.count, &out.count));
    NEEDS(negatives, haarboost_dataset_get_counts(dataset, &out.count, NULL, &out.count));
    NEEDS(backgrounds, haarboost_dataset_get_counts(dataset, &out.count, &out.count, NULL));

    size_t positives, negatives, backgrounds;
    OK(haarboost_dataset_add_scene(dataset, &photo, NULL, 0));
    OK(haarboost_dataset_get_counts(dataset, &positives, &negatives, &backgrounds));
    CHECK(positives == 100 && negatives == 0 && backgrounds == 2);
}

static void trainers(void) {
    NEEDS(dataset, haarboost_trainer_new(NULL, NULL, &out.trainer));
    NEEDS(trainer, haarboost_trainer_new(dataset, NULL, NULL));
    INVALID(haarboost_trainer_new(dataset, "{\"stage\": 3}", &out.trainer), "stage");
    INVALID(haarboost_trainer_new(dataset, "{\"hit_rate\": 2}", &out.trainer), "hit");
    INVALID(haarboost_trainer_new(dataset, "{", &out.trainer), "options");
    INVALID(haarboost_trainer_new(dataset, "\xff", &out.trainer), "UTF-8");
    haarboost_dataset *empty;
    OK(haarboost_dataset_new(24, 24, &empty));
    FAILS(haarboost_trainer_new(empty, NULL, &out.trainer), HAARBOOST_ERROR_TRAINING, "positive");

    NEEDS(trainer, haarboost_trainer_run(NULL, &out.model));
    NEEDS(model, haarboost_trainer_run(trainer, NULL));
    NEEDS(trainer, haarboost_trainer_step(NULL, &out.progress));
    NEEDS(progress, haarboost_trainer_step(trainer, NULL));
    NEEDS(trainer, haarboost_trainer_cancel(NULL));
    NEEDS(trainer, haarboost_trainer_get_progress(NULL, &out.progress));
    NEEDS(progress, haarboost_trainer_get_progress(trainer, NULL));
    NEEDS(trainer, haarboost_trainer_describe(NULL, &out.bytes));
    NEEDS(json, haarboost_trainer_describe(trainer, NULL));
    NEEDS(trainer, haarboost_trainer_make_model(NULL, &out.model));
    NEEDS(model, haarboost_trainer_make_model(trainer, NULL));
    FAILS(haarboost_trainer_make_model(trainer, &out.model), HAARBOOST_ERROR_TRAINING, "");
    NEEDS(trainer, haarboost_trainer_save_checkpoint(NULL, "run"));
    NEEDS(path, haarboost_trainer_save_checkpoint(trainer, NULL));
    FAILS(haarboost_trainer_save_checkpoint(trainer, "missing/run"), HAARBOOST_ERROR_IO, "missing/run");

    OK(haarboost_trainer_save_checkpoint(trainer, "run"));
    NEEDS(dataset, haarboost_trainer_resume(NULL, OPTIONS, "run", &out.trainer));
    NEEDS(path, haarboost_trainer_resume(dataset, OPTIONS, NULL, &out.trainer));
    NEEDS(trainer, haarboost_trainer_resume(dataset, OPTIONS, "run", NULL));
    INVALID(haarboost_trainer_resume(dataset, NULL, "run", &out.trainer), "");
    FAILS(haarboost_trainer_resume(dataset, OPTIONS, "missing", &out.trainer), HAARBOOST_ERROR_IO, "missing");
    CHECK(is_unwritten());
}

static void classifiers(void) {
    NEEDS(samples, haarboost_classifier_train(NULL, 4, 2, LABELS, NULL, &out.classifier));
    NEEDS(labels, haarboost_classifier_train(SAMPLES, 4, 2, NULL, NULL, &out.classifier));
    NEEDS(classifier, haarboost_classifier_train(SAMPLES, 4, 2, LABELS, NULL, NULL));
    INVALID(haarboost_classifier_train(SAMPLES, SIZE_MAX / 2 + 1, 2, LABELS, NULL, &out.classifier), "rows");
    INVALID(haarboost_classifier_train(SAMPLES, 4, SIZE_MAX / 8, LABELS, NULL, &out.classifier), "length");
    INVALID(haarboost_classifier_train(SAMPLES, 0, SIZE_MAX, LABELS, NULL, &out.classifier), "columns");
    INVALID(haarboost_classifier_train(SAMPLES, 4, 2, LABELS, "{\"round\": 3}", &out.classifier), "round");
    INVALID(haarboost_classifier_train(SAMPLES, 2, 2, (int32_t[]){1, 2}, NULL, &out.classifier), "label");
    INVALID(haarboost_classifier_train((double[]){1, NAN}, 2, 1, LABELS + 1, NULL, &out.classifier), "NaN");
    INVALID(haarboost_classifier_train((const double *)((uintptr_t)SAMPLES + 1), 2, 2, LABELS, NULL,
                                       &out.classifier),
            "aligned");

    NEEDS(path, haarboost_classifier_load(NULL, &out.classifier));
    NEEDS(classifier, haarboost_classifier_load("a", NULL));
    FAILS(haarboost_classifier_load("missing", &out.classifier), HAARBOOST_ERROR_IO, "missing");
    NEEDS(data, haarboost_classifier_load_bytes(NULL, 5, &out.classifier));
    NEEDS(classifier, haarboost_classifier_load_bytes(TEXT, 5, NULL));
    FAILS(haarboost_classifier_load_bytes(TEXT, 5, &out.classifier), HAARBOOST_ERROR_INVALID_MODEL, "");
    NEEDS(classifier, haarboost_classifier_save(NULL, "a"));
    NEEDS(path, haarboost_classifier_save(classifier, NULL));
    NEEDS(classifier, haarboost_classifier_save_bytes(NULL, &out.bytes));
    NEEDS(bytes, haarboost_classifier_save_bytes(classifier, NULL));

    NEEDS(classifier, haarboost_classifier_predict(NULL, SAMPLES, 4, 2, out.margins));
    NEEDS(samples, haarboost_classifier_predict(classifier, NULL, 4, 2, out.margins));
    NEEDS(margins, haarboost_classifier_predict(classifier, SAMPLES, 4, 2, NULL));
    INVALID(haarboost_classifier_predict(classifier, SAMPLES, 2, 4, out.margins), "");
    OK(haarboost_classifier_predict(classifier, NULL, 0, 2, NULL));
    NEEDS(classifier, haarboost_classifier_get_feature_count(NULL, &out.count));
    NEEDS(count, haarboost_classifier_get_feature_count(classifier, NULL));
    NEEDS(classifier, haarboost_classifier_get_training_errors(NULL, &out.errors, &out.count));
    NEEDS(errors, haarboost_classifier_get_training_errors(classifier, NULL, &out.count));
    NEEDS(rounds, haarboost_classifier_get_training_errors(classifier, &out.errors, NULL));
}

int main(int argc, char **argv) {
    CHECK(argc == 3);
    photo = read_pgm(argv[1]);
    head = crop(photo, HEAD);
    CHECK(chdir(argv[2]) == 0);
    memset(&out, 0x55, sizeof out);
    memset(&unwritten, 0x55, sizeof out);
    OK(haarboost_model_load_face(&model));
    detector = new_detector(model, 1);
    dataset = discs(&photo);
    OK(haarboost_trainer_new(dataset, OPTIONS, &trainer));
    OK(haarboost_classifier_train(SAMPLES, 4, 2, LABELS, NULL, &classifier));

    RUN(null_is_nothing_to_free_or_read);
    RUN(rectangles);
    RUN(models);
    RUN(images);
    RUN(detectors);
    RUN(extreme_options);
    RUN(datasets);
    RUN(trainers);
    RUN(classifiers);
    return failed_tests;
}
