// Inputs, clocks and averages for the comparison with OpenCV.
#pragma once

#include <haarboost_opencv.hpp>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <functional>
#include <tuple>

namespace fs = std::filesystem;

using Frames = std::vector<cv::Mat>;
using Boxes = std::vector<cv::Rect>;

inline const fs::path STOCK = "/usr/share/opencv4";
inline const fs::path PHOTOS = "/usr/share/doc/opencv-doc/examples/data";
inline const cv::Size VGA(640, 480);

inline fs::path stock(const std::string &name) {
    const std::string kind = name.substr(0, name.find('_'));
    return STOCK / (kind + "s") / (name + ".xml");
}

/// The cascades in a folder that both libraries run, in order.
inline std::vector<fs::path> cascades_in(const fs::path &folder) {
    std::vector<fs::path> paths;
    for (const auto &entry : fs::recursive_directory_iterator(folder)) {
        if (entry.path().extension() == ".xml" && haarboost::CascadeClassifier().load(entry.path())) {
            paths.push_back(entry.path());
        }
    }
    std::sort(paths.begin(), paths.end());
    return paths;
}

inline cv::Mat photo(const std::string &name, cv::Size size, int mode = cv::IMREAD_GRAYSCALE) {
    cv::Mat image = cv::imread(PHOTOS / name, mode);
    cv::resize(image, image, size, 0, 0, cv::INTER_AREA);
    return image;
}

/// Sport, a street, a building and an animal.
inline Frames vga_photos(int mode = cv::IMREAD_GRAYSCALE) {
    Frames frames;
    for (const char *name : {"messi5.jpg", "leuvenA.jpg", "building.jpg", "squirrel_cls.jpg"}) {
        frames.push_back(photo(name, VGA, mode));
    }
    return frames;
}

/// Those photos side by side. Enlarging one instead would leave it smoother than any real large photo.
inline cv::Mat mosaic(cv::Size size) {
    const Frames tiles = vga_photos();
    cv::Mat whole(size, CV_8UC1);
    for (int y = 0; y < size.height; y += VGA.height) {
        for (int x = 0; x < size.width; x += VGA.width) {
            const cv::Rect place = cv::Rect({x, y}, VGA) & cv::Rect({}, size);
            const auto index = static_cast<std::size_t>(x / VGA.width + 2 * y / VGA.height);
            tiles[index % tiles.size()](cv::Rect({}, place.size())).copyTo(whole(place));
        }
    }
    return whole;
}

inline double milliseconds(const std::function<void()> &work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

struct Times {
    double theirs = HUGE_VAL;
    double ours = HUGE_VAL;

    double ratio() const { return theirs / ours; }
};

/// The best time of each side, run in turn: twice at least, and more while that is cheap.
inline Times race(const std::function<void()> &theirs, const std::function<void()> &ours) {
    Times best;
    for (int round = 0; round < 2 || (round < 15 && round * (best.theirs + best.ours) < 300); ++round) {
        best.theirs = std::min(best.theirs, milliseconds(theirs));
        best.ours = std::min(best.ours, milliseconds(ours));
    }
    return best;
}

template <class Classifier> std::vector<Boxes> detect_all(Classifier &classifier, const Frames &frames, int neighbors = 3) {
    std::vector<Boxes> found(frames.size());
    for (std::size_t i = 0; i < frames.size(); ++i) classifier.detectMultiScale(frames[i], found[i], 1.1, neighbors);
    return found;
}

/// Milliseconds a frame with one cascade. Throws unless both sides find the same boxes.
inline Times compare(const fs::path &cascade, const Frames &frames, int threads = 1, int neighbors = 3) {
    cv::setNumThreads(threads);
    cv::CascadeClassifier theirs(cascade);
    haarboost::CascadeClassifier ours(cascade);
    std::vector<Boxes> found[2];
    const Times times = race([&] { found[0] = detect_all(theirs, frames, neighbors); },
                             [&] { found[1] = detect_all(ours, frames, neighbors); });
    // On several threads, OpenCV's order varies.
    for (auto &side : found) {
        for (Boxes &boxes : side) {
            std::sort(boxes.begin(), boxes.end(), [](const cv::Rect &a, const cv::Rect &b) {
                return std::tie(a.x, a.y, a.width, a.height) < std::tie(b.x, b.y, b.width, b.height);
            });
        }
    }
    if (found[0] != found[1]) throw std::runtime_error("the boxes differ with " + cascade.string());
    const auto count = static_cast<double>(frames.size());
    return {times.theirs / count, times.ours / count};
}

/// A set of ratios.
struct Summary {
    std::vector<double> ratios;

    double mean() const {
        double logs = 0;
        for (const double ratio : ratios) logs += std::log(ratio);
        return std::exp(logs / static_cast<double>(ratios.size()));
    }

    double least() const { return *std::min_element(ratios.begin(), ratios.end()); }
};
