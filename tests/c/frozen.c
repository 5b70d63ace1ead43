// The ABI as programs already built against it rely on it. Only ever add to this file: a line that stops
// compiling or linking is a break. It is compiled as C and as C++.
#include <haarboost.h>

#include <assert.h>

#ifdef __cplusplus
#define HAS_TYPE(value, type) std::is_same_v<decltype(value), type>
#include <type_traits>
#else
#define HAS_TYPE(value, type) _Generic(value, type: 1, default: 0)
#endif

#define FROZEN(condition) static_assert(condition, #condition)
#define FIELD(record, field, offset, type)                                                                   \
    FROZEN(offsetof(record, field) == offset && HAS_TYPE(((record *)0)->field, type))
// Taking the address makes the linker look for the symbol.
#define FUNCTION(result, name, ...)                                                                          \
    FROZEN(HAS_TYPE(&name, result (*)(__VA_ARGS__)));                                                        \
    result (*frozen_##name)(__VA_ARGS__) = name

FROZEN(HAS_TYPE((haarboost_status)0, int32_t));
FROZEN(HAS_TYPE((haarboost_orientation)0, uint32_t));
FROZEN(HAS_TYPE((haarboost_model_format)0, uint32_t));
FROZEN(HAS_TYPE((haarboost_feature_kind)0, uint32_t));
FROZEN(HAS_TYPE((haarboost_pixel_format)0, uint32_t));
FROZEN(HAS_TYPE((haarboost_stop_reason)0, uint32_t));

FROZEN(HAARBOOST_ABI_VERSION >= 1);

FROZEN(HAARBOOST_OK == 0);
FROZEN(HAARBOOST_ERROR_INVALID_ARGUMENT == 1);
FROZEN(HAARBOOST_ERROR_INVALID_MODEL == 2);
FROZEN(HAARBOOST_ERROR_UNSUPPORTED == 3);
FROZEN(HAARBOOST_ERROR_IO == 4);
FROZEN(HAARBOOST_ERROR_OUT_OF_MEMORY == 5);
FROZEN(HAARBOOST_ERROR_BUSY == 6);
FROZEN(HAARBOOST_ERROR_CANCELLED == 7);
FROZEN(HAARBOOST_ERROR_TRAINING == 8);
FROZEN(HAARBOOST_ERROR_INTERNAL == 9);

FROZEN(HAARBOOST_PIXEL_GRAY == 1);
FROZEN(HAARBOOST_PIXEL_RGB == 2);
FROZEN(HAARBOOST_PIXEL_BGR == 3);
FROZEN(HAARBOOST_PIXEL_RGBA == 4);
FROZEN(HAARBOOST_PIXEL_BGRA == 5);

FROZEN(HAARBOOST_UPRIGHT == 0);
FROZEN(HAARBOOST_ROTATE_90 == 1);
FROZEN(HAARBOOST_ROTATE_180 == 2);
FROZEN(HAARBOOST_ROTATE_270 == 3);
FROZEN(HAARBOOST_BOTTOM_UP == 4);
FROZEN(HAARBOOST_MIRROR == 8);

FROZEN(HAARBOOST_FORMAT_FROM_PATH == 0);
FROZEN(HAARBOOST_FORMAT_JSON == 1);
FROZEN(HAARBOOST_FORMAT_OPENCV_XML == 2);

FROZEN(HAARBOOST_FEATURE_HAAR == 0);
FROZEN(HAARBOOST_FEATURE_LBP == 1);

FROZEN(HAARBOOST_STOP_NONE == 0);
FROZEN(HAARBOOST_STOP_STEP_LIMIT == 1);
FROZEN(HAARBOOST_STOP_TARGET_REACHED == 2);
FROZEN(HAARBOOST_STOP_NEGATIVES_RAN_OUT == 3);
FROZEN(HAARBOOST_STOP_NO_PROGRESS == 4);

enum { WORD = sizeof(size_t) };

FROZEN(sizeof(haarboost_rect) == 16);
FIELD(haarboost_rect, x, 0, uint32_t);
FIELD(haarboost_rect, y, 4, uint32_t);
FIELD(haarboost_rect, width, 8, uint32_t);
FIELD(haarboost_rect, height, 12, uint32_t);

FROZEN(sizeof(haarboost_image) == 3 * WORD + 16);
FIELD(haarboost_image, data, 0, const uint8_t *);
FIELD(haarboost_image, length, WORD, size_t);
FIELD(haarboost_image, width, 2 * WORD, uint32_t);
FIELD(haarboost_image, height, 2 * WORD + 4, uint32_t);
FIELD(haarboost_image, stride, 2 * WORD + 8, size_t);
FIELD(haarboost_image, format, 3 * WORD + 8, haarboost_pixel_format);
FIELD(haarboost_image, orientation, 3 * WORD + 12, haarboost_orientation);

FROZEN(sizeof(haarboost_detection) == 32);
FIELD(haarboost_detection, rect, 0, haarboost_rect);
FIELD(haarboost_detection, neighbors, 16, uint32_t);
FIELD(haarboost_detection, score, 20, float);
FIELD(haarboost_detection, level_weight, 24, double);

FROZEN(sizeof(haarboost_progress) == 40);
FIELD(haarboost_progress, steps, 0, uint32_t);
FIELD(haarboost_progress, step_limit, 4, uint32_t);
FIELD(haarboost_progress, trees, 8, uint32_t);
FIELD(haarboost_progress, stop, 12, haarboost_stop_reason);
FIELD(haarboost_progress, hit_rate, 16, double);
FIELD(haarboost_progress, false_alarm_rate, 24, double);
FIELD(haarboost_progress, training_error, 32, double);

FUNCTION(uint32_t, haarboost_abi_version, void);
FUNCTION(const char *, haarboost_version, void);
FUNCTION(const char *, haarboost_last_error, void);

FUNCTION(const uint8_t *, haarboost_bytes_data, const haarboost_bytes *);
FUNCTION(size_t, haarboost_bytes_length, const haarboost_bytes *);
FUNCTION(void, haarboost_bytes_free, haarboost_bytes *);

FUNCTION(haarboost_status, haarboost_rect_to_upright, const haarboost_rect *, uint32_t, uint32_t,
         haarboost_orientation, haarboost_rect *);
FUNCTION(haarboost_status, haarboost_rect_to_buffer, const haarboost_rect *, uint32_t, uint32_t,
         haarboost_orientation, haarboost_rect *);

FUNCTION(haarboost_status, haarboost_model_load, const char *, haarboost_model **);
FUNCTION(haarboost_status, haarboost_model_load_bytes, const uint8_t *, size_t, haarboost_model **);
FUNCTION(haarboost_status, haarboost_model_load_face, haarboost_model **);
FUNCTION(haarboost_status, haarboost_model_save, const haarboost_model *, const char *, haarboost_model_format);
FUNCTION(haarboost_status, haarboost_model_save_bytes, const haarboost_model *, haarboost_model_format,
         haarboost_bytes **);
FUNCTION(haarboost_status, haarboost_model_get_window, const haarboost_model *, uint32_t *, uint32_t *);
FUNCTION(haarboost_status, haarboost_model_get_stage_count, const haarboost_model *, uint32_t *);
FUNCTION(haarboost_status, haarboost_model_get_feature_kind, const haarboost_model *,
         haarboost_feature_kind *);
FUNCTION(haarboost_status, haarboost_model_get_min_contrast, const haarboost_model *, float *);
FUNCTION(haarboost_status, haarboost_model_with_min_contrast, const haarboost_model *, float,
         haarboost_model **);
FUNCTION(haarboost_status, haarboost_model_describe, const haarboost_model *, haarboost_bytes **);
FUNCTION(void, haarboost_model_free, haarboost_model *);

FUNCTION(haarboost_status, haarboost_detector_new, const haarboost_model *, haarboost_detector **);
FUNCTION(haarboost_status, haarboost_detector_detect, haarboost_detector *, const haarboost_image *,
         const haarboost_detection **, size_t *);
FUNCTION(haarboost_status, haarboost_detector_score, haarboost_detector *, const haarboost_image *, double *);
FUNCTION(haarboost_status, haarboost_detector_set_scale_factor, haarboost_detector *, double);
FUNCTION(haarboost_status, haarboost_detector_set_min_neighbors, haarboost_detector *, uint32_t);
FUNCTION(haarboost_status, haarboost_detector_set_min_size, haarboost_detector *, uint32_t, uint32_t);
FUNCTION(haarboost_status, haarboost_detector_set_max_size, haarboost_detector *, uint32_t, uint32_t);
FUNCTION(haarboost_status, haarboost_detector_set_region, haarboost_detector *, const haarboost_rect *);
FUNCTION(haarboost_status, haarboost_detector_set_threads, haarboost_detector *, uint32_t);
FUNCTION(haarboost_status, haarboost_detector_set_equalize, haarboost_detector *, int32_t);
FUNCTION(haarboost_status, haarboost_detector_set_largest_only, haarboost_detector *, int32_t);
FUNCTION(haarboost_status, haarboost_detector_set_video_period, haarboost_detector *, uint32_t);
FUNCTION(haarboost_status, haarboost_detector_reset, haarboost_detector *);
FUNCTION(haarboost_status, haarboost_detector_release_memory, haarboost_detector *);
FUNCTION(void, haarboost_detector_free, haarboost_detector *);

FUNCTION(haarboost_status, haarboost_dataset_new, uint32_t, uint32_t, haarboost_dataset **);
FUNCTION(haarboost_status, haarboost_dataset_add_positive, haarboost_dataset *, const haarboost_image *);
FUNCTION(haarboost_status, haarboost_dataset_add_negative, haarboost_dataset *, const haarboost_image *);
FUNCTION(haarboost_status, haarboost_dataset_add_background, haarboost_dataset *, const haarboost_image *);
FUNCTION(haarboost_status, haarboost_dataset_add_scene, haarboost_dataset *, const haarboost_image *,
         const haarboost_rect *, size_t);
FUNCTION(haarboost_status, haarboost_dataset_add_objects, haarboost_dataset *, const haarboost_image *,
         const haarboost_rect *, size_t);
FUNCTION(haarboost_status, haarboost_dataset_get_counts, const haarboost_dataset *, size_t *, size_t *,
         size_t *);
FUNCTION(void, haarboost_dataset_free, haarboost_dataset *);

FUNCTION(haarboost_status, haarboost_trainer_new, const haarboost_dataset *, const char *,
         haarboost_trainer **);
FUNCTION(haarboost_status, haarboost_trainer_resume, const haarboost_dataset *, const char *, const char *,
         haarboost_trainer **);
FUNCTION(haarboost_status, haarboost_trainer_run, haarboost_trainer *, haarboost_model **);
FUNCTION(haarboost_status, haarboost_trainer_step, haarboost_trainer *, haarboost_progress *);
FUNCTION(haarboost_status, haarboost_trainer_cancel, haarboost_trainer *);
FUNCTION(haarboost_status, haarboost_trainer_get_progress, const haarboost_trainer *, haarboost_progress *);
FUNCTION(haarboost_status, haarboost_trainer_describe, const haarboost_trainer *, haarboost_bytes **);
FUNCTION(haarboost_status, haarboost_trainer_make_model, const haarboost_trainer *, haarboost_model **);
FUNCTION(haarboost_status, haarboost_trainer_save_checkpoint, const haarboost_trainer *, const char *);
FUNCTION(void, haarboost_trainer_free, haarboost_trainer *);

FUNCTION(haarboost_status, haarboost_classifier_train, const double *, size_t, size_t, const int32_t *,
         const char *, haarboost_classifier **);
FUNCTION(haarboost_status, haarboost_classifier_load, const char *, haarboost_classifier **);
FUNCTION(haarboost_status, haarboost_classifier_load_bytes, const uint8_t *, size_t, haarboost_classifier **);
FUNCTION(haarboost_status, haarboost_classifier_save, const haarboost_classifier *, const char *);
FUNCTION(haarboost_status, haarboost_classifier_save_bytes, const haarboost_classifier *, haarboost_bytes **);
FUNCTION(haarboost_status, haarboost_classifier_predict, const haarboost_classifier *, const double *, size_t,
         size_t, double *);
FUNCTION(haarboost_status, haarboost_classifier_get_feature_count, const haarboost_classifier *, size_t *);
FUNCTION(haarboost_status, haarboost_classifier_get_training_errors, const haarboost_classifier *,
         const double **, size_t *);
FUNCTION(void, haarboost_classifier_free, haarboost_classifier *);

int main(void) { return frozen_haarboost_abi_version() != HAARBOOST_ABI_VERSION; }
