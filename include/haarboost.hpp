// haarboost for C++17: owning classes and exceptions over haarboost.h, which documents every call.
#ifndef HAARBOOST_HPP
#define HAARBOOST_HPP

#include "haarboost.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace haarboost {

/// What every failed call throws.
class Error : public std::runtime_error {
public:
    Error(haarboost_status status, const char *message) : std::runtime_error(message), status_(status) {}

    /// One of the HAARBOOST_ERROR_ values.
    haarboost_status status() const noexcept { return status_; }

private:
    haarboost_status status_;
};

using Rect = haarboost_rect;
using Detection = haarboost_detection;
using Progress = haarboost_progress;

struct Size {
    std::uint32_t width = 0;
    std::uint32_t height = 0;
};

enum class PixelFormat : haarboost_pixel_format {
    Gray = HAARBOOST_PIXEL_GRAY,
    Rgb = HAARBOOST_PIXEL_RGB,
    Bgr = HAARBOOST_PIXEL_BGR,
    Rgba = HAARBOOST_PIXEL_RGBA,
    Bgra = HAARBOOST_PIXEL_BGRA,
};

enum class ModelFormat : haarboost_model_format {
    FromPath = HAARBOOST_FORMAT_FROM_PATH,
    Json = HAARBOOST_FORMAT_JSON,
    OpenCvXml = HAARBOOST_FORMAT_OPENCV_XML,
};

enum class FeatureKind : haarboost_feature_kind {
    Haar = HAARBOOST_FEATURE_HAAR,
    Lbp = HAARBOOST_FEATURE_LBP,
};

/// A view of your pixels, which must outlive it.
struct Image : haarboost_image {
    Image(const void *pixels, std::size_t byte_count, Size size, std::size_t row_bytes,
          PixelFormat pixel_format)
        : haarboost_image{static_cast<const std::uint8_t *>(pixels),
                          byte_count,
                          size.width,
                          size.height,
                          row_bytes,
                          static_cast<haarboost_pixel_format>(pixel_format),
                          HAARBOOST_UPRIGHT} {}

    /// Gray pixels without padding between the rows.
    static Image gray(const void *pixels, std::size_t byte_count, Size size) {
        return {pixels, byte_count, size, size.width, PixelFormat::Gray};
    }

    /// The same pixels, declared to need these steps, such as `HAARBOOST_BOTTOM_UP | HAARBOOST_ROTATE_90`.
    [[nodiscard]] Image oriented(haarboost_orientation steps) const {
        Image image = *this;
        image.orientation = steps;
        return image;
    }
};

namespace detail {

inline void check(haarboost_status status) {
    if (status != HAARBOOST_OK) throw Error(status, haarboost_last_error());
}

struct Free {
    void operator()(haarboost_bytes *handle) const noexcept { haarboost_bytes_free(handle); }
    void operator()(haarboost_model *handle) const noexcept { haarboost_model_free(handle); }
    void operator()(haarboost_detector *handle) const noexcept { haarboost_detector_free(handle); }
    void operator()(haarboost_dataset *handle) const noexcept { haarboost_dataset_free(handle); }
    void operator()(haarboost_trainer *handle) const noexcept { haarboost_trainer_free(handle); }
    void operator()(haarboost_classifier *handle) const noexcept { haarboost_classifier_free(handle); }
};

template <class Handle> using Owned = std::unique_ptr<Handle, Free>;

/// Calls a function whose last parameter is its output, and returns that.
template <class Output, class Function, class... Inputs> Output get(Function function, Inputs... inputs) {
    Output output{};
    check(function(inputs..., &output));
    return output;
}

template <class Handle, class Function, class... Inputs>
Owned<Handle> make(Function function, Inputs... inputs) {
    return Owned<Handle>(get<Handle *>(function, inputs...));
}

template <class Function, class... Inputs> std::string get_bytes(Function function, Inputs... inputs) {
    const auto bytes = make<haarboost_bytes>(function, inputs...);
    return {reinterpret_cast<const char *>(haarboost_bytes_data(bytes.get())),
            haarboost_bytes_length(bytes.get())};
}

} // namespace detail

/// Where a rectangle of the image's buffer lies in its upright picture.
inline Rect to_upright(const Rect &rect, const Image &image) {
    return detail::get<Rect>(haarboost_rect_to_upright, &rect, image.width, image.height, image.orientation);
}

/// Where a rectangle of the image's upright picture lies in its buffer.
inline Rect to_buffer(const Rect &upright, const Image &image) {
    return detail::get<Rect>(haarboost_rect_to_buffer, &upright, image.width, image.height,
                             image.orientation);
}

/// A trained cascade. It never changes: copies are cheap, and threads may share one.
class Model {
public:
    /// Our JSON or OpenCV's XML, told apart by content.
    static Model load(const std::string &path) { return make(haarboost_model_load, path.c_str()); }

    static Model load_bytes(const void *data, std::size_t length) {
        return make(haarboost_model_load_bytes, static_cast<const std::uint8_t *>(data), length);
    }

