// haarboost: fast training and detection with Haar-feature boosted cascades.
// Generated from src/ffi by cbindgen. These conventions hold for every call.
//
// Errors     A call that can fail returns a haarboost_status. On failure it writes no output, and
//            haarboost_last_error() says why. Nothing is printed, and no exception or panic escapes.
// Arguments  The handle comes first, then inputs, then outputs. A null pointer is an error, unless the call
//            says otherwise or it is a buffer of length 0. No pointer is kept after the call returns.
// Strings    Paths, options and messages are UTF-8 and end with a NUL.
// Handles    A call that writes a handle gives it to you, to pass to its _free call once, when no other
//            call is using it. Handles may be freed in any order and on any thread. _free(NULL) does nothing.
// Threads    Each type says what it allows. Worker threads start when first needed, are shared by handles
//            with the same thread count, and have ended when the last of those is freed (on Windows, soon
//            after). They never run your code. A forked child may use and free the handles that were idle when
//            it was forked. While a library is being loaded, in its constructors or DllMain, new threads cannot
//            run: a call made there waits a quarter of a second for them, then works alone.
// Stability  Later versions only add to this file. Treat a status that you do not know as a failure.

#ifndef HAARBOOST_H
#define HAARBOOST_H

#include <stddef.h>
#include <stdint.h>

// The version of this header. It rises when calls are added, so a program needs a library whose
// haarboost_abi_version() is at least this.
#define HAARBOOST_ABI_VERSION 1

// A saved model or a JSON text, in memory. It never changes, so any number of threads may read it.
typedef struct haarboost_bytes haarboost_bytes;

// Boosted trees over your own features, with no images involved. It never changes, so any number of threads
// may share it.
typedef struct haarboost_classifier haarboost_classifier;

// The images to train on. It copies what it is given, and a failed call adds nothing. Any number of threads
// may make trainers from it at once, but a call that overlaps an _add_ call gets HAARBOOST_ERROR_BUSY.
typedef struct haarboost_dataset haarboost_dataset;

// Finds a model's objects in images. It keeps its model alive, and owns its options, scratch memory and
// results. It serves one call at a time, from any thread; an overlapping call gets HAARBOOST_ERROR_BUSY.
// To detect on several threads at once, give each a detector of its own.
typedef struct haarboost_detector haarboost_detector;

// A trained cascade. It never changes, so any number of threads and detectors may share it.
typedef struct haarboost_model haarboost_model;

// One training run, which advances only when you call it. It keeps the images that its dataset had when it was
// made. It serves one call at a time, from any thread; an overlapping call gets HAARBOOST_ERROR_BUSY, except
// for haarboost_trainer_cancel(). A step that fails loses no finished step, and may be tried again.
typedef struct haarboost_trainer haarboost_trainer;

// HAARBOOST_OK, or one of the HAARBOOST_ERROR_ values.
typedef int32_t haarboost_status;

// A rectangle in a buffer's own columns and rows, row 0 first in memory, whatever its orientation.
typedef struct {
    // First column.
    uint32_t x;
    // First row.
    uint32_t y;
    // Columns.
    uint32_t width;
    // Rows.
    uint32_t height;
} haarboost_rect;

// The steps that make a buffer upright, joined with `|` and taken in this order: HAARBOOST_BOTTOM_UP, at most
// one HAARBOOST_ROTATE_ value, HAARBOOST_MIRROR.
typedef uint32_t haarboost_orientation;

// One of the HAARBOOST_FORMAT_ values: how a model is saved.
typedef uint32_t haarboost_model_format;

// One of the HAARBOOST_FEATURE_ values: what a model's trees measure.
typedef uint32_t haarboost_feature_kind;

// One of the HAARBOOST_PIXEL_ values: a pixel's bytes in memory order. Alpha is ignored.
typedef uint32_t haarboost_pixel_format;

// Your pixels, as they lie in memory. The library only reads them, and only during a call.
typedef struct {
    // The first byte of the first row in memory. Any alignment will do.
    const uint8_t *data;
    // The bytes that may be read from `data`. The last row needs no padding.
    size_t length;
    // Pixels in a row of the buffer.
    uint32_t width;
    // Rows in the buffer.
    uint32_t height;
    // Bytes from the start of one row to the start of the next.
    size_t stride;
    // The layout of a pixel.
    haarboost_pixel_format format;
    // What makes the buffer upright.
    haarboost_orientation orientation;
} haarboost_image;

