// haarboost::CascadeClassifier, a drop-in for cv::CascadeClassifier that returns the same boxes.
// It needs C++17 and only the core module of OpenCV 4 or 5.
#ifndef HAARBOOST_OPENCV_HPP
#define HAARBOOST_OPENCV_HPP

#include "haarboost.hpp"

#include <opencv2/core.hpp>

#include <mutex>
#include <utility>

namespace haarboost {

/// The pixels of an 8-bit gray, BGR or BGRA matrix, which must outlive the view.
inline Image view(const cv::Mat &mat) {
    const int type = mat.type();
    if (mat.dims > 2 || (type != CV_8UC1 && type != CV_8UC3 && type != CV_8UC4)) {
        CV_Error(cv::Error::StsUnsupportedFormat,
                 "haarboost needs a two-dimensional CV_8UC1, CV_8UC3 or CV_8UC4 image, but got " +
                     cv::typeToString(type) + " in " + std::to_string(mat.dims) + " dimensions");
    }
    const auto format = type == CV_8UC1   ? PixelFormat::Gray
                        : type == CV_8UC3 ? PixelFormat::Bgr
                                          : PixelFormat::Bgra;
    const Size size{static_cast<std::uint32_t>(mat.cols), static_cast<std::uint32_t>(mat.rows)};
    const std::size_t row = size.width * static_cast<std::size_t>(mat.channels());
    const std::size_t stride = mat.rows > 1 ? mat.step[0] : row;
    return {mat.data, mat.empty() ? 0 : (size.height - 1) * stride + row, size, stride, format};
}

inline cv::Rect to_cv(const Rect &rect) {
    return cv::Rect_<std::uint32_t>(rect.x, rect.y, rect.width, rect.height);
}

/// Detects on cv::getNumThreads() threads. Errors throw cv::Exception, except in load() and convert().
/// Copies are cheap, and share the model and scratch memory. Any number of threads may detect at once.
class CascadeClassifier {
public:
    CascadeClassifier() = default;
    CascadeClassifier(const cv::String &filename) { load(filename); }
    explicit CascadeClassifier(const Model &model) : state_(std::make_shared<State>(model)) {}

    /// Loads an OpenCV cascade or one of our models. On failure the object is empty, and lastError() says
    /// why.
    bool load(const cv::String &filename) {
        state_.reset();
        error_.clear();
        try {
            state_ = std::make_shared<State>(Model::load(filename));
        } catch (const Error &error) {
            error_ = error.what();
        }
        return !empty();
    }

    bool empty() const { return !state_; }

    /// Why the latest load() failed, or "".
    const std::string &lastError() const { return error_; }

    void detectMultiScale(cv::InputArray image, std::vector<cv::Rect> &objects, double scaleFactor = 1.1,
                          int minNeighbors = 3, int /*flags*/ = 0, cv::Size minSize = cv::Size(),
                          cv::Size maxSize = cv::Size()) {
        detect(image, objects, scaleFactor, minNeighbors, minSize, maxSize, [](const Detection &) {});
    }

    void detectMultiScale(cv::InputArray image, std::vector<cv::Rect> &objects,
                          std::vector<int> &numDetections, double scaleFactor = 1.1, int minNeighbors = 3,
                          int /*flags*/ = 0, cv::Size minSize = cv::Size(), cv::Size maxSize = cv::Size()) {
        numDetections.clear();
        detect(image, objects, scaleFactor, minNeighbors, minSize, maxSize,
               [&](const Detection &found) { numDetections.push_back(static_cast<int>(found.neighbors)); });
    }

    void detectMultiScale(cv::InputArray image, std::vector<cv::Rect> &objects,
                          std::vector<int> &rejectLevels, std::vector<double> &levelWeights,
                          double scaleFactor = 1.1, int minNeighbors = 3, int /*flags*/ = 0,
                          cv::Size minSize = cv::Size(), cv::Size maxSize = cv::Size(),
                          bool outputRejectLevels = false) {
        levelWeights.clear();
        detect(image, objects, scaleFactor, minNeighbors, minSize, maxSize, [&](const Detection &found) {
            if (outputRejectLevels) levelWeights.push_back(found.level_weight);
        });
        rejectLevels.assign(levelWeights.size(), static_cast<int>(loaded().model.stage_count()));
    }

    cv::Size getOriginalWindowSize() const {
        const Size window = loaded().model.window();
        return cv::Size_<std::uint32_t>(window.width, window.height);
    }

    /// 0 for Haar, 1 for LBP.
    int getFeatureType() const { return static_cast<int>(loaded().model.feature_kind()); }

    /// Always false: as in OpenCV, an old cascade is converted as it loads.
    bool isOldFormatCascade() const { return false; }

    /// Rewrites a cascade in OpenCV's new XML format. On failure haarboost_last_error() says why.
    static bool convert(const cv::String &oldcascade, const cv::String &newcascade) {
        try {
            Model::load(oldcascade).save(newcascade, ModelFormat::OpenCvXml);
            return true;
        } catch (const Error &) {
            return false;
        }
    }

private:
    /// The model, and the detectors that no call is using. There are as many as calls have ever overlapped.
    class State {
    public:
        explicit State(Model shared) : model(std::move(shared)) {}

        Detector take() {
            const std::lock_guard<std::mutex> lock(mutex_);
            if (idle_.empty()) return Detector(model);
            Detector detector = std::move(idle_.back());
            idle_.pop_back();
            return detector;
        }

        void give_back(Detector detector) {
            const std::lock_guard<std::mutex> lock(mutex_);
            idle_.push_back(std::move(detector));
        }

        const Model model;

    private:
        std::mutex mutex_;
        std::vector<Detector> idle_;
    };

    State &loaded() const {
        if (empty()) CV_Error(cv::Error::StsError, error_.empty() ? "no cascade is loaded" : error_);
        return *state_;
    }

    static std::uint32_t at_least_zero(int value) {
        return value < 0 ? 0 : static_cast<std::uint32_t>(value);
    }

    /// To OpenCV a maximum of 0 is no limit, but a negative one admits no size.
    static std::uint32_t maximum(int value) { return value < 0 ? 1 : static_cast<std::uint32_t>(value); }

    template <class Extra>
    void detect(cv::InputArray image, std::vector<cv::Rect> &objects, double scaleFactor, int minNeighbors,
                cv::Size minSize, cv::Size maxSize, Extra extra) {
        State &state = loaded();
        objects.clear();
        const cv::Mat mat = image.getMat();
        if (mat.empty()) return;
        try {
            Detector detector = state.take();
            detector.set_scale_factor(scaleFactor)
                .set_min_neighbors(at_least_zero(minNeighbors))
                .set_min_size({at_least_zero(minSize.width), at_least_zero(minSize.height)})
                .set_max_size({maximum(maxSize.width), maximum(maxSize.height)})
                .set_threads(at_least_zero(cv::getNumThreads()));
            for (const Detection &found : detector.detect(view(mat))) {
                objects.push_back(to_cv(found.rect));
                extra(found);
            }
            state.give_back(std::move(detector));
        } catch (const Error &error) {
            const haarboost_status status = error.status();
            CV_Error(status == HAARBOOST_ERROR_OUT_OF_MEMORY      ? cv::Error::StsNoMem
                     : status == HAARBOOST_ERROR_INVALID_ARGUMENT ? cv::Error::StsBadArg
                                                                  : cv::Error::StsError,
                     error.what());
        }
    }

    std::shared_ptr<State> state_;
    std::string error_;
};

} // namespace haarboost

#endif // HAARBOOST_OPENCV_HPP