    /// The built-in model of frontal faces.
    static Model load_face() { return make(haarboost_model_load_face); }

    void save(const std::string &path, ModelFormat format = ModelFormat::FromPath) const {
        detail::check(haarboost_model_save(handle(), path.c_str(), static_cast<haarboost_model_format>(format)));
    }

    std::string save_bytes(ModelFormat format = ModelFormat::Json) const {
        return detail::get_bytes(haarboost_model_save_bytes, handle(), static_cast<haarboost_model_format>(format));
    }

    Size window() const {
        Size size;
        detail::check(haarboost_model_get_window(handle(), &size.width, &size.height));
        return size;
    }

    std::uint32_t stage_count() const {
        return detail::get<std::uint32_t>(haarboost_model_get_stage_count, handle());
    }

    FeatureKind feature_kind() const {
        return FeatureKind{detail::get<haarboost_feature_kind>(haarboost_model_get_feature_kind, handle())};
    }

    float min_contrast() const { return detail::get<float>(haarboost_model_get_min_contrast, handle()); }

    [[nodiscard]] Model with_min_contrast(float contrast) const {
        return make(haarboost_model_with_min_contrast, handle(), contrast);
    }

    /// A summary, as a JSON object.
    std::string describe() const { return detail::get_bytes(haarboost_model_describe, handle()); }

    const haarboost_model *handle() const noexcept { return handle_.get(); }

private:
    friend class Trainer;

    explicit Model(detail::Owned<haarboost_model> owned) : handle_(std::move(owned)) {}

    template <class Function, class... Inputs> static Model make(Function function, Inputs... inputs) {
        return Model(detail::make<haarboost_model>(function, inputs...));
    }

    std::shared_ptr<const haarboost_model> handle_;
};

/// Finds a model's objects. Use it from one thread at a time. The setters chain.
class Detector {
public:
    explicit Detector(const Model &model)
        : handle_(detail::make<haarboost_detector>(haarboost_detector_new, model.handle())) {}

    std::vector<Detection> detect(const Image &image) {
        std::vector<Detection> found;
        detect(image, found);
        return found;
    }

    /// Replaces the contents of `found`, so that a frame loop need not allocate.
    void detect(const Image &image, std::vector<Detection> &found) {
        const Detection *first = nullptr;
        std::size_t count = 0;
        detail::check(haarboost_detector_detect(handle(), &image, &first, &count));
        found.assign(first, first + count);
    }

    /// The margin of one crop: 0 or more if the model accepts it.
    double score(const Image &crop) { return detail::get<double>(haarboost_detector_score, handle(), &crop); }

    Detector &set_scale_factor(double factor) { return set(haarboost_detector_set_scale_factor, factor); }
    Detector &set_min_neighbors(std::uint32_t count) {
        return set(haarboost_detector_set_min_neighbors, count);
    }
    Detector &set_min_size(Size size) {
        return set(haarboost_detector_set_min_size, size.width, size.height);
    }
    Detector &set_max_size(Size size) {
        return set(haarboost_detector_set_max_size, size.width, size.height);
    }
    Detector &set_threads(std::uint32_t count) { return set(haarboost_detector_set_threads, count); }
    Detector &set_equalize(bool enabled) { return set(haarboost_detector_set_equalize, enabled); }
    Detector &set_largest_only(bool enabled) { return set(haarboost_detector_set_largest_only, enabled); }
    Detector &set_video_period(std::uint32_t frames) {
        return set(haarboost_detector_set_video_period, frames);
    }

    Detector &set_region(const std::optional<Rect> &region) {
        return set(haarboost_detector_set_region, region ? &*region : nullptr);
    }

    /// Forgets the frames that video mode has seen.
    void reset() { detail::check(haarboost_detector_reset(handle())); }

    void release_memory() { detail::check(haarboost_detector_release_memory(handle())); }

    haarboost_detector *handle() noexcept { return handle_.get(); }

private:
    template <class Function, class... Values> Detector &set(Function setter, Values... values) {
        detail::check(setter(handle(), values...));
        return *this;
    }

    detail::Owned<haarboost_detector> handle_;
};

/// The images to train on. It copies what it is given.
class Dataset {
public:
    struct Counts {
        std::size_t positives = 0, negatives = 0, backgrounds = 0;
    };

    explicit Dataset(Size window)
        : handle_(detail::make<haarboost_dataset>(haarboost_dataset_new, window.width, window.height)) {}

    void add_positive(const Image &crop) { detail::check(haarboost_dataset_add_positive(handle(), &crop)); }
    void add_negative(const Image &crop) { detail::check(haarboost_dataset_add_negative(handle(), &crop)); }

    void add_background(const Image &image) {
        detail::check(haarboost_dataset_add_background(handle(), &image));
    }

    /// The boxes become positives, and the rest of the picture background.
    void add_scene(const Image &image, const std::vector<Rect> &boxes) {
        detail::check(haarboost_dataset_add_scene(handle(), &image, boxes.data(), boxes.size()));
    }