// An object that was found.
typedef struct {
    // Where it lies in the buffer.
    haarboost_rect rect;
    // How many accepted windows were merged into it: OpenCV's numDetections.
    uint32_t neighbors;
    // The evidence for it. Higher is surer; compare scores only between detections of the same model.
    float score;
    // The highest last-stage sum among those windows: OpenCV's levelWeights.
    double level_weight;
} haarboost_detection;

// HAARBOOST_STOP_NONE, or why training has ended. Later versions may add reasons.
typedef uint32_t haarboost_stop_reason;

// How far training has come.
typedef struct {
    // Finished steps: the stages of a cascade, or the rounds of one strong classifier.
    uint32_t steps;
    // The most steps that the options allow.
    uint32_t step_limit;
    // Trees in the model so far.
    uint32_t trees;
    // Not 0 once training has ended.
    haarboost_stop_reason stop;
    // The share of positives that the model so far accepts.
    double hit_rate;
    // The share of background windows that it accepts.
    double false_alarm_rate;
    // The share of the latest step's samples that it gets wrong.
    double training_error;
} haarboost_progress;

// The call succeeded.
#define HAARBOOST_OK 0

// An argument or option is null, out of range, or past a documented limit.
#define HAARBOOST_ERROR_INVALID_ARGUMENT 1

// A model or checkpoint is damaged, or is not one.
#define HAARBOOST_ERROR_INVALID_MODEL 2

// The input is valid, but asks for something that the library does not do.
#define HAARBOOST_ERROR_UNSUPPORTED 3

// A file could not be read or written.
#define HAARBOOST_ERROR_IO 4

// Memory or threads ran out. The handle stays usable.
#define HAARBOOST_ERROR_OUT_OF_MEMORY 5

// Another thread is inside a call on this handle. Nothing was done.
#define HAARBOOST_ERROR_BUSY 6

// haarboost_trainer_cancel() stopped the call.
#define HAARBOOST_ERROR_CANCELLED 7

// The training data cannot give a model.
#define HAARBOOST_ERROR_TRAINING 8

// A bug in the library. Please report the message.
#define HAARBOOST_ERROR_INTERNAL 9

// One byte of brightness. The Y plane of NV12, NV21 and I420 is this.
#define HAARBOOST_PIXEL_GRAY 1

// Red, green, blue.
#define HAARBOOST_PIXEL_RGB 2

// Blue, green, red, as in OpenCV.
#define HAARBOOST_PIXEL_BGR 3

// Red, green, blue, alpha, as in Unity's Color32.
#define HAARBOOST_PIXEL_RGBA 4

// Blue, green, red, alpha.
#define HAARBOOST_PIXEL_BGRA 5

// The buffer is upright as it is.
#define HAARBOOST_UPRIGHT 0

// Turn the picture 90 degrees clockwise.
#define HAARBOOST_ROTATE_90 1

// Turn the picture 180 degrees.
#define HAARBOOST_ROTATE_180 2

// Turn the picture 270 degrees clockwise.
#define HAARBOOST_ROTATE_270 3

// Before turning, reverse the rows: the first in memory is the bottom one.
#define HAARBOOST_BOTTOM_UP 4

// After turning, swap left and right.
#define HAARBOOST_MIRROR 8

// OpenCV XML for a path that ends in ".xml", JSON for any other. Only for saving to a file.
#define HAARBOOST_FORMAT_FROM_PATH 0

// The library's own format, which holds every model as it is.
#define HAARBOOST_FORMAT_JSON 1

// A cascade that OpenCV loads. A model whose minimum contrast is not OpenCV's 10 is refused, because its
// results would change: accept that with haarboost_model_with_min_contrast().
#define HAARBOOST_FORMAT_OPENCV_XML 2

// Haar features, upright or tilted.
#define HAARBOOST_FEATURE_HAAR 0

// Local binary patterns.
#define HAARBOOST_FEATURE_LBP 1

// Training can go on.
#define HAARBOOST_STOP_NONE 0

// All the stages or rounds that the options allow are done.
#define HAARBOOST_STOP_STEP_LIMIT 1

// The false-alarm rate or training error that the options ask for is reached.
#define HAARBOOST_STOP_TARGET_REACHED 2

// The model makes too few mistakes on the backgrounds to learn from. More of them would improve it.
#define HAARBOOST_STOP_NEGATIVES_RAN_OUT 3

// Another step did not tell the remaining negatives from the positives.
#define HAARBOOST_STOP_NO_PROGRESS 4

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The HAARBOOST_ABI_VERSION that the library was built with.
uint32_t haarboost_abi_version(void);

// The library's release, such as "1.2.3". Do not free it.
const char *haarboost_version(void);

// Why this thread's latest failed call failed, or "" if none has. Never null. It is valid on this thread,
// until the next failure there.
const char *haarboost_last_error(void);

// The first byte, valid until the handle is freed; NULL for NULL. A NUL follows the last byte, so this is
// also a C string.
const uint8_t *haarboost_bytes_data(const haarboost_bytes *bytes);

// The number of bytes, without that NUL; 0 for NULL.
size_t haarboost_bytes_length(const haarboost_bytes *bytes);

// Frees the bytes.
void haarboost_bytes_free(haarboost_bytes *bytes);

// Where a rectangle of a `width` by `height` buffer lies in the upright picture, as you would draw it.
haarboost_status haarboost_rect_to_upright(const haarboost_rect *rect,
                                           uint32_t width,
                                           uint32_t height,
                                           haarboost_orientation orientation,
                                           haarboost_rect *upright);

// The reverse: where a rectangle of the upright picture lies in a `width` by `height` buffer.
haarboost_status haarboost_rect_to_buffer(const haarboost_rect *upright,
                                          uint32_t width,
                                          uint32_t height,
                                          haarboost_orientation orientation,
                                          haarboost_rect *rect);

// Loads a model file: our JSON, or an OpenCV cascade in the new or the old XML, told apart by content.
haarboost_status haarboost_model_load(const char *path, haarboost_model **model);

// Loads a model from the contents of such a file.
haarboost_status haarboost_model_load_bytes(const uint8_t *data, size_t length, haarboost_model **model);

// Loads the built-in model of frontal faces.
haarboost_status haarboost_model_load_face(haarboost_model **model);

// Saves the model. The file is replaced in one step, so a failure leaves the old one.
haarboost_status haarboost_model_save(const haarboost_model *model,
                                      const char *path,
                                      haarboost_model_format format);

// Saves the model to memory.
haarboost_status haarboost_model_save_bytes(const haarboost_model *model,
                                            haarboost_model_format format,
                                            haarboost_bytes **bytes);

// The size that the model was trained at, which is that of the smallest object that it finds.
haarboost_status haarboost_model_get_window(const haarboost_model *model, uint32_t *width, uint32_t *height);

// The number of stages that a window must pass.
haarboost_status haarboost_model_get_stage_count(const haarboost_model *model, uint32_t *count);

// Whether the model is Haar or LBP.
haarboost_status haarboost_model_get_feature_kind(const haarboost_model *model,
                                                  haarboost_feature_kind *feature_kind);

// The standard deviation, in gray levels, at or below which a Haar model rejects a window as too flat.
haarboost_status haarboost_model_get_min_contrast(const haarboost_model *model, float *contrast);

// A new model that differs only in its minimum contrast.
haarboost_status haarboost_model_with_min_contrast(const haarboost_model *model,
                                                   float contrast,
                                                   haarboost_model **copy);

// What `haar info` shows, as a JSON object. Later versions may add keys.
haarboost_status haarboost_model_describe(const haarboost_model *model, haarboost_bytes **json);

// Frees the handle. Detectors made from it go on working.
void haarboost_model_free(haarboost_model *model);

// A detector with OpenCV's default options, which the _set_ calls change. A refused value changes nothing.
haarboost_status haarboost_detector_new(const haarboost_model *model, haarboost_detector **detector);

// Finds the objects in an image. The `count` results belong to the detector, and are valid until the next
// call on it. They and their order are the same on any CPU and thread count. An image that is smaller than
// the model's window has none.
haarboost_status haarboost_detector_detect(haarboost_detector *detector,
                                           const haarboost_image *image,
                                           const haarboost_detection **detections,
                                           size_t *count);