    /// The boxes become positives, and the rest of the picture is not used.
    void add_objects(const Image &image, const std::vector<Rect> &boxes) {
        detail::check(haarboost_dataset_add_objects(handle(), &image, boxes.data(), boxes.size()));
    }

    Counts counts() const {
        Counts all;
        detail::check(
            haarboost_dataset_get_counts(handle(), &all.positives, &all.negatives, &all.backgrounds));
        return all;
    }

    haarboost_dataset *handle() noexcept { return handle_.get(); }
    const haarboost_dataset *handle() const noexcept { return handle_.get(); }

private:
    detail::Owned<haarboost_dataset> handle_;
};

/// One training run, with options as a JSON object. Only cancel() may overlap another call.
class Trainer {
public:
    explicit Trainer(const Dataset &dataset, const std::string &options = "{}")
        : handle_(detail::make<haarboost_trainer>(haarboost_trainer_new, dataset.handle(), options.c_str())) {
    }

    static Trainer resume(const Dataset &dataset, const std::string &options, const std::string &checkpoint) {
        return Trainer(detail::make<haarboost_trainer>(haarboost_trainer_resume, dataset.handle(),
                                                       options.c_str(), checkpoint.c_str()));
    }

    /// Trains to the end.
    Model run() { return Model::make(haarboost_trainer_run, handle()); }

    /// Trains one stage or round. The result's `stop` is not 0 once training has ended.
    Progress step() { return detail::get<Progress>(haarboost_trainer_step, handle()); }

    /// Makes the running step() or run(), or else the next, throw with HAARBOOST_ERROR_CANCELLED.
    void cancel() { detail::check(haarboost_trainer_cancel(handle())); }

    Progress progress() const { return detail::get<Progress>(haarboost_trainer_get_progress, handle_.get()); }

    /// The progress in full, as a JSON object.
    std::string describe() const { return detail::get_bytes(haarboost_trainer_describe, handle_.get()); }

    /// A model of the finished steps.
    Model make_model() const { return Model::make(haarboost_trainer_make_model, handle_.get()); }

    void save_checkpoint(const std::string &path) const {
        detail::check(haarboost_trainer_save_checkpoint(handle_.get(), path.c_str()));
    }

    haarboost_trainer *handle() noexcept { return handle_.get(); }

private:
    explicit Trainer(detail::Owned<haarboost_trainer> owned) : handle_(std::move(owned)) {}

    detail::Owned<haarboost_trainer> handle_;
};

/// Boosted trees over your own features. It never changes: copies are cheap, and threads may share one.
class Classifier {
public:
    /// `samples` holds one row of features for each label, row after row. Labels are 1, and 0 or -1.
    static Classifier train(const std::vector<double> &samples, const std::vector<std::int32_t> &labels,
                            const std::string &options = "{}") {
        return make(haarboost_classifier_train, samples.data(), labels.size(),
                    divide(samples, labels.size(), "rows"), labels.data(), options.c_str());
    }

    static Classifier load(const std::string &path) { return make(haarboost_classifier_load, path.c_str()); }

    static Classifier load_bytes(const void *data, std::size_t length) {
        return make(haarboost_classifier_load_bytes, static_cast<const std::uint8_t *>(data), length);
    }

    void save(const std::string &path) const {
        detail::check(haarboost_classifier_save(handle(), path.c_str()));
    }

    std::string save_bytes() const { return detail::get_bytes(haarboost_classifier_save_bytes, handle()); }

    /// The margin of each row: 0 or more predicts positive.
    std::vector<double> predict(const std::vector<double> &samples) const {
        const std::size_t columns = feature_count();
        std::vector<double> margins(divide(samples, columns, "columns"));
        detail::check(
            haarboost_classifier_predict(handle(), samples.data(), margins.size(), columns, margins.data()));
        return margins;
    }

    std::size_t feature_count() const {
        return detail::get<std::size_t>(haarboost_classifier_get_feature_count, handle());
    }

    /// The training error after each round.
    std::vector<double> training_errors() const {
        const double *first = nullptr;
        std::size_t rounds = 0;
        detail::check(haarboost_classifier_get_training_errors(handle(), &first, &rounds));
        return {first, first + rounds};
    }

    const haarboost_classifier *handle() const noexcept { return handle_.get(); }

private:
    explicit Classifier(detail::Owned<haarboost_classifier> owned) : handle_(std::move(owned)) {}

    template <class Function, class... Inputs> static Classifier make(Function function, Inputs... inputs) {
        return Classifier(detail::make<haarboost_classifier>(function, inputs...));
    }

    static std::size_t divide(const std::vector<double> &samples, std::size_t count, const char *parts) {
        if (count != 0 && samples.size() % count == 0) return samples.size() / count;
        const auto message =
            std::to_string(samples.size()) + " values do not make " + std::to_string(count) + " " + parts;
        throw Error(HAARBOOST_ERROR_INVALID_ARGUMENT, message.c_str());
    }

    std::shared_ptr<const haarboost_classifier> handle_;
};

} // namespace haarboost

#endif // HAARBOOST_HPP