// Judges one crop, resized to the model's window. The margin is the sum of the last stage reached less that
// stage's threshold: the model accepts the crop when it is 0 or more. It is -INFINITY for a crop that is too
// flat to judge. The detector's options play no part.
haarboost_status haarboost_detector_score(haarboost_detector *detector,
                                          const haarboost_image *image,
                                          double *margin);

// The ratio of each size searched to the one before; above 1. Larger is faster and finds less. Default 1.1.
haarboost_status haarboost_detector_set_scale_factor(haarboost_detector *detector, double factor);

// Keeps an object only if more than this many windows agree on it. 0 returns every accepted window,
// ungrouped. Default 3.
haarboost_status haarboost_detector_set_min_neighbors(haarboost_detector *detector, uint32_t neighbors);

// The smallest object to look for, measured in the upright picture. Default 0 by 0. As in OpenCV, if no
// size searched lies between this and the largest, the one nearest to this is searched.
haarboost_status haarboost_detector_set_min_size(haarboost_detector *detector,
                                                 uint32_t width,
                                                 uint32_t height);

// The largest object to look for, measured in the upright picture. No limit if either is 0, the default.
haarboost_status haarboost_detector_set_max_size(haarboost_detector *detector,
                                                 uint32_t width,
                                                 uint32_t height);

// Searches only the part of each image inside this rectangle. Results stay in the whole buffer's columns and
// rows. NULL, the default, searches everything.
haarboost_status haarboost_detector_set_region(haarboost_detector *detector, const haarboost_rect *region);

// How many threads search, the caller's included, so 1 starts none. 0, the default, means one for each core.
haarboost_status haarboost_detector_set_threads(haarboost_detector *detector, uint32_t threads);

// If not 0, equalises the histogram first, as cv::equalizeHist does. Your pixels stay as they are. Default 0.
haarboost_status haarboost_detector_set_equalize(haarboost_detector *detector, int32_t enabled);

// If not 0, returns only the largest object, searching from large to small and stopping early. Default 0.
haarboost_status haarboost_detector_set_largest_only(haarboost_detector *detector, int32_t enabled);

// Video mode: each call searches near the previous frame's objects, and the full search is spread over this
// many frames, within which a new object is found. 0, the default, or 1 searches each frame in full.
haarboost_status haarboost_detector_set_video_period(haarboost_detector *detector, uint32_t frames);

// Forgets the frames that video mode has seen, as after a cut or a change of camera. The options stay.
haarboost_status haarboost_detector_reset(haarboost_detector *detector);

// Gives back the scratch memory, which has grown to fit the largest image so far, and the hold on worker
// threads. It also resets video mode. The options stay.
haarboost_status haarboost_detector_release_memory(haarboost_detector *detector);

// Frees the detector and its results.
void haarboost_detector_free(haarboost_detector *detector);

// An empty dataset for a model whose window is `width` by `height`, such as 24 by 24.
haarboost_status haarboost_dataset_new(uint32_t width, uint32_t height, haarboost_dataset **dataset);

// Adds a crop of the object. It may have any size, and is resized to the window.
haarboost_status haarboost_dataset_add_positive(haarboost_dataset *dataset, const haarboost_image *image);

// Adds a crop that is not the object. It may have any size, and is resized to the window.
haarboost_status haarboost_dataset_add_negative(haarboost_dataset *dataset, const haarboost_image *image);

// Adds a whole picture without the object, no smaller than the window. Training searches it for mistakes.
haarboost_status haarboost_dataset_add_background(haarboost_dataset *dataset, const haarboost_image *image);

// Adds a picture with a box on every object in it. The boxes become positives, and the rest background.
haarboost_status haarboost_dataset_add_scene(haarboost_dataset *dataset,
                                             const haarboost_image *image,
                                             const haarboost_rect *boxes,
                                             size_t count);

// Adds only the boxes of a picture, as positives: for a picture in which some objects have no box.
haarboost_status haarboost_dataset_add_objects(haarboost_dataset *dataset,
                                               const haarboost_image *image,
                                               const haarboost_rect *boxes,
                                               size_t count);

// How much it holds. A scene counts as a background, and each of its boxes as a positive.
haarboost_status haarboost_dataset_get_counts(const haarboost_dataset *dataset,
                                              size_t *positives,
                                              size_t *negatives,
                                              size_t *backgrounds);

// Frees the handle. Trainers made from it go on working.
void haarboost_dataset_free(haarboost_dataset *dataset);

// Prepares to train. `options` is a JSON object such as {"stages": 12} (docs/training.md), or NULL for the
// defaults. An unknown key is an error.
haarboost_status haarboost_trainer_new(const haarboost_dataset *dataset,
                                       const char *options,
                                       haarboost_trainer **trainer);

// Goes on from a checkpoint file, to the model that an unbroken run gives. Other images or options than the
// checkpoint's are refused, but the threads and the number of stages or rounds may change.
haarboost_status haarboost_trainer_resume(const haarboost_dataset *dataset,
                                          const char *options,
                                          const char *path,
                                          haarboost_trainer **trainer);

// Trains to the end, and gives you the model.
haarboost_status haarboost_trainer_run(haarboost_trainer *trainer, haarboost_model **model);

// Trains one step. Call it until `progress->stop` is not 0; after that it does nothing.
haarboost_status haarboost_trainer_step(haarboost_trainer *trainer, haarboost_progress *progress);

// Makes the running _step or _run call, or else the next one, return HAARBOOST_ERROR_CANCELLED within about a
// second. Later calls go on training. Any thread may call this at any time, until the trainer is freed.
haarboost_status haarboost_trainer_cancel(haarboost_trainer *trainer);

// The progress so far, without taking a step.
haarboost_status haarboost_trainer_get_progress(const haarboost_trainer *trainer,
                                                haarboost_progress *progress);

// The progress in full, with the latest step's own counts and rates, as a JSON object. Later versions may add keys.
haarboost_status haarboost_trainer_describe(const haarboost_trainer *trainer,
                                            haarboost_bytes **json);

// Gives you a model of the finished steps. Before the first it fails with HAARBOOST_ERROR_TRAINING.
haarboost_status haarboost_trainer_make_model(const haarboost_trainer *trainer, haarboost_model **model);

// Saves the finished steps for haarboost_trainer_resume(). The file is replaced in one step, so a failure leaves
// the old one.
haarboost_status haarboost_trainer_save_checkpoint(const haarboost_trainer *trainer,
                                                   const char *path);

// Frees the trainer. To end a run on another thread, cancel it and wait for that call to return first.
void haarboost_trainer_free(haarboost_trainer *trainer);

// Trains on `rows` samples of `columns` features each, stored row after row. There are `rows` labels: 1 for
// positive, and 0 or -1 for negative. `options` is a JSON object (docs/algorithms.md), or NULL for the defaults.
haarboost_status haarboost_classifier_train(const double *samples,
                                            size_t rows,
                                            size_t columns,
                                            const int32_t *labels,
                                            const char *options,
                                            haarboost_classifier **classifier);

// Loads a file that haarboost_classifier_save() wrote.
haarboost_status haarboost_classifier_load(const char *path, haarboost_classifier **classifier);

// Loads a classifier from the contents of such a file.
haarboost_status haarboost_classifier_load_bytes(const uint8_t *data,
                                                 size_t length,
                                                 haarboost_classifier **classifier);

// Saves the classifier as JSON. The file is replaced in one step, so a failure leaves the old one.
haarboost_status haarboost_classifier_save(const haarboost_classifier *classifier, const char *path);

// Saves the classifier to memory.
haarboost_status haarboost_classifier_save_bytes(const haarboost_classifier *classifier,
                                                 haarboost_bytes **bytes);

// Writes one margin for each of the `rows` samples. The prediction is positive where the margin is 0 or more.
haarboost_status haarboost_classifier_predict(const haarboost_classifier *classifier,
                                              const double *samples,
                                              size_t rows,
                                              size_t columns,
                                              double *margins);

// The number of columns that it was trained on, and needs.
haarboost_status haarboost_classifier_get_feature_count(const haarboost_classifier *classifier,
                                                        size_t *count);

// The training error after each of its `rounds` rounds. The array belongs to the classifier.
haarboost_status haarboost_classifier_get_training_errors(const haarboost_classifier *classifier,
                                                          const double **errors,
                                                          size_t *rounds);

// Frees the classifier.
void haarboost_classifier_free(haarboost_classifier *classifier);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* HAARBOOST_H */
